/*
 * The timing model's slow paths: what a miss and a misprediction cost.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "cpu-model/timing.h"

#include <string.h>

#define MAX_ENTRIES (UINT64_C(1) << 22)

/* The store buffer hides all but this fraction of a store's miss. */
#define STORE_OVERLAP 4

/* A stream ends if this many other misses come before its next. */
#define STREAM_PATIENCE 16

static uint64_t timing_entry_size(TimingStore store)
{
    return store < TIMING_DTLB ? 1 << TIMING_LINE_BITS : 1;
}

const char *timing_check_size(TimingStore store, uint64_t size)
{
    uint64_t entries = size / timing_entry_size(store);

    if (size % timing_entry_size(store) == 0 && entries <= MAX_ENTRIES &&
        cache_ways(entries)) {
        return NULL;
    }
    return store < TIMING_DTLB
               ? "must be 8 to 15 times a power of two, from 512 bytes to 256M"
               : "must be 8 to 15 times a power of two, from 8 to 4M";
}

void timing_init(Timing *t, const CoreTiming *core)
{
    memset(t, 0, sizeof(*t));
    t->core = *core;
    t->misprediction_slots = core->width * (core->recovery + core->refetch);
    t->slow_load_cycles = UINT32_MAX;
    for (TimingStore store = 0; store < TIMING_STORES; store++) {
        cache_create(&t->stores[store],
                     core->size[store] / timing_entry_size(store));
    }
    timing_reset(t);
}

void timing_destroy(Timing *t)
{
    for (TimingStore store = 0; store < TIMING_STORES; store++) {
        cache_destroy(&t->stores[store]);
    }
}

void timing_reset(Timing *t)
{
    for (TimingStore store = 0; store < TIMING_STORES; store++) {
        cache_clear(&t->stores[store]);
    }
    memset(t->known, 0xff, sizeof(t->known));
    memset(t->misses, 0, sizeof(t->misses));
    memset(&t->predictor, 0, sizeof(t->predictor));
}

uint64_t timing_worst_slots(const CoreTiming *core, uint32_t insns,
                            uint32_t accesses, uint32_t stall)
{
    uint64_t cycles =
        accesses * (core->latency[SOURCE_MEMORY] + core->walk_latency) + stall +
        core->recovery + core->refetch;

    return insns + core->taken_branch_slots + cycles * core->width;
}

static void timing_forget(uint64_t *known, size_t size, uint64_t key)
{
    known[key % size] |= -(uint64_t)(known[key % size] == key);
}

void timing_flush(Timing *t, uint64_t address)
{
    uint64_t line = address >> TIMING_LINE_BITS;

    for (TimingStore store = 0; store <= TIMING_LLC; store++) {
        cache_evict(&t->stores[store], line);
    }
    timing_forget(t->known[0].lines, TIMING_KNOWN_LINES, line);
    timing_forget(t->known[1].lines, TIMING_KNOWN_LINES, line);
}

/* cache_use() for a first level, whose @known keys it keeps true. */
__attribute__((always_inline)) static inline bool
timing_use_first_level(Cache *cache, uint64_t *known, size_t size, uint64_t key)
{
    bool hit;

    if (known[key % size] == key) {
        return true;
    }
    hit = cache_find(cache, key);
    if (!hit) {
        timing_forget(known, size, cache_add(cache, key));
    }
    known[key % size] = key;
    return hit;
}

static size_t timing_history_slot(uint64_t line)
{
    /* The top 8 of its 24 bits. */
    return predictor_hash(line) >> 16;
}

/* The host could not predict the answer, so this takes no branch on it. */
static unsigned timing_missed_lately(const MissHistory *history, uint64_t line)
{
    size_t slot = timing_history_slot(line);

    return (history->recent[slot].line == line) &
           (history->count - history->recent[slot].number < STREAM_PATIENCE);
}

/* Note a miss on @line. Returns whether it continues a stream. */
static bool timing_follows_stream(MissHistory *history, uint64_t line)
{
    bool follows = timing_missed_lately(history, line - 1) |
                   timing_missed_lately(history, line + 1);
    size_t slot = timing_history_slot(line);

    history->recent[slot].line = line;
    history->recent[slot].number = ++history->count;
    return follows;
}

static void timing_find_line(Timing *t, bool code, uint64_t line,
                             AccessCost *cost)
{
    const uint32_t *latency = t->core.latency;

    if (timing_use_first_level(&t->stores[TIMING_L1D + code],
                               t->known[code].lines, TIMING_KNOWN_LINES,
                               line)) {
        *cost = (AccessCost){latency[SOURCE_L1], .source = SOURCE_L1};
        return;
    }
    if (cache_use(&t->stores[TIMING_L2], line)) {
        *cost = (AccessCost){latency[SOURCE_L2], .source = SOURCE_L2};
    } else if (cache_use(&t->stores[TIMING_LLC], line)) {
        *cost = (AccessCost){latency[SOURCE_LLC], .source = SOURCE_LLC};
    } else {
        *cost = (AccessCost){latency[SOURCE_MEMORY], .source = SOURCE_MEMORY};
    }
    cost->prefetched = timing_follows_stream(&t->misses[code], line);
    cost->latency -=
        cost->prefetched * (cost->latency - t->core.prefetched_latency);
}

static void timing_find_page(Timing *t, uint64_t *counts, AccessKind kind,
                             uint64_t page, AccessCost *cost)
{
    bool code = kind == ACCESS_FETCH;

    if (timing_use_first_level(&t->stores[TIMING_DTLB + code],
                               t->known[code].pages, TIMING_KNOWN_PAGES,
                               page)) {
        return;
    }
    cost->walked = !cache_use(&t->stores[TIMING_STLB], page);
    cost->latency += cost->walked ? t->core.walk_latency : t->core.stlb_latency;
    counts[(cost->walked ? SIGNAL_LOAD_WALK : SIGNAL_LOAD_STLB) + kind]++;
}

AccessCost timing_access(Timing *t, uint64_t *counts, AccessKind kind,
                         uint64_t address)
{
    bool code = kind == ACCESS_FETCH;
    AccessCost cost;
    uint32_t stall;

    timing_find_line(t, code, address >> TIMING_LINE_BITS, &cost);
    timing_find_page(t, counts, kind, address >> TIMING_PAGE_BITS, &cost);
    counts[SIGNAL_LOAD_L1 + kind * ACCESS_SOURCES + cost.source]++;
    counts[SIGNAL_SLOW_LOADS] +=
        kind == ACCESS_LOAD && cost.latency > t->slow_load_cycles;

    stall = cost.latency - t->core.latency[SOURCE_L1];
    if (kind == ACCESS_STORE) {
        stall /= STORE_OVERLAP;
    }
    counts[SIGNAL_LOAD_STALLS + kind] += stall;
    timing_spend(t, counts, code ? SIGNAL_FRONTEND_SLOTS : SIGNAL_BACKEND_SLOTS,
                 stall * t->core.width);
    return cost;
}

void timing_count_mispredictions(const Timing *t, uint64_t *counts, Signal kind,
                                 uint64_t number)
{
    static const Signal misses[BRANCH_KINDS] = {
        [SIGNAL_COND_NOT_TAKEN] = SIGNAL_MISSED_NOT_TAKEN,
        [SIGNAL_COND_TAKEN] = SIGNAL_MISSED_TAKEN,
        [SIGNAL_INDIRECT_JUMP] = SIGNAL_MISSED_INDIRECT_JUMP,
        [SIGNAL_INDIRECT_CALL] = SIGNAL_MISSED_INDIRECT_CALL,
        [SIGNAL_RETURN] = SIGNAL_MISSED_RETURN,
    };

    counts[misses[kind]] += number;
    counts[SIGNAL_RECOVERY_STALLS] += number * t->core.recovery;
    counts[SIGNAL_FETCH_STALLS] += number * t->core.refetch;
    counts[SIGNAL_DROPPED_SLOTS] += number * t->core.width;
    counts[SIGNAL_BAD_SPECULATION_SLOTS] +=
        number * t->core.recovery * t->core.width;
    counts[SIGNAL_FRONTEND_SLOTS] += number * t->core.refetch * t->core.width;
}
