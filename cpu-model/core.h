/*
 * A kind of core, as data. cores/ has the timing of each kind. The row that
 * names its device and its events lies with its PMU, in hw-pmu/.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef CPU_MODEL_CORE_H
#define CPU_MODEL_CORE_H

#include "cpu-model/event.h"
#include "cpu-model/recipe.h"

/* The model's unit of time. A cycle divides evenly among slots and ports. */
#define TICKS_PER_CYCLE 60

#define LINE_BITS 6
#define LINE_BYTES (1 << LINE_BITS)

#define CORE_MAX_WINDOW 512
#define CORE_MAX_FILL_BUFFERS 24
#define CORE_MAX_PORTS 8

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

/* Where an access found its line. A snoop is a hit in the last level too. */
typedef enum AccessSource {
    SOURCE_L1,
    SOURCE_L2,
    SOURCE_LLC,
    SOURCE_SNOOP_MISS, /* another CPU had it once */
    SOURCE_SNOOP_HIT,  /* has it */
    SOURCE_SNOOP_HITM, /* has modified it */
    SOURCE_MEMORY,
    ACCESS_SOURCES
} AccessSource;

/* An ordered operation waits for all earlier ones, and for their stores. */
typedef enum Order {
    ORDER_NONE,
    ORDER_LOADS, /* and later loads wait for it */
    ORDER_ALL,   /* and nothing issues until it is done */
} Order;

/* Times are in cycles. */
typedef struct OperationCost {
    uint8_t latency;
    uint8_t ports; /* a bit for each that can run it; 0 if it needs none */
    uint8_t busy;  /* how long it keeps one of them */
    uint8_t slots;
    uint8_t divider; /* how long it keeps that */
    uint8_t order;
} OperationCost;

typedef struct CoreTiming {
    uint32_t width;  /* issue slots in a cycle */
    uint32_t window; /* operations between issue and retirement */
    OperationCost operations[OPERATIONS];

    uint32_t load_ports, store_ports;
    uint32_t port_bytes;      /* that one of them moves at a time */
    uint32_t vector_latency;  /* added to a load of a vector register */
    uint32_t blocked_latency; /* added to one that is wider than its store */
    uint32_t latency[ACCESS_SOURCES];
    uint32_t prefetched_latency; /* of a miss that continues a stream */
    uint32_t memory_pace;        /* from one line of memory to the next */
    uint32_t fill_buffers;
    uint32_t stlb_latency; /* added when only the second TLB hits */
    uint32_t walk_latency; /* added when neither does */

    uint32_t decoded_lines; /* in the cache of operations, if there is one */
    uint32_t decode_bytes;  /* in a cycle */
    uint32_t decoder_switch;
    uint32_t unknown_branch; /* a taken one that only the decoders notice */
    uint32_t recovery;       /* from a misprediction */
    uint32_t refetch;        /* after that recovery */
    /* The cycles of a recovery that the core's events show as stalls. */
    uint32_t recovery_starved, recovery_blocked;

    /* What long operations cost instead, if a board asks for in-order/. */
    bool in_order;
    uint8_t in_order_stalls[OPERATIONS];

    uint32_t bus_cycle;
    uint64_t size[TIMING_STORES]; /* bytes of a cache, entries of a TLB */
} CoreTiming;

extern const CoreTiming icelake_timing, golden_cove_timing, gracemont_timing;
extern const CoreTiming neoverse_n1_timing, neoverse_n2_timing;

typedef struct Core {
    const char *device; /* the QOM type that gives a CPU this core's PMU */
    const char *description;
    const CoreTiming *timing;
    const PmuEvent *events;
    const struct Core *small; /* the kind beside it in a hybrid, or NULL */

    /* For the table of boards. Those that it lacks are NULL. */
    const char *name, *samples, *branches, *topdown;
} Core;

/* The event with exactly this code, or NULL. */
const PmuEvent *core_find_event(const Core *core, uint32_t code);

static inline uint64_t ticks(uint64_t cycles)
{
    return cycles * TICKS_PER_CYCLE;
}

static inline uint64_t later(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

#endif
