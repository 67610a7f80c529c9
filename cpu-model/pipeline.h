/*
 * The out-of-order core, as a scoreboard. It keeps a time for each thing that
 * an operation can wait for, and simulates no cycles:
 *
 *   issue  = the previous issue and a slot; or when the window has room
 *   start  = when its ports have caught up, and its sources are ready
 *   ready  = start and its latency
 *   clock  = the previous retirement and a slot; or ready
 *
 * The clock is that of retirement, so time passes at the instruction that is
 * waited for. All times are in ticks.
 *
 * A port's time runs from issue, and not from the start. It limits throughput,
 * but an operation that waits long for its sources holds up no later one.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef CPU_MODEL_PIPELINE_H
#define CPU_MODEL_PIPELINE_H

#include "cpu-model/block.h"

/* The window slides along an array, and is moved back after so many steps. */
#define WINDOW_TRAVEL 512

/* Each set of ports that some operation has, and the dividers. */
#define MAX_PORT_GROUPS 16
#define MAX_GROUP_USES 5

typedef struct Timing Timing;

/* The groups that include an operation's ports, but for that of the sums. */
typedef struct PortUses {
    uint8_t count;
    uint8_t order;
    uint8_t groups[MAX_GROUP_USES];
    uint16_t busy[MAX_GROUP_USES];
} PortUses;

typedef struct Pipeline {
    uint64_t clock;
    uint64_t deadline; /* of the budget */
    uint64_t issue;
    uint64_t sums_free, loads_free, stores_free, taken_free;
    size_t oldest, size; /* of the window */
    uint64_t ready[OPERANDS];
    uint64_t groups_free[MAX_PORT_GROUPS];

    uint32_t slot;       /* in ticks */
    uint32_t blocked;    /* the latency of a load that is wider than a store */
    uint64_t retired;    /* ticks of slots that are not in the counts yet */
    uint64_t accounted;  /* the slots that are */
    uint64_t useful;     /* and those of them that retired */
    uint64_t wrong_path; /* slots that the backend's next waits stand for */

    /* Like .retired and .wrong_path, for TopDown's second level. */
    uint64_t heavy;    /* in slots */
    uint64_t accessed; /* ticks in which the oldest operation was an access */
    uint64_t wrong_accesses;
    uint64_t waited_lately, accessed_lately; /* since the last wrong path */

    PortUses uses[OPERATIONS];
    /* When each recent operation retired. */
    uint64_t window[WINDOW_TRAVEL + BLOCK_MAX_UOPS + CORE_MAX_WINDOW];
} Pipeline;

void pipeline_init(Pipeline *p, const CoreTiming *core);

/* Give each slot up to the clock its TopDown share. */
void pipeline_account(Timing *t);

/* What issues from now until @resolved will be thrown away. */
void pipeline_take_wrong_path(Timing *t, uint64_t resolved);

void pipeline_rewind_window(Pipeline *p);

/* The slots that have ever retired. */
static inline uint64_t pipeline_useful(const Pipeline *p)
{
    return p->useful + p->retired / p->slot;
}

/* Hold up issue and retirement for @slots, which the caller has counted. */
static inline void pipeline_delay(Pipeline *p, uint64_t slots)
{
    p->issue += slots * p->slot;
    p->clock += slots * p->slot;
    p->accounted += slots;
}

/* One branch can be taken in a cycle. */
static inline void pipeline_take_branch(Pipeline *p)
{
    uint64_t time = later(p->taken_free, p->issue);

    p->clock = later(p->clock, time);
    p->taken_free = time + TICKS_PER_CYCLE;
}

#endif
