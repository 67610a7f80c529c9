/*
 * TRBE writes its ETE's bytes to memory at TRBPTR. At the limit the pointer
 * goes back to the base, and then TRBE stops and interrupts, only interrupts,
 * or just goes on, as TRBLIMITR.FM says.
 *
 * Silicon loses the trace from a stop until the handler has run. This one stops
 * a little early, just after a waypoint, and pads up to the limit. Its
 * interrupt then comes before the next instruction, so code that can be
 * interrupted loses nothing. It takes no trigger, since the ETE makes none.
 *
 * Arm Architecture Reference Manual for A-profile (DDI 0487): "The Trace Buffer
 * Extension".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-coresight/trbe.h"

#include <string.h>

#include "hw-coresight/etm/output.h"

#define TRBLIMITR_E REG_BIT(0)
#define TRBLIMITR_FM REG_FIELD(2, 1)
#define TRBLIMITR_TM REG_FIELD(4, 3)
#define TRBLIMITR_NVM REG_BIT(5) /* the pointers are physical */

enum {
    FM_FILL,
    FM_WRAP,
    FM_RESERVED,
    FM_CIRCULAR,
};

#define TRBSR_WRAP REG_BIT(20)
#define TRBSR_TRG REG_BIT(21)
#define TRBSR_IRQ REG_BIT(22)

#define PACKET_IGNORE 0x70

static uint64_t trbe_limit(const Trbe *trbe)
{
    return trbe->regs[TRBE_TRBLIMITR] & BUFFER_PAGE;
}

static bool trbe_is_enabled(const Trbe *trbe)
{
    return trbe->regs[TRBE_TRBLIMITR] & TRBLIMITR_E;
}

static bool trbe_pointer_is_inside(const Trbe *trbe)
{
    return trbe->regs[TRBE_TRBBASER] <= trbe->regs[TRBE_TRBPTR] &&
           trbe->regs[TRBE_TRBPTR] < trbe_limit(trbe);
}

static bool trbe_collects(const Trbe *trbe)
{
    return trbe_is_enabled(trbe) && !(trbe->regs[TRBE_TRBSR] & BUFFER_S) &&
           trbe_pointer_is_inside(trbe);
}

static unsigned trbe_mode(const Trbe *trbe)
{
    return REG_GET(trbe->regs[TRBE_TRBLIMITR], TRBLIMITR_FM);
}

static uint64_t trbe_room(const Trbe *trbe)
{
    return trbe_limit(trbe) - trbe->regs[TRBE_TRBPTR];
}

static void trbe_tell_source(Trbe *trbe)
{
    Etm *source = trbe->source;

    source->sink_stopped = !trbe_collects(trbe);
    source->sink_room = source->sink_stopped || trbe_mode(trbe) != FM_FILL
                            ? UINT64_MAX
                            : MAX(trbe_room(trbe), ETM_MAX_STEP) - ETM_MAX_STEP;
}

static void trbe_set_status(Trbe *trbe, uint64_t trbsr)
{
    bool changes = (trbe->regs[TRBE_TRBSR] ^ trbsr) & TRBSR_IRQ;

    trbe->regs[TRBE_TRBSR] = trbsr;
    if (changes) {
        trbe->buffer->interrupt(trbe->buffer, trbsr & TRBSR_IRQ);
    }
}

static void trbe_stop(Trbe *trbe, uint64_t syndrome)
{
    trbe_set_status(trbe, (trbe->regs[TRBE_TRBSR] & ~BUFFER_SYNDROME) |
                              BUFFER_S | TRBSR_IRQ | syndrome);
}

static void trbe_wrap(Trbe *trbe)
{
    trbe->regs[TRBE_TRBPTR] = trbe->regs[TRBE_TRBBASER];
    trbe->regs[TRBE_TRBSR] |= TRBSR_WRAP;
    if (trbe_mode(trbe) == FM_FILL) {
        trbe_stop(trbe, BUFFER_FILLED);
    } else if (trbe_mode(trbe) == FM_WRAP) {
        trbe_set_status(trbe, trbe->regs[TRBE_TRBSR] | TRBSR_IRQ);
    }
    trbe->wrapped(trbe);
}

static void trbe_store(Trbe *trbe, const uint8_t *data, size_t length)
{
    for (size_t done = 0, part; done < length && trbe_collects(trbe);
         done += part) {
        uint64_t *pointer = &trbe->regs[TRBE_TRBPTR], start = *pointer;
        uint32_t syndrome;

        part = MIN(length - done, trbe_room(trbe));
        syndrome = buffer_append(trbe->buffer, pointer,
                                 trbe->regs[TRBE_TRBLIMITR] & TRBLIMITR_NVM,
                                 data + done, part);
        if (trbe->truth) {
            truth_frames(trbe->truth, data + done, *pointer - start);
        }
        if (syndrome) {
            trbe->buffer->mistake(trbe->buffer, buffer_fault_rule(syndrome));
            trbe_stop(trbe, syndrome);
        } else if (trbe_room(trbe) == 0) {
            trbe_wrap(trbe);
        }
    }
}

static void trbe_pad(Trbe *trbe)
{
    uint8_t padding[ETM_MAX_STEP];

    memset(padding, PACKET_IGNORE, sizeof(padding));
    while (trbe_collects(trbe)) {
        trbe_store(trbe, padding, sizeof(padding));
    }
}

/* Only a buffer that is too small from the start can lack the room. */
static void trbe_take(void *opaque, G_GNUC_UNUSED uint8_t id,
                      const uint8_t *data, size_t length)
{
    Trbe *trbe = opaque;
    bool fills = trbe_mode(trbe) == FM_FILL;
    bool ends = fills && length + ETM_MAX_STEP >= trbe_room(trbe);

    if (!fills || length <= trbe_room(trbe)) {
        trbe_store(trbe, data, length);
    }
    if (ends) {
        trbe_pad(trbe);
    }
    trbe_tell_source(trbe);
}

static const char *trbe_name(void *opaque, G_GNUC_UNUSED uint8_t id)
{
    return ((const Trbe *)opaque)->name;
}

TraceSink trbe_input(Trbe *trbe)
{
    return (TraceSink){trbe_take, trbe_name, trbe, true};
}

uint64_t trbe_read(Trbe *trbe, TrbeRegister reg)
{
    etm_flush(trbe->source);
    return trbe->regs[reg];
}

/* Returns what is to be stored in its place. */
static uint64_t trbe_check_write(Trbe *trbe, TrbeRegister reg, uint64_t value)
{
    BufferPort *buffer = trbe->buffer;
    bool disables = reg == TRBE_TRBLIMITR && !(value & TRBLIMITR_E);

    if (reg == TRBE_TRBLIMITR && REG_GET(value, TRBLIMITR_FM) == FM_RESERVED) {
        buffer->mistake(buffer,
                        "TRBLIMITR_EL1: the mode is reserved; taken as fill");
        value &= ~TRBLIMITR_FM;
    }
    if (!trbe_is_enabled(trbe) || value == trbe->regs[reg]) {
        return value;
    }
    if (!disables) {
        buffer->mistake(
            buffer, "a register was written while TRBE is enabled; ignored");
        return trbe->regs[reg];
    }
    if (trbe->source->trace.watch != ETM_WATCH_NOTHING) {
        buffer->mistake(buffer, "TRBLIMITR_EL1: disabled while the ETE traces; "
                                "that trace is lost");
    }
    return value;
}

static const uint64_t masks[TRBE_REGISTERS] = {
    [TRBE_TRBLIMITR] =
        BUFFER_PAGE | TRBLIMITR_NVM | TRBLIMITR_TM | TRBLIMITR_FM | TRBLIMITR_E,
    [TRBE_TRBPTR] = UINT64_MAX,
    [TRBE_TRBBASER] = BUFFER_PAGE,
    [TRBE_TRBSR] =
        BUFFER_SYNDROME | BUFFER_S | TRBSR_WRAP | TRBSR_TRG | TRBSR_IRQ,
    [TRBE_TRBMAR] = REG_FIELD(9, 0),
    [TRBE_TRBTRG] = UINT32_MAX,
};

void trbe_write(Trbe *trbe, TrbeRegister reg, uint64_t value, const EtmCpu *cpu)
{
    bool was_enabled = trbe_is_enabled(trbe), collected;

    etm_flush(trbe->source);
    collected = trbe_collects(trbe);
    value = trbe_check_write(trbe, reg, value & masks[reg]);
    if (reg == TRBE_TRBSR) {
        trbe_set_status(trbe, value);
    } else {
        trbe->regs[reg] = value;
    }
    if (!was_enabled && trbe_is_enabled(trbe) &&
        !trbe_pointer_is_inside(trbe)) {
        trbe->buffer->mistake(trbe->buffer,
                              "TRBPTR_EL1: not from the base up to the limit; "
                              "trace is dropped");
    }
    trbe_tell_source(trbe);
    if (!collected && trbe_collects(trbe)) {
        etm_resume(trbe->source, cpu);
    }
}

void trbe_state_loaded(Trbe *trbe)
{
    for (TrbeRegister reg = 0; reg < TRBE_REGISTERS; reg++) {
        trbe->regs[reg] &= masks[reg];
    }
    trbe_tell_source(trbe);
}

void trbe_reset(Trbe *trbe)
{
    trbe_set_status(trbe, 0);
    memset(trbe->regs, 0, sizeof(trbe->regs));
    trbe_tell_source(trbe);
}
