/*
 * The signals that need a look at each instruction: its facts, its outcomes,
 * its ports, and its marks on the timeline.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "cpu-model/observer.h"

#include <string.h>

#include "cpu-model/execute.h"
#include "cpu-model/facts.h"

static void observe_slots(Timing *t, Gauge gauge, uint64_t end, unsigned slots)
{
    if (t->timeline.wanted >> gauge & 1) {
        for (uint64_t time = end - slots; time < end;
             time += t->pipeline.slot) {
            timeline_add_once(&t->timeline, gauge, time);
        }
    }
}

/* From when the operation is the oldest, it is what a stall is blamed on. */
static void observe_stall(Timing *t, const UopTimes *times, Stall stall,
                          uint64_t from, uint64_t to)
{
    from = later(from, times->oldest);
    if (t->timeline.wanted >> GAUGE_STALL & 1 && from < to) {
        timeline_add(&t->timeline, GAUGE_STALL, from, to, stall);
    }
}

/* Each such miss ends after the one before it, so the spans do not overlap. */
static void observe_awaited_miss(Timing *t, Stall stall, uint64_t from,
                                 uint64_t to)
{
    if (t->timeline.wanted >> GAUGE_AWAITED & 1) {
        timeline_add(&t->timeline, GAUGE_AWAITED,
                     later(from, t->observer.awaited_until), to, stall);
        t->observer.awaited_until = to;
    }
}

static void observe_load(Timing *t, const UopTimes *times)
{
    const AccessCost *cost = &t->memory.last;
    Stall stall =
        later(stall_of_source(cost->source), STALL_LOAD + cost->pending);

    timeline_mark(&t->timeline, GAUGE_LOADS, times->start, times->ready);
    for (Stall level = STALL_L1_MISS; level <= stall; level++) {
        timeline_mark(&t->timeline, GAUGE_L1_MISSES + (level - STALL_L1_MISS),
                      cost->translated, times->ready);
    }
    observe_stall(t, times, STALL_LOAD, times->start, cost->translated);
    if (stall == STALL_LOAD) {
        observe_stall(t, times, stall, cost->translated, times->ready);
    } else if (times->ready > times->oldest) {
        observe_awaited_miss(t, stall, cost->translated, times->ready);
    }
}

/* Of the ports that can run an operation, the least used one does. */
static void observe_port(Timing *t, Operation operation)
{
    unsigned ports = t->core.operations[operation].ports;
    uint64_t *uses = t->observer.port_uses;
    unsigned best = __builtin_ctz(ports);

    for (; ports; ports &= ports - 1) {
        unsigned port = __builtin_ctz(ports);

        best = uses[port] < uses[best] ? port : best;
    }
    uses[best]++;
    t->counts[SIGNAL_FIRST_PORT + best]++;
    t->counts[SIGNAL_FIRST_FP_PORT + best] +=
        operation >= OP_FP_ADD && operation < OP_COMPLEX;
}

/* Returns how many operations the ports start for it. */
static unsigned observe_work(Timing *t, const Uop *uop, const UopTimes *times)
{
    const OperationCost *cost = &t->core.operations[uop->operation];

    for (unsigned i = 0; i < cost->busy; i++) {
        if (t->observed_ports) {
            observe_port(t, uop->operation);
        }
        timeline_pulse(&t->timeline, GAUGE_EXECUTED,
                       times->start + (i ? i * uop->latency / cost->busy : 0));
    }
    if (cost->divider) {
        timeline_mark(&t->timeline, GAUGE_DIVIDER, times->start, times->ready);
        timeline_mark(&t->timeline,
                      uop->operation < OP_FP_DIVIDE ? GAUGE_INTEGER_DIVIDER
                                                    : GAUGE_FP_DIVIDER,
                      times->start, times->ready);
    }
    if (uop->operation == OP_ATOMIC) {
        uint64_t from = MIN(times->oldest, times->start);

        timeline_mark(&t->timeline, GAUGE_LOADS, from, times->ready);
        observe_stall(t, times, STALL_LOAD, from, times->ready);
    } else if (cost->order) {
        timeline_mark(&t->timeline, GAUGE_SERIALIZING, times->oldest,
                      times->ready);
    }
    return cost->busy;
}

ALWAYS_INLINE UopTimes observe_times(Timing *t, const Uop *uop,
                                     const uint64_t *address)
{
    UopTimes times;

    execute(t, uop, 1, address, &times);
    t->pipeline.retired += uop->slots;
    t->memory.last.latency = (times.ready - times.start) / TICKS_PER_CYCLE;
    return times;
}

static UopTimes observe_uop(Timing *t, const Uop *uop, const uint64_t *address,
                            Gauge origin)
{
    bool executes = true;
    UopTimes times;

    timeline_advance(&t->timeline, t->pipeline.issue);
    times = observe_times(t, uop, address);
    if (!t->observed_ports && !t->timeline.wanted) {
        return times;
    }
    observe_slots(t, GAUGE_ISSUED, times.issue, uop->slots);
    observe_slots(t, origin, times.issue, uop->slots);
    observe_slots(t, GAUGE_RETIRED, t->pipeline.clock, uop->slots);

    if (uop->kind == UOP_SIMPLE || uop->kind == UOP_GENERAL) {
        executes = observe_work(t, uop, &times);
    } else if (uop->kind == UOP_STORE) {
        t->counts[SIGNAL_STORE_ADDRESS_PORTS]++;
        t->counts[SIGNAL_STORE_DATA_PORTS]++;
        timeline_pulse(&t->timeline, GAUGE_EXECUTED, times.start);
        timeline_pulse(&t->timeline, GAUGE_EXECUTED, times.start);
        observe_stall(t, &times, STALL_STORE, times.start + uop->latency,
                      times.ready);
    } else {
        t->counts[SIGNAL_LOAD_PORTS]++;
        timeline_pulse(&t->timeline, GAUGE_EXECUTED, times.start);
        observe_load(t, &times);
    }
    if (executes) {
        timeline_mark(&t->timeline, GAUGE_WAITING, times.issue, times.ready);
    }
    return times;
}

static void observe_fetch(Timing *t, uint64_t address)
{
    unsigned before = t->frontend.late_causes;

    t->frontend.late_causes = 0;
    frontend_fetch(t, address);
    if (address >> LINE_BITS != t->observer.fetched_line) {
        t->observer.fetched_line = address >> LINE_BITS;
        t->counts[t->frontend.late_causes & LATE(L1) ? SIGNAL_FETCH_MISSES
                                                     : SIGNAL_FETCH_HITS]++;
    }
    t->frontend.late_causes |= before;
}

/* Returns the gauge for where the instruction's slots come from. */
static Gauge observe_frontend(Timing *t, unsigned slots, uint64_t last_byte)
{
    Frontend *f = &t->frontend;
    bool decoded = last_byte >> LINE_BITS == f->decoding;

    for (; f->late_causes; f->late_causes &= f->late_causes - 1) {
        t->counts[SIGNAL_LATE_DECODE + __builtin_ctz(f->late_causes)]++;
    }
    t->counts[SIGNAL_LATE_INSNS] +=
        f->late_cycles && f->late_cycles >= t->observer.late_cycles;
    f->late_cycles = 0;

    t->counts[SIGNAL_DECODED_INSNS] += decoded;
    if (slots > MAX_DECODED_SLOTS) {
        t->counts[SIGNAL_MICROCODE_SWITCHES]++;
        t->counts[SIGNAL_MICROCODE_SLOTS] += slots;
        return GAUGE_FROM_MICROCODE;
    }
    if (!decoded) {
        return GAUGE_FROM_CACHE;
    }
    timeline_pulse(&t->timeline, GAUGE_DECODED_INSNS, t->pipeline.issue);
    t->counts[SIGNAL_DECODED_SLOTS] += slots;
    t->counts[SIGNAL_SPLIT_SLOTS] += slots > 1 ? slots : 0;
    t->counts[SIGNAL_SPLIT_DECODES] += slots > 1;
    return GAUGE_FROM_DECODERS;
}

ALWAYS_INLINE void observe_access(Timing *t, const Uop *uop, uint64_t address,
                                  uint64_t start)
{
    ObservedAccess *access = &t->observer.access[uop->kind == UOP_STORE];

    access->address = address;
    /* A prefetch retires as a hit, without its line. */
    access->cost = uop->kind == UOP_PREFETCH
                       ? (AccessCost){.latency = t->core.latency[SOURCE_L1]}
                       : t->memory.last;
    access->split = address % LINE_BYTES + uop->last_byte >= LINE_BYTES;
    access->translation =
        (later(access->cost.translated, start) - start) / TICKS_PER_CYCLE;
}

static void observe_outcomes(Timing *t, const BlockInsn *insn)
{
    Observer *o = &t->observer;
    const AccessCost *load = &o->access[ACCESS_LOAD].cost;
    const ObservedAccess *store = &o->access[ACCESS_STORE];
    bool pending = load->pending && load->source == SOURCE_L1;

    if (insn->flags & INSN_LOADS) {
        t->counts[pending ? SIGNAL_RETIRED_PENDING
                          : SIGNAL_RETIRED_L1 + load->source]++;
        t->counts[SIGNAL_SLOW_LOADS] += load->latency > o->slow_load_cycles;
        t->counts[SIGNAL_AWAITED_PREFETCHES] +=
            pending && load->awaits_prefetch;
        t->counts[SIGNAL_BLOCKED_LOADS] += load->blocked;
        t->counts[SIGNAL_WALKED_LOADS] += load->walked;
    }
    if (insn->flags & INSN_STORES) {
        t->counts[SIGNAL_WALKED_STORES] += store->cost.walked;
    }
    if (insn->facts[0] == SIGNAL_STREAMING_STORES) {
        t->counts[SIGNAL_STREAMED_LINES] +=
            store->address >> LINE_BITS != o->streamed_line;
        o->streamed_line = store->address >> LINE_BITS;
    }
}

static void observe_mix(Timing *t, const BlockInsn *insn, unsigned lanes)
{
    if (insn->element) {
        t->counts[SIGNAL_ON_INT8 + (insn->element - ELEMENT_INT8)]++;
        t->counts[insn->form & FORM_SCALABLE ? SIGNAL_SCALABLE_FLOPS
                                             : SIGNAL_FIXED_FLOPS] +=
            insn->flops;
    }
    if (insn->form & FORM_PREDICATED) {
        t->counts[SIGNAL_EMPTY_PREDICATES + lanes % LANES_CUT]++;
        t->counts[SIGNAL_CUT_LOADS] += lanes >= LANES_CUT;
    }
}

void observe_retirement(Timing *t, const Block *block, const BlockInsn *insn,
                        const uint64_t *addresses)
{
    Observer *o = &t->observer;

    if (insn->flags & INSN_REPEATS) {
        memcpy(o->access, o->repeated, sizeof(o->access));
        memset(o->repeated, 0, sizeof(o->repeated));
    }
    if (insn->flags & (INSN_LOADS | INSN_STORES)) {
        observe_outcomes(t, insn);
    }
    if (insn->flags & (INSN_LOADS | INSN_STORES) || insn->facts[0]) {
        facts_count(t->counts, block, insn, addresses, o->store_failed);
        observe_mix(t, insn, o->lanes[insn - block->insns]);
    }
}

/* Returns when the last of them is ready. @closely is as below. */
ALWAYS_INLINE uint64_t observe_uops(Timing *t, const BlockInsn *insn,
                                    const Uop *uops, const uint64_t *address,
                                    Gauge origin, bool closely)
{
    UopTimes *all = &t->observer.times, times = {0};

    for (const Uop *uop = uops; uop < uops + insn->uop_count; uop++) {
        times = closely ? observe_uop(t, uop, address, origin)
                        : observe_times(t, uop, address);
        if (uop == uops) {
            *all = times;
        }
        all->ready = later(all->ready, times.ready);
        if (uop->kind != UOP_SIMPLE && uop->kind != UOP_GENERAL) {
            observe_access(t, uop, *address++, times.start);
        }
    }
    return times.ready;
}

/*
 * Unless @closely, it keeps only what a sample can hold, and counts no more
 * than a quick block would.
 */
ALWAYS_INLINE bool observe_step(Timing *t, const Block *block,
                                const BlockInsn *insn, uint64_t block_pc,
                                const uint64_t *addresses, Signal kind,
                                uint64_t next_pc, bool closely)
{
    void (*fetch)(Timing *, uint64_t) =
        closely ? observe_fetch : frontend_fetch;
    uint64_t pc = block_pc + insn->offset, next = pc + insn->length, ready;
    const Uop *uops = &block_uops(block)[insn->first_uop];
    unsigned slots = insn->slots;
    bool missed;
    Uop fused;

    if (t->leads && insn->flags & INSN_FOLLOWS) {
        fused = *uops;
        uop_fuse(&fused);
        uops = &fused;
        slots = 0;
    }
    t->pipeline.heavy += slots > 1 ? slots : 0;
    if (insn->offset == 0) {
        fetch(t, pc);
    }
    if (block_insn_enters_line(block, insn)) {
        fetch(t, (next - 1) & -LINE_BYTES);
    }
    ready = observe_uops(t, insn, uops, &addresses[insn->first_access],
                         closely ? observe_frontend(t, slots, next - 1)
                                 : GAUGE_FROM_CACHE,
                         closely);
    if (closely) {
        t->counts[SIGNAL_FUSED_BRANCHES] +=
            insn->flags & INSN_FOLLOWS && !slots;
        timeline_pulse(&t->timeline, GAUGE_RETIRED_INSNS,
                       t->pipeline.clock - 1);
        observe_retirement(t, block, insn, addresses);
    }
    if (kind > SIGNAL_COND_NOT_TAKEN) {
        t->observer.fetched_line = 0;
    }
    missed = kind != SIGNAL_NOT_BRANCH &&
             execute_branch(t, kind, pc, next, next_pc, ready);
    timing_set_leads(t, insn->flags & INSN_LEADS);
    return missed;
}

bool observe_insn(Timing *t, const Block *block, const BlockInsn *insn,
                  uint64_t block_pc, const uint64_t *addresses, Signal kind,
                  uint64_t next_pc)
{
    if (t->observed_decoding || insn->flags & INSN_REPEATS) {
        return observe_step(t, block, insn, block_pc, addresses, kind, next_pc,
                            true);
    }
    return observe_step(t, block, insn, block_pc, addresses, kind, next_pc,
                        false);
}

bool observe_repeat(Timing *t, AccessKind kind, uint64_t address)
{
    ObservedAccess *access = &t->observer.repeated[kind];
    Uop uop;

    if (!observe_next_line(access, address)) {
        return false;
    }
    uop = uop_of_string(kind, &t->core);
    observe_uop(t, &uop, &address, GAUGE_FROM_MICROCODE);
    t->counts[SIGNAL_MICROCODE_SLOTS] += t->core.width;
    t->counts[SIGNAL_REPEATED_LINES]++;
    t->pipeline.heavy += t->core.width;
    access->cost = t->memory.last;
    return true;
}
