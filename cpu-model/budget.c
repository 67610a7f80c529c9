/*
 * Meters, and the arithmetic that turns the distance to an overflow into
 * instructions and ticks that are safe to run.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "cpu-model/budget.h"

#include <glib.h>

/* No field of a tally or of Retire.account can wrap within so many. */
#define MAX_INSNS INT16_MAX
#define MAX_DISTANCE INT32_MAX

/* As Retire.meter_levels: some unit needs more than a lump can tell. */
#define NO_LUMPING UINT8_MAX

/* The lines that an instruction can miss, with those that they push out. */
#define MAX_REQUESTS 8

/* The most slots of an instruction, and the highest level of a gauge. */
#define MAX_SLOTS 18
#define MAX_GAUGE_LEVEL CORE_MAX_WINDOW

/* The host's time has no bound. With this one, an overflow is seldom late. */
#define TSC_TICKS_PER_INSN 64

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

/* All that was taken from the last grant must have been settled. */
static void budget_grant(Retire *r, int64_t insns)
{
    r->insns_left = (int16_t)insns;
    r->settled_insns_left = insns;
}

void budget_begin(Retire *r)
{
    Pipeline *p = &r->timing.pipeline;

    retire_settle(r);
    timing_relax(&r->timing);
    budget_grant(r, MAX_INSNS);
    p->deadline = p->clock + ticks(MAX_DISTANCE);
    r->nearest = (NearestMeter){0};
    r->awaits_occurrences = false;
    r->meter_levels = 0;
    budget_look(r, NULL, 0);
    for (int level = 0; level < RETIRE_LEVELS; level++) {
        r->tiers[level] = 0;
    }
}

void budget_choose(Retire *r)
{
    r->careful = false;
    r->lumped_levels = r->meter_levels == NO_LUMPING ? 0 : r->meter_levels;
}

static void budget_need(Retire *r, unsigned levels, unsigned tier, bool lumps)
{
    bool agrees = !r->meter_levels || r->meter_levels == levels;

    r->meter_levels = lumps && agrees ? levels : NO_LUMPING;
    for (; levels; levels &= levels - 1) {
        r->tiers[__builtin_ctz(levels)] |= tier;
    }
}

void budget_need_model(Retire *r, unsigned levels)
{
    if (levels) {
        /* Only a CPU that has been given a core has a timing model. */
        g_assert(r->timing.core.width);
        budget_need(r, levels, TIER_COUNT | TIER_MODEL, false);
    }
}

/* The most that one instruction can add to a sum of occurrences. */
static uint64_t budget_most_per_insn(Signals signals)
{
    switch (signals_bank(signals)) {
    case BANK_COUNTED:
        return signals_within(signals, SIGNALS_BRANCHES)
                   ? 1
                   : signals_count(signals);
    case BANK_FACTS:
        return MIN(signals_count(signals), RECIPE_FACTS);
    case BANK_REQUESTS:
        return MAX_REQUESTS;
    case BANK_OUTCOMES:
        return signals_count(signals &
                             SIGNAL_RANGE(FIXED_FLOPS, SCALABLE_FLOPS))
                   ? RECIPE_MAX_FLOPS
                   : 2;
    case BANK_DECODING:
    case BANK_PORTS:
        return MAX_SLOTS;
    case BANK_CLOCK:
        return signals == SIGNALS(TSC) ? TSC_TICKS_PER_INSN : 1;
    default:
        return 2;
    }
}

/* Slots that are sure to bring fewer than @distance of a meter of time. */
static int64_t budget_safe_slots(const Meter *meter, int64_t distance,
                                 const CoreTiming *core)
{
    /* Each level may be all but a whole unit ahead of its derived count. */
    int64_t levels = __builtin_popcount(meter->levels), width = core->width;

    if (signals_within(meter->signals, SIGNAL_RANGE(BACKEND_CYCLES, CYCLES))) {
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

/* The timeline is behind the clock, and may catch up at any time. */
static int64_t budget_safe_gauge_ticks(const Timing *t, Signals signals,
                                       int64_t distance)
{
    bool sums = signals_first(signals) ==
                (Signal)GAUGE_SIGNAL(gauge_of(signals), GAUGE_SUM);
    uint64_t cycles = (distance - 1) / (sums ? MAX_GAUGE_LEVEL : 1);

    if (!t->timeline.wanted) {
        return (int64_t)ticks(cycles);
    }
    return (int64_t)(ticks(t->timeline.now + cycles) - t->pipeline.clock);
}

static void budget_limit_ticks(Timing *t, int64_t limit)
{
    t->pipeline.deadline =
        t->pipeline.clock + CLAMP(limit, 0, timing_ticks_left(t));
}

static void budget_limit_insns(Retire *r, const Meter *meter, uint64_t distance)
{
    Signals signals = meter->signals;
    int64_t insns = (int64_t)((distance - 1) / budget_most_per_insn(signals));

    if (insns >= r->insns_left) {
        r->nearest.spare = MIN(r->nearest.spare, insns - r->insns_left);
        return;
    }
    /* The host's time is counted only when the units are updated. */
    r->nearest = (NearestMeter){
        .signals = signals_bank(signals) == BANK_CLOCK ? 0 : signals,
        .levels = meter->levels,
        .limit = meter->seen + distance,
        .spare = r->insns_left - insns,
    };
    budget_grant(r, insns);
}

bool budget_extend(Retire *r)
{
    NearestMeter *n = &r->nearest;
    int64_t room = n->spare + r->insns_left, insns;
    uint64_t total = retire_total(r, n->signals, n->levels);

    if (!n->signals || room < 0 || total >= n->limit) {
        return false;
    }
    insns =
        (int64_t)((n->limit - total - 1) / budget_most_per_insn(n->signals));
    budget_grant(r, MIN(insns, room));
    n->spare = room - r->insns_left;
    return true;
}

void budget_add(Retire *r, const Meter *meter, uint64_t distance)
{
    Signals signals = meter->signals;
    Timing *t = &r->timing;
    SignalBank bank;

    if (!signals || !meter->levels) {
        return;
    }
    bank = signals_bank(signals);
    if (bank == BANK_COUNTED || bank == BANK_CLOCK) {
        budget_need(r, meter->levels, TIER_COUNT,
                    signals == SIGNALS(INSTRUCTIONS) ||
                        signals == SIGNALS_BRANCHES);
    } else {
        budget_need_model(r, meter->levels);
    }
    timing_want(t, signals);
    if (distance > MAX_DISTANCE) {
        return;
    }
    if (bank == BANK_TIME) {
        budget_limit_ticks(
            t, budget_safe_slots(meter, (int64_t)distance, &t->core) *
                   t->pipeline.slot);
    } else if (bank >= BANK_GAUGES) {
        budget_limit_ticks(
            t, budget_safe_gauge_ticks(t, signals, (int64_t)distance));
    } else {
        r->awaits_occurrences |=
            bank == BANK_COUNTED && signals_first(signals) > SIGNAL_STORES;
        budget_limit_insns(r, meter, distance);
    }
}
