/*
 * Events that count cycles by what goes on in them. The pipeline simulates no
 * cycles, so whatever it learns of an operation is marked here as a span of
 * time. Once no later operation can reach back to a cycle, that is counted.
 *
 * A gauge is the number of spans of one kind that cover a cycle. Marking is
 * slow, and is done only for the gauges that a counter wants. It never changes
 * the timing.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef CPU_MODEL_TIMELINE_H
#define CPU_MODEL_TIMELINE_H

#include "cpu-model/core.h"

typedef enum Gauge {
    GAUGE_EXECUTED, /* operations that start */
    GAUGE_WAITING,  /* that have issued and are not ready */
    GAUGE_STALL,    /* its level is a Stall, and only idle cycles are counted */
    GAUGE_AWAITED,  /* the Stall of a miss that will hold up retirement */

    /* Loads that have started, and those of them that have missed each level */
    GAUGE_LOADS,
    GAUGE_L1_MISSES,
    GAUGE_L2_MISSES,
    GAUGE_LLC_MISSES,

    GAUGE_FILLS, /* buffers that loads have */
    GAUGE_BUFFER_WAITS,
    GAUGE_DEMAND_READS, /* these four have missed the second level */
    GAUGE_DATA_READS,
    GAUGE_RFOS,
    GAUGE_CODE_READS,
    GAUGE_LOAD_WALKS, /* by AccessKind */
    GAUGE_STORE_WALKS,
    GAUGE_FETCH_WALKS,

    GAUGE_DIVIDER,
    GAUGE_INTEGER_DIVIDER,
    GAUGE_FP_DIVIDER,
    GAUGE_SERIALIZING,

    GAUGE_ISSUED, /* slots, and next the same by where they came from */
    GAUGE_FROM_CACHE,
    GAUGE_FROM_DECODERS,
    GAUGE_FROM_MICROCODE,
    GAUGE_DECODED_INSNS,
    GAUGE_RETIRED,
    GAUGE_RETIRED_INSNS,
    GAUGES
} Gauge;

/*
 * Why no operation starts in a cycle, by what the oldest is waiting for. A miss
 * that will outlast it takes the blame instead, as nothing else would help.
 */
typedef enum Stall {
    STALL_EMPTY, /* none has issued */
    STALL_CORE,
    STALL_LOAD,
    STALL_L1_MISS,
    STALL_L2_MISS,
    STALL_LLC_MISS,
    STALL_STORE,
} Stall;

static inline Stall stall_of_source(AccessSource source)
{
    return source == SOURCE_MEMORY ? STALL_LLC_MISS
           : source > SOURCE_L2    ? STALL_L2_MISS
                                   : STALL_LOAD + source;
}

/* A gauge's signals: the cycles at each level, and two more. */
enum {
    GAUGE_TOP = 9, /* or higher */
    GAUGE_SUM,     /* of its level in each cycle */
    GAUGE_RISES,   /* from 0 */
    GAUGE_SIGNALS
};

#define GAUGE_SIGNAL(gauge, n) \
    (SIGNAL_FIRST_GAUGE + (gauge)*GAUGE_SIGNALS + (n))
#define GAUGE_SET(name, first, last)                   \
    SIGNALS_BETWEEN(GAUGE_SIGNAL(GAUGE_##name, first), \
                    GAUGE_SIGNAL(GAUGE_##name, last))

_Static_assert(BANK_SIZE % GAUGE_SIGNALS == 0 &&
                   GAUGE_SIGNAL(GAUGES, 0) <= SIGNAL_COUNT,
               "the banks have no room for another gauge");

typedef struct Timeline {
    uint32_t wanted; /* a bit for each gauge */
    uint64_t *counts;
    uint64_t now; /* the first cycle that has not been counted */
    int32_t levels[GAUGES];
    uint64_t counted[GAUGES]; /* like .now, for each gauge */
    struct TimelineRing *ring;
} Timeline;

/* The gauge of which @signals are, which lie in BANK_GAUGES or beyond. */
static inline Gauge gauge_of(Signals signals)
{
    return (signals_first(signals) - SIGNAL_FIRST_GAUGE) / GAUGE_SIGNALS;
}

/* Follow the gauges of @signals too. If they are the first, begin at @time. */
void timeline_want(Timeline *timeline, Signals signals, uint64_t time);

/* Follow none, and free the memory. */
void timeline_stop(Timeline *timeline);

/* Count the cycles before @time. A later mark of one is moved up to @time. */
void timeline_run(Timeline *timeline, uint64_t time);

static inline void timeline_advance(Timeline *timeline, uint64_t time)
{
    if (timeline->wanted && time >= ticks(timeline->now + 1)) {
        timeline_run(timeline, time);
    }
}

/* Bring the counts up to date with the cycles that have been passed. */
void timeline_settle(Timeline *timeline);

void timeline_add(Timeline *timeline, Gauge gauge, uint64_t from, uint64_t to,
                  int level);
void timeline_add_once(Timeline *timeline, Gauge gauge, uint64_t time);

/* Raise @gauge by one between two times. */
static inline void timeline_mark(Timeline *timeline, Gauge gauge, uint64_t from,
                                 uint64_t to)
{
    if (timeline->wanted >> gauge & 1) {
        timeline_add(timeline, gauge, from, to, 1);
    }
}

/* Raise it in the cycle of @time. Unlike a span, this is never lost. */
static inline void timeline_pulse(Timeline *timeline, Gauge gauge,
                                  uint64_t time)
{
    if (timeline->wanted >> gauge & 1) {
        timeline_add_once(timeline, gauge, time);
    }
}

#endif
