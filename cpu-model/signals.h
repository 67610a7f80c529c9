/*
 * The signals: all that a vCPU tallies as instructions retire. A PMU event is
 * the sum of a set of them.
 *
 * Exact signals are facts about the guest's code. Modelled signals come from
 * the timing model. They lie in banks, and the signals of one set are of one
 * bank, which says what it takes to count them.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef CPU_MODEL_SIGNALS_H
#define CPU_MODEL_SIGNALS_H

#include <stdbool.h>
#include <stdint.h>

#define BANK_SIZE 48

typedef enum SignalBank {
    BANK_COUNTED,    /* exact, and tallied by generated code */
    BANK_FACTS,      /* exact; observer.c looks at each instruction */
    BANK_REQUESTS,   /* what misses bring about */
    BANK_PREDICTION, /* what the frontend got wrong */
    BANK_DECODING,   /* observer.c looks at what is not decoded already */
    BANK_OUTCOMES,   /* what became of an instruction; by observer.c */
    BANK_PORTS,      /* operations on each port; likewise */
    BANK_TIME,
    BANK_CLOCK,  /* the host's time, which a unit adds */
    BANK_GAUGES, /* and those that follow: see timeline.h */
} SignalBank;

/* Where a request that missed the first level found its line. */
#define SOURCE_SIGNALS(side)                                             \
    SIGNAL_##side##_L2, SIGNAL_##side##_LLC, SIGNAL_##side##_SNOOP_MISS, \
        SIGNAL_##side##_SNOOP_HIT, SIGNAL_##side##_SNOOP_HITM,           \
        SIGNAL_##side##_MEMORY

/* A miss of the first TLB: it hit the second, or walked to a page's entry. */
#define TLB_SIGNALS(side)                                                   \
    SIGNAL_##side##_STLB, SIGNAL_##side##_WALK_4K, SIGNAL_##side##_WALK_2M, \
        SIGNAL_##side##_WALK_1G

typedef enum Signal {
    /* An instruction adds at most one to each exact signal. */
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

    /* These come by retire_occur(). A trap goes past the level's own kernel. */
    SIGNAL_RECORDED_BRANCHES,
    SIGNAL_SUPERVISOR_CALLS,
    SIGNAL_HYPERVISOR_CALLS,
    SIGNAL_MONITOR_CALLS,
    SIGNAL_OTHER_EXCEPTIONS,
    SIGNAL_FETCH_ABORTS,
    SIGNAL_DATA_ABORTS,
    SIGNAL_IRQS,
    SIGNAL_FIQS,
    SIGNAL_OTHER_TRAPS,
    SIGNAL_TRAPPED_FETCH_ABORTS,
    SIGNAL_TRAPPED_DATA_ABORTS,
    SIGNAL_TRAPPED_IRQS,
    SIGNAL_TRAPPED_FIQS,
    SIGNAL_SAMPLES_TAKEN,
    SIGNAL_SAMPLES_KEPT, /* by the filters */
    SIGNAL_TRACE_WRAPS,

    SIGNAL_MEMORY_INSNS = BANK_FACTS * BANK_SIZE,
    SIGNAL_LOCKED,
    SIGNAL_SPLIT_LOADS, /* across two lines */
    SIGNAL_SPLIT_STORES,
    SIGNAL_SPLIT_LOCKS,
    SIGNAL_UNALIGNED_LOADS,
    SIGNAL_UNALIGNED_STORES,
    SIGNAL_STREAMING_STORES,
    SIGNAL_PREFETCH_NTA,
    SIGNAL_PREFETCH_T0,
    SIGNAL_PREFETCH_T1_T2,
    SIGNAL_PREFETCH_WRITE,
    /* Arithmetic by its shape. A fused one also has the signal after that. */
    SIGNAL_FP_SCALAR_DOUBLE,
    SIGNAL_FP_SCALAR_DOUBLE_FUSED,
    SIGNAL_FP_SCALAR_SINGLE,
    SIGNAL_FP_SCALAR_SINGLE_FUSED,
    SIGNAL_FP_128_DOUBLE,
    SIGNAL_FP_128_DOUBLE_FUSED,
    SIGNAL_FP_128_SINGLE,
    SIGNAL_FP_128_SINGLE_FUSED,
    SIGNAL_FP_256_DOUBLE,
    SIGNAL_FP_256_DOUBLE_FUSED,
    SIGNAL_FP_256_SINGLE,
    SIGNAL_FP_256_SINGLE_FUSED,
    SIGNAL_X87,
    SIGNAL_NOPS,
    SIGNAL_PAUSES,
    SIGNAL_TLB_FLUSHES,
    /* From here on each target has its own. First x86's: */
    SIGNAL_VECTOR_SUMS_128, /* of integers, as the next two are */
    SIGNAL_VECTOR_SUMS_256,
    SIGNAL_VECTOR_PRODUCTS_256,
    SIGNAL_SHUFFLES,
    SIGNAL_LOAD_FENCES,
    SIGNAL_LINE_FLUSHES,
    SIGNAL_DIVISIONS,
    SIGNAL_FP_DIVISIONS, /* and roots */
    /* Arm's: */
    SIGNAL_INTEGER_INSNS = SIGNAL_VECTOR_SUMS_128,
    SIGNAL_SIMD_INSNS,
    SIGNAL_SCALAR_FP_INSNS,
    SIGNAL_CRYPTO_INSNS,
    SIGNAL_ISBS,
    SIGNAL_DSBS,
    SIGNAL_DMBS,
    SIGNAL_ACQUIRES,
    SIGNAL_RELEASES,
    SIGNAL_EXCLUSIVE_LOADS,
    SIGNAL_EXCLUSIVE_STORES, /* that passed */
    SIGNAL_FAILED_STORES,
    SIGNAL_CONTEXT_WRITES,
    SIGNAL_TABLE_WRITES,
    SIGNAL_SCALABLE_INSNS,
    SIGNAL_FIRST_FAULT_LOADS,

    SIGNAL_LOAD_ACCESSES = BANK_REQUESTS * BANK_SIZE,
    SIGNAL_STORE_ACCESSES,
    SOURCE_SIGNALS(LOAD),
    SOURCE_SIGNALS(STORE),
    SOURCE_SIGNALS(FETCH),
    SOURCE_SIGNALS(PREFETCH),
    TLB_SIGNALS(LOAD),
    TLB_SIGNALS(STORE),
    TLB_SIGNALS(FETCH),
    SIGNAL_L1_WRITE_BACKS, /* of lines that were replaced */
    SIGNAL_L2_WRITE_BACKS,
    SIGNAL_L2_DROPS,  /* clean lines that were replaced */
    SIGNAL_L1_CLEANS, /* write-backs that a snoop or a flush asked for */
    SIGNAL_L2_CLEANS,
    SIGNAL_L1_INVALIDATIONS,
    SIGNAL_L2_INVALIDATIONS,

    SIGNAL_MISSED_NOT_TAKEN = BANK_PREDICTION * BANK_SIZE,
    SIGNAL_MISSED_TAKEN,
    SIGNAL_MISSED_INDIRECT_JUMP,
    SIGNAL_MISSED_INDIRECT_CALL,
    SIGNAL_MISSED_RETURN,
    SIGNAL_CODE_CLEARS, /* restarts after a store to cached code */
    SIGNAL_UNKNOWN_BRANCHES,
    SIGNAL_DECODER_SWITCHES, /* from the cache of operations to the decoders */

    SIGNAL_MICROCODE_SLOTS = BANK_DECODING * BANK_SIZE,
    SIGNAL_DECODED_SLOTS,
    SIGNAL_SPLIT_SLOTS,   /* those of instructions that take several */
    SIGNAL_SPLIT_DECODES, /* and those instructions */

    /* Each instruction that loads has one of the first eight. */
    SIGNAL_RETIRED_L1 = BANK_OUTCOMES * BANK_SIZE,
    SOURCE_SIGNALS(RETIRED),
    SIGNAL_RETIRED_PENDING, /* its line was on the way already */
    SIGNAL_SLOW_LOADS,      /* longer than Observer.slow_load_cycles */
    SIGNAL_AWAITED_PREFETCHES,
    SIGNAL_BLOCKED_LOADS, /* wider than the store that they read */
    SIGNAL_WALKED_LOADS,
    SIGNAL_WALKED_STORES,
    SIGNAL_STREAMED_LINES,
    SIGNAL_FETCH_HITS,
    SIGNAL_FETCH_MISSES,
    SIGNAL_MICROCODE_SWITCHES,
    SIGNAL_DECODED_INSNS, /* that were not in the cache of operations */
    /* Instructions that the frontend brought late, by cause. */
    SIGNAL_LATE_DECODE,
    SIGNAL_LATE_L1,
    SIGNAL_LATE_L2,
    SIGNAL_LATE_TLB,
    SIGNAL_LATE_WALK,
    SIGNAL_LATE_INSNS, /* by Observer.late_cycles or more */
    /* What Recipe.element, Recipe.flops and Observer.lanes say. */
    SIGNAL_ON_INT8,
    SIGNAL_ON_INT16,
    SIGNAL_ON_INT32,
    SIGNAL_ON_INT64,
    SIGNAL_ON_HALF,
    SIGNAL_ON_SINGLE,
    SIGNAL_ON_DOUBLE,
    SIGNAL_FIXED_FLOPS,
    SIGNAL_SCALABLE_FLOPS,
    SIGNAL_EMPTY_PREDICATES,
    SIGNAL_PARTIAL_PREDICATES,
    SIGNAL_FULL_PREDICATES,
    SIGNAL_CUT_LOADS,
    SIGNAL_FUSED_BRANCHES,
    SIGNAL_REPEATED_LINES, /* that string operations read or wrote */
    /* Letters from other CPUs, by what became of the line. */
    SIGNAL_SNOOPS_MISSED,
    SIGNAL_SNOOPS_DROPPED,
    SIGNAL_SNOOPS_DROPPED_DIRTY,
    SIGNAL_SNOOPS_SHARED,
    SIGNAL_SNOOPS_SHARED_DIRTY,

    /* One for each bit of OperationCost.ports. */
    SIGNAL_FIRST_PORT = BANK_PORTS * BANK_SIZE,
    SIGNAL_LOAD_PORTS = SIGNAL_FIRST_PORT + 8,
    SIGNAL_STORE_ADDRESS_PORTS,
    SIGNAL_STORE_DATA_PORTS,
    SIGNAL_FIRST_FP_PORT, /* the first eight again, for floating point */

    /* Issue slots. The first four share out all of the time. */
    SIGNAL_RETIRING_SLOTS = BANK_TIME * BANK_SIZE,
    SIGNAL_BAD_SPECULATION_SLOTS,
    SIGNAL_FRONTEND_SLOTS,
    SIGNAL_BACKEND_SLOTS,
    SIGNAL_WRONG_PATH_SLOTS, /* bad speculation, before the branch was known */
    SIGNAL_DROPPED_SLOTS,    /* frontend slots that followed a misprediction */
    SIGNAL_HEAVY_SLOTS,      /* retiring, of instructions that take several */
    SIGNAL_MEMORY_SLOTS, /* backend, while the oldest operation is an access */

    /* Cycles in which nothing issued, by cause. */
    SIGNAL_CODE_CACHE_STALLS,
    SIGNAL_CODE_TLB_STALLS,
    SIGNAL_SWITCH_STALLS,
    SIGNAL_UNKNOWN_BRANCH_STALLS,
    SIGNAL_RESTEER_STALLS,
    SIGNAL_RECOVERY_STALLS,
    SIGNAL_CODE_L2_STALLS, /* these three share out SIGNAL_CODE_CACHE_STALLS */
    SIGNAL_CODE_LLC_STALLS,
    SIGNAL_CODE_MEMORY_STALLS,

    /* Cycles of ordered operations. */
    SIGNAL_LOCK_CYCLES,
    SIGNAL_PAUSE_CYCLES,
    SIGNAL_FENCE_CYCLES, /* and of all that serialize */

    /* These are derived from the four shares when they are read. */
    SIGNAL_ISSUED_SLOTS, /* these three share out all of the time too */
    SIGNAL_STARVED_SLOTS,
    SIGNAL_BLOCKED_SLOTS,
    SIGNAL_MISPREDICTED_SLOTS, /* these two share out bad speculation */
    SIGNAL_CLEARED_SLOTS,
    SIGNAL_CODE_CACHE_SLOTS, /* the slots of each of SIGNALS_FETCH_STALLS */
    SIGNAL_CODE_TLB_SLOTS,
    SIGNAL_SWITCH_SLOTS,
    SIGNAL_UNKNOWN_BRANCH_SLOTS,
    SIGNAL_RESTEER_SLOTS,
    SIGNAL_DECODING_SLOTS, /* the rest of the frontend's */
    SIGNAL_ORDERED_SLOTS,  /* with SIGNAL_MEMORY_SLOTS, the backend's */
    SIGNAL_CORE_SLOTS,
    SIGNAL_BACKEND_CYCLES,
    SIGNAL_FED_CYCLES, /* all but the frontend's */
    SIGNAL_CYCLES,
    SIGNAL_BUS_CYCLES,
    SIGNAL_SLOTS,

    SIGNAL_TSC = BANK_CLOCK * BANK_SIZE,
    SIGNAL_CRYSTAL,

    SIGNAL_FIRST_GAUGE = BANK_GAUGES * BANK_SIZE,
    SIGNAL_COUNT = (64 - BANK_SIZE) * BANK_SIZE
} Signal;

#define SIGNAL_FITS(name, bank)                         \
    _Static_assert(SIGNAL_##name / BANK_SIZE == (bank), \
                   #bank " has no bit left for another signal")
SIGNAL_FITS(TRACE_WRAPS, BANK_COUNTED);
SIGNAL_FITS(FIRST_FAULT_LOADS, BANK_FACTS);
SIGNAL_FITS(L2_INVALIDATIONS, BANK_REQUESTS);
SIGNAL_FITS(SNOOPS_SHARED_DIRTY, BANK_OUTCOMES);
SIGNAL_FITS(SLOTS, BANK_TIME);

#define BRANCH_KINDS (SIGNAL_FAR_BRANCH + 1)
#define TOPDOWN_SHARES 4

/* A set of signals: a bit for each, and above those a bit for their bank. */
typedef uint64_t Signals;

#define SIGNALS_BANK(bank) (UINT64_C(1) << (BANK_SIZE + (bank)))
#define SIGNALS_MEMBERS (SIGNALS_BANK(0) - 1)

/* The signals numbered from @first to @last. */
#define SIGNALS_BETWEEN(first, last)        \
    (SIGNALS_BANK((first) / BANK_SIZE) |    \
     ((UINT64_C(2) << (last) % BANK_SIZE) - \
      (UINT64_C(1) << (first) % BANK_SIZE)))
#define SIGNALS_ONLY(signal) SIGNALS_BETWEEN(signal, signal)

#define SIGNALS(name) SIGNALS_ONLY(SIGNAL_##name)
#define SIGNAL_RANGE(first, last) SIGNALS_BETWEEN(SIGNAL_##first, SIGNAL_##last)

#define SIGNALS_BRANCHES SIGNAL_RANGE(COND_NOT_TAKEN, FAR_BRANCH)
#define SIGNALS_BRANCH_MISSES SIGNAL_RANGE(MISSED_NOT_TAKEN, MISSED_RETURN)
#define SIGNALS_FETCH_STALLS SIGNAL_RANGE(CODE_CACHE_STALLS, RESTEER_STALLS)
#define SIGNALS_FETCH_SLOTS SIGNAL_RANGE(CODE_CACHE_SLOTS, RESTEER_SLOTS)

/* @side is LOAD, STORE, FETCH, PREFETCH or RETIRED. */
#define SIGNALS_L1_MISSES(side) SIGNAL_RANGE(side##_L2, side##_MEMORY)
#define SIGNALS_L2_HITS(side) SIGNALS(side##_L2)
#define SIGNALS_L2_MISSES(side) SIGNAL_RANGE(side##_LLC, side##_MEMORY)
#define SIGNALS_LLC_HITS(side) SIGNAL_RANGE(side##_LLC, side##_SNOOP_HITM)
#define SIGNALS_LLC_MISSES(side) SIGNALS(side##_MEMORY)
#define SIGNALS_TLB_MISSES(side) SIGNAL_RANGE(side##_STLB, side##_WALK_1G)
#define SIGNALS_WALKS(side) SIGNAL_RANGE(side##_WALK_4K, side##_WALK_1G)

/* One of the sets above, for several sides. */
#define SIGNALS_DATA(set) (SIGNALS_##set(LOAD) | SIGNALS_##set(STORE))
#define SIGNALS_DEMAND(set) (SIGNALS_DATA(set) | SIGNALS_##set(FETCH))
#define SIGNALS_ALL(set) (SIGNALS_DEMAND(set) | SIGNALS_##set(PREFETCH))

static inline unsigned signals_count(Signals set)
{
    return __builtin_popcountll(set & SIGNALS_MEMBERS);
}

/* Of a set that has a bank. */
static inline SignalBank signals_bank(Signals set)
{
    return __builtin_ctzll(set >> BANK_SIZE);
}

/* The lowest of a set that is not empty. */
static inline Signal signals_first(Signals set)
{
    return signals_bank(set) * BANK_SIZE + __builtin_ctzll(set);
}

static inline bool signals_are_exact(Signals set)
{
    return set & (SIGNALS_BANK(BANK_COUNTED) | SIGNALS_BANK(BANK_FACTS));
}

/* Whether every signal of @set is in @all. */
static inline bool signals_within(Signals set, Signals all)
{
    return !(set & ~all);
}

#endif
