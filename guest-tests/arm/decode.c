/*
 * Decodes a test's own trace.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-tests/arm/decode.h"

#include <unistd.h>

#include "guest-tests/lib/harness.h"
#include "trace-truth/check/decoder.h"

#define DEVICES "/sys/bus/coresight/devices/"

/* Every option that changes which packets may appear. */
#define CONFIGR_ALL 0x88d8

extern const uint32_t text_start[] __asm__("__executable_start");
extern const uint32_t etext[];

static bool lies_in(uint64_t address, const uint32_t *start,
                    const uint32_t *end)
{
    return address >= (uintptr_t)start && address < (uintptr_t)end;
}

static size_t place_at(uint64_t address)
{
    return (address - (uintptr_t)loops_start) / 4;
}

size_t place_of(Loop *loop)
{
    return place_at((uintptr_t)loop);
}

static bool read_opcode(__attribute__((unused)) void *opaque, uint64_t address,
                        uint32_t *opcode)
{
    if (!lies_in(address, text_start, etext)) {
        return false;
    }
    *opcode = text_start[(address - (uintptr_t)text_start) / 4];
    return true;
}

static void take_range(Tally *tally, uint64_t start, uint64_t end)
{
    for (uint64_t address = start; address < end; address += 4) {
        if (lies_in(address, loops_start, loops_end)) {
            tally->instructions++;
            tally->hits[place_at(address)]++;
            tally->thread[place_at(address)] = tally->current_thread;
        }
    }
}

static void take_context(Tally *tally, const ocsd_pe_context *context)
{
    CHECK(context->bits64, "32-bit code was traced");
    tally->levels |= 1u << context->exception_level;
    if (context->vmid_valid) {
        tally->current_thread = context->vmid;
    } else if (context->ctxt_id_valid) {
        tally->current_thread = context->context_id;
    }
}

static void take_timestamp(Tally *tally, uint64_t time)
{
    CHECK(time >= tally->last_time, "time went back to %" PRIu64, time);
    if (tally->timestamps++ == 0) {
        tally->first_time = time;
    }
    tally->last_time = time;
}

static bool take_element(void *opaque, const ocsd_generic_trace_elem *e,
                         __attribute__((unused)) size_t offset)
{
    Tally *tally = opaque;

    switch (e->elem_type) {
    case OCSD_GEN_TRC_ELEM_INSTR_RANGE:
        take_range(tally, e->st_addr, e->en_addr);
        break;
    case OCSD_GEN_TRC_ELEM_EXCEPTION:
        tally->exceptions[e->exception_number % 16] +=
            lies_in(e->en_addr, loops_start, loops_end);
        break;
    case OCSD_GEN_TRC_ELEM_PE_CONTEXT:
        take_context(tally, &e->context);
        break;
    case OCSD_GEN_TRC_ELEM_TIMESTAMP:
        take_timestamp(tally, e->timestamp);
        break;
    case OCSD_GEN_TRC_ELEM_CYCLE_COUNT:
        tally->cycles += e->cycle_count;
        break;
    case OCSD_GEN_TRC_ELEM_TRACE_ON:
        tally->gaps++;
        break;
    default:
        break;
    }
    return true;
}

static void take_packet(void *opaque, const ocsd_etmv4_i_pkt *packet)
{
    Tally *tally = opaque;

    tally->syncs += packet->type == ETM4_PKT_I_ASYNC;
    if (packet->type >= ETM4_PKT_I_ADDR_CTXT_L_32IS0 &&
        packet->type <= ETM4_PKT_I_ADDR_L_64IS1) {
        tally->address_packets++;
        if (!tally->lowest_address ||
            packet->v_addr.val < tally->lowest_address) {
            tally->lowest_address = packet->v_addr.val;
        }
    }
}

int trace_id(Ring *ring)
{
    const struct perf_event_header *record;

    while ((record = ring_next(ring))) {
        if (record->type == PERF_RECORD_AUX_OUTPUT_HW_ID) {
            return *(const uint8_t *)(record + 1);
        }
    }
    FAIL("the event has no trace ID");
}

void decode(Tally *tally, int id, const void *frames, size_t size)
{
    bool is_ete = access(DEVICES "ete0", F_OK) == 0;
    const char *unit = is_ete ? DEVICES "ete0" : DEVICES "etm0";
    Decoder decoder = {
        .registers = {CONFIGR_ALL, id, read_number("%s/trcidr/trcidr0", unit),
                      read_number("%s/trcidr/trcidr1", unit),
                      read_number("%s/trcidr/trcidr2", unit),
                      is_ete ? read_number("%s/mgmt/trcdevarch", unit) : 0},
        .is_raw = access(DEVICES "trbe0", F_OK) == 0,
        .opaque = tally,
        .read_opcode = read_opcode,
        .element = take_element,
    };

    CHECK_RANGE(loops_end - loops_start, 1, MAX_LOOP_INSNS);
    CHECK(decoder_run(&decoder, frames, size), "OpenCSD rejects the trace");
    decoder.packet = take_packet;
    CHECK(decoder_run(&decoder, frames, size), "OpenCSD rejects a packet");
}
