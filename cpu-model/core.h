/*
 * A kind of core, as data. cores.c has the timing of each kind. The row that
 * names its device and its events lies with its PMU, in hw-pmu/.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef CPU_MODEL_CORE_H
#define CPU_MODEL_CORE_H

#include "cpu-model/event.h"

typedef enum TimingStore {
    TIMING_L1D,
    TIMING_L1I,
    TIMING_L2,
    TIMING_LLC,
    TIMING_DTLB,
    TIMING_ITLB,
    TIMING_STLB,
    TIMING_STORES
} TimingStore;

/* Where an access found its line. */
typedef enum AccessSource {
    SOURCE_L1,
    SOURCE_L2,
    SOURCE_LLC,
    SOURCE_MEMORY,
    ACCESS_SOURCES
} AccessSource;

/* The classes of instruction that hold up issue. */
typedef enum LongOperation {
    LONG_NONE,
    LONG_MULTIPLY,
    LONG_DIVIDE,
    LONG_DIVIDE_64, /* where the instruction set tells it apart */
    LONG_FP_DIVIDE, /* and square root */
    LONG_DEPENDENT_LOAD,
    LONG_STRING_START,
    LONG_ATOMIC,
    LONG_SERIALIZE,
    LONG_MICROCODE,
    LONG_OPERATIONS
} LongOperation;

/* Times are in cycles. */
typedef struct CoreTiming {
    uint32_t width; /* issue slots in a cycle */
    uint32_t taken_branch_slots;
    uint32_t latency[ACCESS_SOURCES];
    uint32_t prefetched_latency; /* of a miss that continues a stream */
    uint32_t stlb_latency;       /* added when only the second TLB hits */
    uint32_t walk_latency;       /* added when neither does */
    uint32_t recovery;           /* from a misprediction */
    uint32_t refetch;            /* after that recovery */
    uint32_t bus_cycle;
    uint8_t stall[LONG_OPERATIONS];
    uint64_t size[TIMING_STORES]; /* bytes of a cache, entries of a TLB */
} CoreTiming;

extern const CoreTiming icelake_timing, neoverse_n1_timing;

typedef struct Core {
    const char *device; /* the QOM type that gives a CPU this core's PMU */
    const char *description;
    const CoreTiming *timing;
    const PmuEvent *events;
} Core;

/* The event with exactly this code, or NULL. */
const PmuEvent *core_find_event(const Core *core, uint32_t code);

#endif
