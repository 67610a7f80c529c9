/*
 * What a miss and a misprediction cost the in-order core. The figures are the
 * same for every kind of core.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "cpu-model/in-order/model.h"

#include <string.h>

/* In cycles. */
enum {
    L1_LATENCY = 5,
    L2_LATENCY = 13,
    LLC_LATENCY = 42,
    MEMORY_LATENCY = 200,
    PREFETCHED_LATENCY = 9,
    STLB_LATENCY = 7,
    WALK_LATENCY = 30,
    RECOVERY = 15,
    REFETCH = 2,
};

/* The store buffer hides all but this fraction of a store's miss. */
#define STORE_OVERLAP 4

InOrder *in_order_new(const CoreTiming *core)
{
    InOrder *model = g_new(InOrder, 1);

    for (TimingStore store = 0; store < TIMING_STORES; store++) {
        cache_create(&model->stores[store],
                     core->size[store] /
                         (store < TIMING_DTLB ? LINE_BYTES : 1));
    }
    return model;
}

void in_order_free(InOrder *model)
{
    for (TimingStore store = 0; store < TIMING_STORES; store++) {
        cache_destroy(&model->stores[store]);
    }
    g_free(model);
}

void in_order_reset(InOrder *model)
{
    for (TimingStore store = 0; store < TIMING_STORES; store++) {
        cache_clear(&model->stores[store]);
    }
    memset(model->known, 0xff, sizeof(model->known));
    memset(model->misses, 0, sizeof(model->misses));
    memset(&model->predictor, 0, sizeof(model->predictor));
}

bool in_order_counts(Signals signals)
{
    static const Signals counted[] = {
        SIGNAL_RANGE(LOAD_ACCESSES, STORE_ACCESSES) | SIGNALS_DEMAND(L2_HITS) |
            SIGNALS(LOAD_LLC) | SIGNALS(STORE_LLC) | SIGNALS(FETCH_LLC) |
            SIGNALS_DEMAND(LLC_MISSES) | SIGNAL_RANGE(LOAD_STLB, LOAD_WALK_4K) |
            SIGNAL_RANGE(STORE_STLB, STORE_WALK_4K) |
            SIGNAL_RANGE(FETCH_STLB, FETCH_WALK_4K),
        SIGNAL_RANGE(MISSED_NOT_TAKEN, CODE_CLEARS),
        SIGNAL_RANGE(RETIRED_L1, RETIRED_LLC) | SIGNALS(RETIRED_MEMORY) |
            SIGNALS(SLOW_LOADS) | SIGNAL_RANGE(WALKED_LOADS, WALKED_STORES),
        SIGNAL_RANGE(MICROCODE_SLOTS, SPLIT_DECODES),
        SIGNAL_RANGE(RETIRING_SLOTS, DROPPED_SLOTS) |
            SIGNAL_RANGE(MEMORY_SLOTS, CODE_TLB_STALLS) |
            SIGNAL_RANGE(RESTEER_STALLS, RECOVERY_STALLS) |
            SIGNAL_RANGE(ISSUED_SLOTS, SLOTS),
        GAUGE_SET(STALL, STALL_CORE, STALL_STORE),
    };

    for (size_t i = 0; i < G_N_ELEMENTS(counted); i++) {
        if (signals_bank(signals) == signals_bank(counted[i])) {
            return signals_count(signals & counted[i]);
        }
    }
    return signals_are_exact(signals) || signals_bank(signals) == BANK_CLOCK;
}

static void in_order_forget(uint64_t *known, size_t size, uint64_t key)
{
    known[key % size] |= -(uint64_t)(known[key % size] == key);
}

void in_order_flush(InOrder *model, uint64_t address)
{
    uint64_t line = address >> LINE_BITS;

    for (TimingStore store = 0; store <= TIMING_LLC; store++) {
        cache_evict(&model->stores[store], line);
    }
    in_order_forget(model->known[0].lines, IN_ORDER_KNOWN_LINES, line);
    in_order_forget(model->known[1].lines, IN_ORDER_KNOWN_LINES, line);
}

/* cache_use() for a first level, whose @known keys it keeps true. */
__attribute__((always_inline)) static inline bool
in_order_use_first(Cache *cache, uint64_t *known, size_t size, uint64_t key)
{
    bool hit;

    if (known[key % size] == key) {
        return true;
    }
    hit = cache_find(cache, key);
    if (!hit) {
        in_order_forget(known, size, cache_add(cache, key, 0));
    }
    known[key % size] = key;
    return hit;
}

static void in_order_find_line(Timing *t, AccessKind kind, uint64_t line,
                               AccessCost *cost)
{
    InOrder *model = t->in_order;
    bool code = kind == ACCESS_FETCH;

    if (in_order_use_first(&model->stores[TIMING_L1D + code],
                           model->known[code].lines, IN_ORDER_KNOWN_LINES,
                           line)) {
        return;
    }
    if (cache_use(&model->stores[TIMING_L2], line)) {
        cost->source = SOURCE_L2;
        cost->latency = L2_LATENCY;
    } else if (cache_use(&model->stores[TIMING_LLC], line)) {
        cost->source = SOURCE_LLC;
        cost->latency = LLC_LATENCY;
    } else {
        cost->source = SOURCE_MEMORY;
        cost->latency = MEMORY_LATENCY;
    }
    cost->prefetched = stream_follows(&model->misses[code], line);
    cost->latency -= cost->prefetched * (cost->latency - PREFETCHED_LATENCY);
    t->counts[memory_request_signal(kind, cost->source)]++;
}

/* Returns the cycles that it adds. */
static uint32_t in_order_find_page(Timing *t, AccessKind kind, uint64_t page,
                                   AccessCost *cost)
{
    InOrder *model = t->in_order;
    bool code = kind == ACCESS_FETCH;

    if (in_order_use_first(&model->stores[TIMING_DTLB + code],
                           model->known[code].pages, IN_ORDER_KNOWN_PAGES,
                           page)) {
        return 0;
    }
    cost->walked = !cache_use(&model->stores[TIMING_STLB], page);
    t->counts[SIGNAL_LOAD_STLB + kind * TLB_OUTCOMES + cost->walked]++;
    return cost->walked ? WALK_LATENCY : STLB_LATENCY;
}

static void in_order_access(Timing *t, AccessKind kind, uint64_t address,
                            AccessCost *cost)
{
    uint64_t *stalls = &t->counts[GAUGE_SIGNAL(GAUGE_STALL, 0)];
    uint32_t line, page;

    *cost = (AccessCost){.latency = L1_LATENCY};
    if (!in_order_unknown(&t->in_order->known[kind == ACCESS_FETCH], address)) {
        return;
    }
    in_order_find_line(t, kind, address >> LINE_BITS, cost);
    line = cost->latency - L1_LATENCY;
    page = in_order_find_page(t, kind, address >> PAGE_BITS, cost);
    cost->latency += page;
    if (kind == ACCESS_FETCH) {
        t->counts[SIGNAL_CODE_CACHE_STALLS] += line;
        t->counts[SIGNAL_CODE_TLB_STALLS] += page;
        t->counts[SIGNAL_FRONTEND_SLOTS] += (line + page) * t->core.width;
        pipeline_delay(&t->pipeline, (line + page) * t->core.width);
    } else if (kind == ACCESS_STORE) {
        stalls[STALL_STORE] += (line + page) / STORE_OVERLAP;
        t->pipeline.clock += ticks((line + page) / STORE_OVERLAP);
        t->pipeline.accessed += ticks((line + page) / STORE_OVERLAP);
    } else {
        stalls[STALL_LOAD] += page;
        stalls[stall_of_source(cost->source)] += line;
        t->pipeline.clock += ticks(line + page);
        t->pipeline.accessed += ticks(line + page);
    }
}

void in_order_accesses(Timing *t, const Block *block, const BlockInsn *insn,
                       uint64_t block_pc, const uint64_t *addresses)
{
    const uint64_t *address = &addresses[insn->first_access];
    AccessCost cost;

    if (insn->offset == 0) {
        in_order_access(t, ACCESS_FETCH, block_pc, &cost);
    }
    if (block_insn_enters_line(block, insn)) {
        in_order_access(t, ACCESS_FETCH,
                        block_pc + insn->offset + insn->length - 1, &cost);
    }
    for (AccessKind kind = ACCESS_LOAD; kind <= ACCESS_STORE; kind++) {
        ObservedAccess *access = &t->observer.access[kind];

        if (!(insn_addresses(insn->flags) & 1 << kind)) {
            continue;
        }
        access->address = *address++;
        if (insn->flags & INSN_PREFETCHES) {
            access->cost = (AccessCost){.latency = L1_LATENCY};
        } else {
            in_order_access(t, kind, access->address, &access->cost);
        }
    }
}

void in_order_mispredict(Timing *t, Signal kind)
{
    uint32_t width = t->core.width;

    t->counts[predictor_miss_signal(kind)]++;
    t->counts[SIGNAL_RECOVERY_STALLS] += RECOVERY;
    t->counts[SIGNAL_RESTEER_STALLS] += REFETCH;
    t->counts[SIGNAL_DROPPED_SLOTS] += width;
    t->counts[SIGNAL_BAD_SPECULATION_SLOTS] += RECOVERY * width;
    t->counts[SIGNAL_WRONG_PATH_SLOTS] += RECOVERY * width;
    t->counts[SIGNAL_FRONTEND_SLOTS] += REFETCH * width;
    pipeline_delay(&t->pipeline, (RECOVERY + REFETCH) * width);
}

bool in_order_insn(Timing *t, const Block *block, const BlockInsn *insn,
                   uint64_t block_pc, const uint64_t *addresses, Signal kind,
                   uint64_t next_pc)
{
    uint64_t pc = block_pc + insn->offset;

    in_order_retire(t, 1, insn->stall);
    in_order_accesses(t, block, insn, block_pc, addresses);
    observe_retirement(t, block, insn, addresses);
    return in_order_branch(t, kind, pc, pc + insn->length, next_pc);
}

/* A string operation moves a line a cycle. */
bool in_order_repeat(Timing *t, AccessKind kind, uint64_t address)
{
    ObservedAccess *access = &t->observer.repeated[kind];

    if (!observe_next_line(access, address)) {
        return false;
    }
    in_order_retire(t, t->core.width, 0);
    t->counts[SIGNAL_MICROCODE_SLOTS] += t->core.width;
    in_order_access(t, kind, address, &access->cost);
    return true;
}
