/*
 * The cycles to come are a ring of changes to the gauges. Passing them costs
 * only for those in which something changes.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "cpu-model/timeline.h"

#include <glib.h>

#define RING_CYCLES 32768

typedef struct Changes {
    uint32_t gauges; /* a bit for each that may change */
    int16_t by[GAUGES];
} Changes;

struct TimelineRing {
    uint64_t used[RING_CYCLES / 64];
    Changes cycles[RING_CYCLES];
};

/* One gauge tells whether a cycle is idle, and another whether it is empty. */
static uint32_t timeline_gauges_of(Signals signals)
{
    Signals unblamed = GAUGE_SET(STALL, STALL_EMPTY, STALL_CORE);
    uint32_t gauges = 0;

    for (Signals rest = signals; signals_count(rest); rest &= rest - 1) {
        gauges |= 1u << gauge_of(rest);
    }
    if (gauges & 1 << GAUGE_STALL) {
        gauges |= 1 << GAUGE_EXECUTED | 1 << GAUGE_AWAITED;
        gauges |= (signals_count(signals & unblamed) == 1) << GAUGE_WAITING;
    }
    return gauges;
}

void timeline_want(Timeline *timeline, Signals signals, uint64_t time)
{
    uint32_t gauges = timeline_gauges_of(signals);

    if (!timeline->wanted) {
        timeline->ring = g_new0(struct TimelineRing, 1);
        timeline->now = time / TICKS_PER_CYCLE;
    }
    for (gauges &= ~timeline->wanted; gauges; gauges &= gauges - 1) {
        timeline->levels[__builtin_ctz(gauges)] = 0;
        timeline->counted[__builtin_ctz(gauges)] = timeline->now;
        timeline->wanted |= gauges & -gauges;
    }
}

void timeline_stop(Timeline *timeline)
{
    timeline_settle(timeline);
    timeline->wanted = 0;
    g_clear_pointer(&timeline->ring, g_free);
}

static void timeline_count(Timeline *timeline, Gauge gauge)
{
    uint64_t *counts = &timeline->counts[GAUGE_SIGNAL(gauge, 0)];
    uint64_t cycles = timeline->now - timeline->counted[gauge];
    int32_t level = timeline->levels[gauge];

    timeline->counted[gauge] = timeline->now;
    counts[MIN(level, GAUGE_TOP)] += cycles;
    counts[GAUGE_SUM] += cycles * level;
}

void timeline_settle(Timeline *timeline)
{
    uint32_t gauges = timeline->wanted & ~(1u << GAUGE_STALL);

    for (; gauges; gauges &= gauges - 1) {
        timeline_count(timeline, __builtin_ctz(gauges));
    }
}

static void timeline_apply(Timeline *timeline, Changes *changes)
{
    for (uint32_t rest = changes->gauges; rest; rest &= rest - 1) {
        Gauge gauge = __builtin_ctz(rest);

        if (gauge != GAUGE_STALL) {
            timeline_count(timeline, gauge);
            timeline->counts[GAUGE_SIGNAL(gauge, GAUGE_RISES)] +=
                !timeline->levels[gauge] && changes->by[gauge];
        }
        timeline->levels[gauge] += changes->by[gauge];
        changes->by[gauge] = 0;
    }
    changes->gauges = 0;
}

/* Nothing changes for so many @cycles. */
static void timeline_pass(Timeline *timeline, uint64_t cycles)
{
    const int32_t *levels = timeline->levels;
    int32_t blamed = MAX(levels[GAUGE_STALL], levels[GAUGE_AWAITED]);
    Stall stall = MIN(blamed ?: levels[GAUGE_WAITING] > 0, STALL_STORE);

    if (timeline->wanted & 1 << GAUGE_STALL && !levels[GAUGE_EXECUTED]) {
        timeline->counts[GAUGE_SIGNAL(GAUGE_STALL, stall)] += cycles;
    }
    timeline->now += cycles;
}

static void timeline_reach(Timeline *timeline, uint64_t cycle)
{
    struct TimelineRing *ring = timeline->ring;

    while (timeline->now < cycle) {
        size_t place = timeline->now % RING_CYCLES;
        uint64_t ahead = ring->used[place / 64] >> place % 64;

        if (ahead & 1) {
            timeline_apply(timeline, &ring->cycles[place]);
            ring->used[place / 64] &= ~(UINT64_C(1) << place % 64);
            ahead--;
        }
        timeline_pass(timeline, MIN(ahead ? (size_t)__builtin_ctzll(ahead)
                                          : 64 - place % 64,
                                    cycle - timeline->now));
    }
}

void timeline_run(Timeline *timeline, uint64_t time)
{
    timeline_reach(timeline, time / TICKS_PER_CYCLE);
}

static void timeline_change(struct TimelineRing *ring, uint64_t cycle,
                            Gauge gauge, int by)
{
    size_t place = cycle % RING_CYCLES;

    ring->used[place / 64] |= UINT64_C(1) << place % 64;
    ring->cycles[place].gauges |= 1u << gauge;
    ring->cycles[place].by[gauge] += by;
}

static void timeline_span(Timeline *timeline, Gauge gauge, uint64_t first,
                          uint64_t end, int level)
{
    if (end >= timeline->now + RING_CYCLES) {
        timeline_reach(timeline, end - RING_CYCLES + 1);
    }
    first = later(first, timeline->now);
    if (first < end) {
        timeline_change(timeline->ring, first, gauge, level);
        timeline_change(timeline->ring, end, gauge, -level);
    }
}

void timeline_add(Timeline *timeline, Gauge gauge, uint64_t from, uint64_t to,
                  int level)
{
    timeline_span(timeline, gauge, from / TICKS_PER_CYCLE, to / TICKS_PER_CYCLE,
                  level);
}

void timeline_add_once(Timeline *timeline, Gauge gauge, uint64_t time)
{
    uint64_t cycle = later(time / TICKS_PER_CYCLE, timeline->now);

    timeline_span(timeline, gauge, cycle, cycle + 1, 1);
}
