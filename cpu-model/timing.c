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

static uint64_t entry_size(TimingStore store)
{
    return store < TIMING_DTLB ? 1 << TIMING_LINE_BITS : 1;
}

const char *timing_check_size(TimingStore store, uint64_t size)
{
    uint64_t entries = size / entry_size(store);

    if (size % entry_size(store) == 0 && entries <= MAX_ENTRIES &&
        cache_ways(entries)) {
        return NULL;
    }
    return store < TIMING_DTLB
               ? "must be 8 to 15 times a power of two, from 512 bytes to 256M"
               : "must be 8 to 15 times a power of two, from 8 to 4M";
}

void timing_init(Timing *t, const TimingGeometry *geometry)
{
    memset(t, 0, sizeof(*t));
    t->width = geometry->width;
    t->slow_load_cycles = UINT32_MAX;
    for (TimingStore store = 0; store < TIMING_STORES; store++) {
        cache_create(&t->stores[store],
                     geometry->size[store] / entry_size(store));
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

uint64_t timing_worst_slots(uint32_t width, uint32_t insns, uint32_t accesses,
                            uint32_t stall)
{
    uint64_t cycles = accesses * (TIMING_MEMORY_LATENCY + TIMING_WALK_LATENCY) +
                      stall + TIMING_RECOVERY + TIMING_REFETCH;

    return insns + TIMING_TAKEN_BRANCH_SLOTS + cycles * width;
}

static void forget(uint64_t *known, size_t size, uint64_t key)
{
    known[key % size] |= -(uint64_t)(known[key % size] == key);
}

void timing_flush(Timing *t, uint64_t address)
{
    uint64_t line = address >> TIMING_LINE_BITS;

    for (TimingStore store = 0; store <= TIMING_LLC; store++) {
        cache_evict(&t->stores[store], line);
    }
    forget(t->known[0].lines, TIMING_KNOWN_LINES, line);
    forget(t->known[1].lines, TIMING_KNOWN_LINES, line);
}

/* cache_use() for a first level, whose @known keys it keeps true. */
__attribute__((always_inline)) static inline bool
use_first_level(Cache *cache, uint64_t *known, size_t size, uint64_t key)
{
    bool hit;

    if (known[key % size] == key) {
        return true;
    }
    hit = cache_find(cache, key);
    if (!hit) {
        forget(known, size, cache_add(cache, key));
    }
    known[key % size] = key;
    return hit;
}

static size_t history_slot(uint64_t line)
{
    /* The top 8 of its 24 bits. */
    return predictor_hash(line) >> 16;
}

/* The host could not predict the answer, so this takes no branch on it. */
static unsigned missed_lately(const MissHistory *history, uint64_t line)
{
    size_t slot = history_slot(line);

    return (history->recent[slot].line == line) &
           (history->count - history->recent[slot].number < STREAM_PATIENCE);
}

/* Note a miss on @line. Returns whether it continues a stream. */
static bool follows_stream(MissHistory *history, uint64_t line)
{
    bool follows =
        missed_lately(history, line - 1) | missed_lately(history, line + 1);
    size_t slot = history_slot(line);

    history->recent[slot].line = line;
    history->recent[slot].number = ++history->count;
    return follows;
}

static void find_line(Timing *t, bool code, uint64_t line, AccessCost *cost)
{
    if (use_first_level(&t->stores[TIMING_L1D + code], t->known[code].lines,
                        TIMING_KNOWN_LINES, line)) {
        *cost = (AccessCost){TIMING_L1_LATENCY, .source = SOURCE_L1};
        return;
    }
    if (cache_use(&t->stores[TIMING_L2], line)) {
        *cost = (AccessCost){TIMING_L2_LATENCY, .source = SOURCE_L2};
    } else if (cache_use(&t->stores[TIMING_LLC], line)) {
        *cost = (AccessCost){TIMING_LLC_LATENCY, .source = SOURCE_LLC};
    } else {
        *cost = (AccessCost){TIMING_MEMORY_LATENCY, .source = SOURCE_MEMORY};
    }
    cost->prefetched = follows_stream(&t->misses[code], line);
    cost->latency -=
        cost->prefetched * (cost->latency - TIMING_PREFETCHED_LATENCY);
}

static void find_page(Timing *t, uint64_t *counts, AccessKind kind,
                      uint64_t page, AccessCost *cost)
{
    bool code = kind == ACCESS_FETCH;

    if (use_first_level(&t->stores[TIMING_DTLB + code], t->known[code].pages,
                        TIMING_KNOWN_PAGES, page)) {
        return;
    }
    cost->walked = !cache_use(&t->stores[TIMING_STLB], page);
    cost->latency += cost->walked ? TIMING_WALK_LATENCY : TIMING_STLB_LATENCY;
    counts[(cost->walked ? SIGNAL_LOAD_WALK : SIGNAL_LOAD_STLB) + kind]++;
}

AccessCost timing_access(Timing *t, uint64_t *counts, AccessKind kind,
                         uint64_t address)
{
    bool code = kind == ACCESS_FETCH;
    AccessCost cost;
    uint32_t stall;

    find_line(t, code, address >> TIMING_LINE_BITS, &cost);
    find_page(t, counts, kind, address >> TIMING_PAGE_BITS, &cost);
    counts[SIGNAL_LOAD_L1 + kind * ACCESS_SOURCES + cost.source]++;
    counts[SIGNAL_SLOW_LOADS] +=
        kind == ACCESS_LOAD && cost.latency > t->slow_load_cycles;

    stall = cost.latency - TIMING_L1_LATENCY;
    if (kind == ACCESS_STORE) {
        stall /= STORE_OVERLAP;
    }
    counts[SIGNAL_LOAD_STALLS + kind] += stall;
    timing_spend(t, counts, code ? SIGNAL_FRONTEND_SLOTS : SIGNAL_BACKEND_SLOTS,
                 stall * t->width);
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
    counts[SIGNAL_RECOVERY_STALLS] += number * TIMING_RECOVERY;
    counts[SIGNAL_FETCH_STALLS] += number * TIMING_REFETCH;
    counts[SIGNAL_DROPPED_SLOTS] += number * t->width;
    counts[SIGNAL_BAD_SPECULATION_SLOTS] += number * TIMING_RECOVERY * t->width;
    counts[SIGNAL_FRONTEND_SLOTS] += number * TIMING_REFETCH * t->width;
}
