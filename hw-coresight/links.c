/*
 * Funnel and replicator. Trace is never queued in them, so the funnel's hold
 * time and priorities are stored and have nothing to arbitrate.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-coresight/links.h"

enum {
    FUNNEL_CTRL,
    FUNNEL_PRIORITY
};

#define FUNNEL_CTRL_RESET 0x300

static uint32_t *regs_of(CsComponent *c)
{
    return ((CsSwitch *)c)->regs;
}

static uint32_t get(CsComponent *c, unsigned reg)
{
    return __atomic_load_n(&regs_of(c)[reg], __ATOMIC_RELAXED);
}

static bool set(CsComponent *c, unsigned reg, uint32_t value)
{
    if (reg > 1) {
        return false;
    }
    __atomic_store_n(&regs_of(c)[reg], value, __ATOMIC_RELAXED);
    return true;
}

static bool switch_read(CsComponent *c, uint32_t offset, uint32_t *value)
{
    if (offset / 4 > 1) {
        return false;
    }
    *value = get(c, offset / 4);
    return true;
}

static bool funnel_write(CsComponent *c, uint32_t offset, uint32_t value)
{
    unsigned reg = offset / 4;

    return set(c, reg, value & (reg == FUNNEL_CTRL ? 0xfff : 0xffffff));
}

static void funnel_reset(CsComponent *c)
{
    set(c, FUNNEL_CTRL, FUNNEL_CTRL_RESET);
    set(c, FUNNEL_PRIORITY, 0);
}

static unsigned funnel_route(CsComponent *c, unsigned port,
                             G_GNUC_UNUSED uint8_t id)
{
    return (get(c, FUNNEL_CTRL) >> port) & 1;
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
        .pid = 0x000bb908, .devtype = 0x12, .devid = 0x30 | CS_MAX_INPUTS};
}

static bool replicator_write(CsComponent *c, uint32_t offset, uint32_t value)
{
    return set(c, offset / 4, value & 0xff);
}

static void replicator_reset(CsComponent *c)
{
    set(c, 0, 0);
    set(c, 1, 0);
}

/* Bit n of an output's IDFILTER drops the IDs 0xn0 to 0xnf. */
static unsigned replicator_route(CsComponent *c, G_GNUC_UNUSED unsigned port,
                                 uint8_t id)
{
    unsigned outputs = 0;

    for (unsigned i = 0; i < CS_MAX_OUTPUTS; i++) {
        if (!(get(c, i) & (1u << (id >> 4)))) {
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
        .pid = 0x000bb909, .devtype = 0x22, .devid = CS_MAX_OUTPUTS};
}
