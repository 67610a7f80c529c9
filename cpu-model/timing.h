/*
 * The timing model, which docs/timing-model.md describes: an in-order core
 * that spends one issue slot on each instruction, and stalls for misses,
 * mispredictions and long operations. It is a pure function of the
 * instructions and addresses that it is shown.
 *
 * Functions add to @counts, an array indexed by Signal. What runs for every
 * block is inline.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef CPU_MODEL_TIMING_H
#define CPU_MODEL_TIMING_H

#include "cpu-model/cache.h"
#include "cpu-model/core.h"
#include "cpu-model/predictor.h"

#define TIMING_LINE_BITS 6
#define TIMING_PAGE_BITS 12
#define TIMING_RECENT_MISSES 256
#define TIMING_KNOWN_LINES 4096
#define TIMING_KNOWN_PAGES 1024

typedef enum AccessKind {
    ACCESS_LOAD,
    ACCESS_STORE,
    ACCESS_FETCH,
} AccessKind;

/* Eight bytes, which a compiler returns without a trip through memory. */
typedef struct AccessCost {
    uint32_t latency; /* cycles */
    uint16_t source;  /* an AccessSource */
    bool prefetched;
    bool walked;
} AccessCost;

/* What the prefetcher remembers: L1 misses, by a hash of their line. */
typedef struct MissHistory {
    uint64_t count;
    struct {
        uint64_t line;
        uint64_t number;
    } recent[TIMING_RECENT_MISSES];
} MissHistory;

/*
 * Some of the keys in a first-level cache and TLB, by their low bits. First in,
 * first out means that a hit changes nothing, so these answer most accesses.
 */
typedef struct Known {
    uint64_t lines[TIMING_KNOWN_LINES];
    uint64_t pages[TIMING_KNOWN_PAGES];
} Known;

typedef struct Timing {
    /* The clock counts down, so that generated code can test it cheaply. */
    int64_t slots_left;
    uint64_t deadline;
    uint32_t misprediction_slots;
    uint32_t slow_load_cycles; /* at least the latency of L1 */
    CoreTiming core;
    Cache stores[TIMING_STORES];
    Predictor predictor;
    Known known[2];        /* data, code */
    MissHistory misses[2]; /* likewise */
} Timing;

/* NULL if @store can have this size; else the rule that it breaks. */
const char *timing_check_size(TimingStore store, uint64_t size);

void timing_init(Timing *t, const CoreTiming *core);
void timing_destroy(Timing *t);

/* Empty the caches and predictors. The clock runs on. */
void timing_reset(Timing *t);

/* The most slots that @insns with these accesses and static stalls can take. */
uint64_t timing_worst_slots(const CoreTiming *core, uint32_t insns,
                            uint32_t accesses, uint32_t stall);

/* Drop a line from every cache. */
void timing_flush(Timing *t, uint64_t address);

AccessCost timing_access(Timing *t, uint64_t *counts, AccessKind kind,
                         uint64_t address);

/* So many branches of this @kind were not foreseen. The clock is left alone. */
void timing_count_mispredictions(const Timing *t, uint64_t *counts, Signal kind,
                                 uint64_t number);

/* The slots that have passed, at any privilege level, while the model ran. */
static inline uint64_t timing_slots(const Timing *t)
{
    return t->deadline - t->slots_left;
}

static inline uint64_t timing_cycles(const Timing *t)
{
    return timing_slots(t) / t->core.width;
}

static inline void timing_spend(Timing *t, uint64_t *counts, Signal share,
                                uint32_t slots)
{
    counts[share] += slots;
    t->slots_left -= slots;
}

/* Long operations hold up issue for so many @cycles. */
static inline void timing_stall(Timing *t, uint64_t *counts, uint32_t cycles)
{
    counts[SIGNAL_EXECUTE_STALLS] += cycles;
    timing_spend(t, counts, SIGNAL_BACKEND_SLOTS, cycles * t->core.width);
}

/* The frontend slots that a foreseen branch of this @kind takes. */
static inline uint32_t timing_branch_slots(const Timing *t, Signal kind)
{
    return kind >= SIGNAL_COND_TAKEN ? t->core.taken_branch_slots : 0;
}

/*
 * Each of these is 0 if the line, or the page, is known to be in the first
 * level. They are words and not bools, so that several can be ORed together.
 */

static inline uint64_t timing_line_unknown(const Known *known, uint64_t address)
{
    uint64_t line = address >> TIMING_LINE_BITS;

    return known->lines[line % TIMING_KNOWN_LINES] ^ line;
}

static inline uint64_t timing_page_unknown(const Known *known, uint64_t address)
{
    uint64_t page = address >> TIMING_PAGE_BITS;

    return known->pages[page % TIMING_KNOWN_PAGES] ^ page;
}

/* If 0, timing_access() would count a hit in L1 and do nothing else. */
static inline uint64_t timing_unknown(const Timing *t, AccessKind kind,
                                      uint64_t address)
{
    const Known *known = &t->known[kind == ACCESS_FETCH];

    return timing_line_unknown(known, address) |
           timing_page_unknown(known, address);
}

#endif
