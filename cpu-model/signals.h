/*
 * The signals: all that a vCPU tallies as instructions retire. A PMU event is
 * the sum of a set of them.
 *
 * Exact signals are facts about the guest's code. Modelled signals come from
 * the timing model.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef CPU_MODEL_SIGNALS_H
#define CPU_MODEL_SIGNALS_H

#include <stdint.h>

typedef enum Signal {
    /* Exact. An instruction adds at most one to each. */
    SIGNAL_NOT_BRANCH, /* only names a kind of instruction; never tallied */
    SIGNAL_COND_NOT_TAKEN,
    SIGNAL_COND_TAKEN,
    SIGNAL_JUMP,
    SIGNAL_CALL,
    SIGNAL_INDIRECT_JUMP,
    SIGNAL_INDIRECT_CALL,
    SIGNAL_RETURN,
    SIGNAL_FAR_BRANCH, /* system calls, exception returns and the like */
    SIGNAL_INSTRUCTIONS,
    SIGNAL_LOADS, /* instructions that read memory */
    SIGNAL_STORES,

    /* Modelled occurrences. First, where each access found its line. */
    SIGNAL_LOAD_L1,
    SIGNAL_LOAD_L2,
    SIGNAL_LOAD_LLC,
    SIGNAL_LOAD_MEMORY,
    SIGNAL_STORE_L1,
    SIGNAL_STORE_L2,
    SIGNAL_STORE_LLC,
    SIGNAL_STORE_MEMORY,
    SIGNAL_FETCH_L1, /* depends on how code is cut into blocks: do not use */
    SIGNAL_FETCH_L2,
    SIGNAL_FETCH_LLC,
    SIGNAL_FETCH_MEMORY,
    SIGNAL_LOAD_STLB, /* missed the first TLB and hit the second */
    SIGNAL_STORE_STLB,
    SIGNAL_FETCH_STLB,
    SIGNAL_LOAD_WALK, /* missed both */
    SIGNAL_STORE_WALK,
    SIGNAL_FETCH_WALK,
    SIGNAL_SLOW_LOADS, /* took longer than Timing.slow_load_cycles */
    SIGNAL_MISSED_NOT_TAKEN,
    SIGNAL_MISSED_TAKEN,
    SIGNAL_MISSED_INDIRECT_JUMP,
    SIGNAL_MISSED_INDIRECT_CALL,
    SIGNAL_MISSED_RETURN,

    /* Modelled issue slots. The first four share out all of the time. */
    SIGNAL_RETIRING_SLOTS,
    SIGNAL_BAD_SPECULATION_SLOTS,
    SIGNAL_FRONTEND_SLOTS,
    SIGNAL_BACKEND_SLOTS,
    SIGNAL_DROPPED_SLOTS, /* frontend slots that followed a misprediction */
    SIGNAL_STRING_SLOTS,  /* retiring slots that string operations looped for */

    /* Modelled cycles in which nothing issued, by cause. */
    SIGNAL_LOAD_STALLS,
    SIGNAL_STORE_STALLS,
    SIGNAL_FETCH_STALLS,
    SIGNAL_EXECUTE_STALLS,
    SIGNAL_RECOVERY_STALLS,

    /* Modelled time, which is derived from the four shares when it is read. */
    SIGNAL_CYCLES,
    SIGNAL_BUS_CYCLES,
    SIGNAL_SLOTS,

    SIGNAL_COUNT
} Signal;

#define BRANCH_KINDS (SIGNAL_FAR_BRANCH + 1)
#define TOPDOWN_SHARES 4

/* A set of signals. */
typedef __uint128_t Signals;

_Static_assert(SIGNAL_COUNT <= 8 * sizeof(Signals),
               "Signals has no bit left for another signal");

#define SIGNALS(name) ((Signals)1 << SIGNAL_##name)
#define SIGNAL_RANGE(first, last) (2 * SIGNALS(last) - SIGNALS(first))

#define SIGNALS_EXACT SIGNAL_RANGE(COND_NOT_TAKEN, STORES)
#define SIGNALS_OCCURRENCES SIGNAL_RANGE(COND_NOT_TAKEN, MISSED_RETURN)
#define SIGNALS_IN_CYCLES SIGNAL_RANGE(LOAD_STALLS, BUS_CYCLES)

#define SIGNALS_BRANCHES SIGNAL_RANGE(COND_NOT_TAKEN, FAR_BRANCH)
#define SIGNALS_BRANCH_MISSES SIGNAL_RANGE(MISSED_NOT_TAKEN, MISSED_RETURN)

/* Accesses of any side that found their line in L1, L2, LLC or MEMORY. */
#define SIGNALS_FROM(source) \
    (SIGNALS(LOAD_##source) | SIGNALS(STORE_##source) | SIGNALS(FETCH_##source))

/* @side is LOAD, STORE or FETCH. */
#define SIGNALS_L1_MISSES(side) SIGNAL_RANGE(side##_L2, side##_MEMORY)
#define SIGNALS_L2_MISSES(side) SIGNAL_RANGE(side##_LLC, side##_MEMORY)

static inline unsigned signals_count(Signals set)
{
    return __builtin_popcountll(set) + __builtin_popcountll(set >> 64);
}

/* The lowest of a set that is not empty. */
static inline Signal signals_first(Signals set)
{
    return (uint64_t)set ? __builtin_ctzll(set)
                         : 64 + __builtin_ctzll(set >> 64);
}

#endif
