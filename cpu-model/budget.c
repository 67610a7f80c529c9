/*
 * Meters, and the arithmetic that turns the distance to an overflow into
 * instructions and slots that are safe to run.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "cpu-model/budget.h"

#include <glib.h>

/* No field of a tally can wrap within so many instructions. */
#define MAX_INSNS UINT16_MAX
#define MAX_SLOTS INT32_MAX

void meter_start(Meter *meter, Retire *r, Signals signals, unsigned levels)
{
    *meter = (Meter){signals, levels, retire_total(r, signals, levels)};
}

uint64_t meter_take(Meter *meter, Retire *r)
{
    uint64_t before = meter->seen;

    meter->seen = retire_total(r, meter->signals, meter->levels);
    return meter->seen - before;
}

static void budget_set_slots_left(Timing *t, int64_t slots)
{
    t->deadline = timing_slots(t) + slots;
    t->slots_left = slots;
}

void budget_begin(Retire *r)
{
    retire_settle(r);
    r->insns_left = r->settled_insns_left = MAX_INSNS;
    budget_set_slots_left(&r->timing, MAX_SLOTS);
    for (int level = 0; level < RETIRE_LEVELS; level++) {
        r->tiers[level] = 0;
    }
}

void budget_need(Retire *r, unsigned levels, unsigned tier)
{
    /* Only a CPU that has been given a core has a timing model. */
    g_assert(!(tier & TIER_MODEL) || r->timing.core.width);
    for (; levels; levels &= levels - 1) {
        r->tiers[__builtin_ctz(levels)] |= tier | TIER_COUNT;
    }
}

/* The most that one instruction can add to a sum of occurrences. */
static uint64_t budget_most_per_insn(Signals signals)
{
    static const Signals exclusive[] = {
        SIGNALS_BRANCHES,
        SIGNALS_BRANCH_MISSES,
        SIGNAL_RANGE(LOAD_L1, LOAD_MEMORY),
        SIGNAL_RANGE(STORE_L1, STORE_MEMORY),
    };
    uint64_t most = 0;

    if (!(signals & (signals - 1)) &&
        signals & (SIGNALS_EXACT | SIGNALS(SLOW_LOADS))) {
        return 1;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(exclusive); i++) {
        most += !!(signals & exclusive[i]);
        signals &= ~exclusive[i];
    }
    return most + 2 * (uint64_t)signals_count(signals);
}

/* Slots that are sure to bring fewer than @distance of a meter of time. */
static int64_t budget_safe_slots(const Meter *meter, int64_t distance,
                                 const CoreTiming *core)
{
    /* Each level may be all but a whole unit ahead of its derived count. */
    int64_t levels = __builtin_popcount(meter->levels), width = core->width;

    if (meter->signals == SIGNALS(CYCLES)) {
        return (distance - levels) * width;
    }
    if (meter->signals == SIGNALS(BUS_CYCLES)) {
        return (distance - levels) * width * core->bus_cycle;
    }
    if (meter->signals == SIGNALS(SLOTS)) {
        return distance - levels * width;
    }
    /* Stalls and shares of slots: no slot adds more than one. */
    return distance - 1;
}

void budget_add(Retire *r, const Meter *meter, uint64_t distance)
{
    Signals signals = meter->signals;

    if (!signals || !meter->levels) {
        return;
    }
    budget_need(r, meter->levels,
                signals & ~SIGNALS_EXACT ? TIER_MODEL : TIER_COUNT);
    if (distance > MAX_SLOTS) {
        return;
    }
    if (signals & ~SIGNALS_OCCURRENCES) {
        int64_t slots =
            budget_safe_slots(meter, (int64_t)distance, &r->timing.core);

        budget_set_slots_left(&r->timing,
                              CLAMP(slots, 0, r->timing.slots_left));
    } else {
        int64_t insns =
            (int64_t)((distance - 1) / budget_most_per_insn(signals));

        r->insns_left = r->settled_insns_left = MIN(r->insns_left, insns);
    }
}
