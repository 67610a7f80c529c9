/*
 * Meters, and the arithmetic that turns the distance to an overflow into
 * instructions and slots that are safe to run.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "cpu-model/budget.h"

#include <glib.h>

/* No field of a tally can wrap before the fuel runs out. */
#define MAX_FUEL UINT16_MAX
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

static void set_slots_left(Timing *t, int64_t slots)
{
    t->deadline = timing_slots(t) + slots;
    t->slots_left = slots;
}

void budget_begin(Retire *r)
{
    retire_settle(r);
    r->fuel = r->settled_fuel = MAX_FUEL;
    set_slots_left(&r->timing, MAX_SLOTS);
    for (int level = 0; level < RETIRE_LEVELS; level++) {
        r->tiers[level] = 0;
    }
}

void budget_need(Retire *r, unsigned levels, unsigned tier)
{
    for (; levels; levels &= levels - 1) {
        r->tiers[__builtin_ctz(levels)] |= tier | TIER_COUNT;
    }
}

/* The most that one instruction can add to a sum of occurrences. */
static uint64_t most_per_insn(Signals signals)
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
    return most + 2 * (uint64_t)__builtin_popcountll(signals);
}

/* Slots that are sure to bring fewer than @distance of a meter of time. */
static int64_t safe_slots(const Meter *meter, int64_t distance, int64_t width)
{
    /* Each level may be all but a whole unit ahead of its derived count. */
    int64_t levels = __builtin_popcount(meter->levels);

    switch (meter->signals) {
    case SIGNALS(CYCLES):
        return (distance - levels) * width;
    case SIGNALS(BUS_CYCLES):
        return (distance - levels) * width * TIMING_BUS_CYCLE;
    case SIGNALS(SLOTS):
        return distance - levels * width;
    default:
        /* Stalls and shares of slots: no slot adds more than one. */
        return distance - 1;
    }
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
        int64_t slots = safe_slots(meter, (int64_t)distance, r->timing.width);

        set_slots_left(&r->timing, CLAMP(slots, 0, r->timing.slots_left));
    } else {
        int64_t insns = (int64_t)((distance - 1) / most_per_insn(signals));

        r->fuel = r->settled_fuel = MIN(r->fuel, insns);
    }
}
