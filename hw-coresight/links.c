/*
 * A funnel merges the trace of up to eight inputs, each of which its Ctrl_Reg
 * can switch off. A replicator copies its input to two outputs, and each output
 * has an IDFILTER register that drops trace by its ID.
 *
 * Trace is never queued in them here, so the funnel's hold time and priorities
 * are stored and have nothing to arbitrate.
 *
 * Arm CoreSight SoC-400 Technical Reference Manual (DDI 0480), under the
 * registers of the ATB funnel and of the ATB replicator.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-coresight/links.h"

/* The registers, by their number. */
enum {
    CTRL_REG = 0,
    PRIORITY_CTRL_REG = 1,
    IDFILTER0 = 0,
    IDFILTER1 = 1,
};

#define CTRL_ENS REG_FIELD(7, 0) /* a bit for each input */
#define CTRL_HT REG_FIELD(11, 8)
#define CTRL_RESET REG_PUT(CTRL_HT, 3)
#define PRIORITY_PRIPORTS REG_FIELD(23, 0)
#define FUNNEL_PART 0x908
#define FUNNEL_DEVID_PORTCOUNT REG_FIELD(3, 0)
#define FUNNEL_DEVID_SCHEME REG_FIELD(7, 4)
#define SCHEME_STATIC_PRIORITY 3

/* Bit n drops the IDs from n times IDS_PER_FILTER_BIT on. */
#define IDFILTER_IDS REG_FIELD(7, 0)
#define IDS_PER_FILTER_BIT 16
#define REPLICATOR_PART 0x909

static uint32_t *switch_registers(CsComponent *c)
{
    return ((CsSwitch *)c)->regs;
}

static uint32_t switch_get(CsComponent *c, unsigned reg)
{
    return __atomic_load_n(&switch_registers(c)[reg], __ATOMIC_RELAXED);
}

static bool switch_set(CsComponent *c, unsigned reg, uint32_t value)
{
    if (reg > 1) {
        return false;
    }
    __atomic_store_n(&switch_registers(c)[reg], value, __ATOMIC_RELAXED);
    return true;
}

static bool switch_read(CsComponent *c, uint32_t offset, uint32_t *value)
{
    if (offset / 4 > 1) {
        return false;
    }
    *value = switch_get(c, offset / 4);
    return true;
}

static bool funnel_write(CsComponent *c, uint32_t offset, uint32_t value)
{
    unsigned reg = offset / 4;

    return switch_set(
        c, reg,
        value & (reg == CTRL_REG ? CTRL_ENS | CTRL_HT : PRIORITY_PRIPORTS));
}

static void funnel_reset(CsComponent *c)
{
    switch_set(c, CTRL_REG, CTRL_RESET);
    switch_set(c, PRIORITY_CTRL_REG, 0);
}

static unsigned funnel_route(CsComponent *c, unsigned port,
                             G_GNUC_UNUSED uint8_t id)
{
    return (switch_get(c, CTRL_REG) >> port) & 1;
}

void funnel_init(CsSwitch *funnel)
{
    static const CsOps ops = {
        .read = switch_read,
        .write = funnel_write,
        .reset = funnel_reset,
        .route = funnel_route,
    };

    funnel->component.ops = &ops;
    funnel->component.identity = (CsIdentity){
        .pid = CS_ARM_PART(FUNNEL_PART),
        .devtype = DEVTYPE_LINK_FUNNEL,
        .devid = REG_PUT(FUNNEL_DEVID_SCHEME, SCHEME_STATIC_PRIORITY) |
                 REG_PUT(FUNNEL_DEVID_PORTCOUNT, CS_MAX_INPUTS),
    };
}

static bool replicator_write(CsComponent *c, uint32_t offset, uint32_t value)
{
    return switch_set(c, offset / 4, value & IDFILTER_IDS);
}

static void replicator_reset(CsComponent *c)
{
    switch_set(c, IDFILTER0, 0);
    switch_set(c, IDFILTER1, 0);
}

static unsigned replicator_route(CsComponent *c, G_GNUC_UNUSED unsigned port,
                                 uint8_t id)
{
    unsigned outputs = 0;

    for (unsigned i = 0; i < CS_MAX_OUTPUTS; i++) {
        if (!(switch_get(c, IDFILTER0 + i) & 1u << id / IDS_PER_FILTER_BIT)) {
            outputs |= 1u << i;
        }
    }
    return outputs;
}

void replicator_init(CsSwitch *replicator)
{
    static const CsOps ops = {
        .read = switch_read,
        .write = replicator_write,
        .reset = replicator_reset,
        .route = replicator_route,
    };

    replicator->component.ops = &ops;
    replicator->component.identity = (CsIdentity){
        .pid = CS_ARM_PART(REPLICATOR_PART),
        .devtype = DEVTYPE_LINK_FILTER,
        .devid = CS_MAX_OUTPUTS,
    };
}
