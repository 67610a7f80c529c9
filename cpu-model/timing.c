/*
 * The life of the timing model, and how closely it is watched.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "cpu-model/timing.h"

#include <string.h>

#include "cpu-model/execute.h"
#include "cpu-model/in-order/model.h"

#define MAX_ENTRIES (UINT64_C(1) << 22)

/*
 * Linux rotates events that do not fit the counters, and scales their counts by
 * time. That is right only if the CPU is as fast for one as for another, so
 * what one of them needs stays on until so many slots have retired. That takes
 * a second or two, which is several rounds of TopDown's deepest level.
 */
#define LINGER_SLOTS (UINT64_C(1) << 23)

const char *timing_check_size(TimingStore store, uint64_t size)
{
    uint64_t entry = store < TIMING_DTLB ? LINE_BYTES : 1;

    if (size % entry == 0 && size / entry <= MAX_ENTRIES &&
        cache_ways(size / entry)) {
        return NULL;
    }
    return store < TIMING_DTLB
               ? "must be 8 to 15 times a power of two, from 512 bytes to 256M"
               : "must be 8 to 15 times a power of two, from 8 to 4M";
}

void timing_init(Timing *t, const CoreTiming *core, MapFunction *map,
                 uint64_t *counts)
{
    memset(t, 0, sizeof(*t));
    t->core = *core;
    t->counts = t->timeline.counts = counts;
    pipeline_init(&t->pipeline, core);
    if (core->in_order) {
        t->in_order = in_order_new(core);
    } else {
        tlbs_init(&t->tlbs, core, map);
        memory_init(&t->memory, core);
        frontend_init(&t->frontend, core);
    }
    timing_reset(t);
}

void timing_destroy(Timing *t)
{
    if (t->in_order) {
        in_order_free(t->in_order);
        return;
    }
    timeline_stop(&t->timeline);
    tlbs_destroy(&t->tlbs);
    memory_destroy(&t->memory);
    frontend_destroy(&t->frontend);
}

void timing_reset(Timing *t)
{
    if (t->in_order) {
        in_order_reset(t->in_order);
        return;
    }
    tlbs_reset(&t->tlbs);
    memory_reset(&t->memory);
    frontend_reset(&t->frontend);
    memset(&t->predictor, 0, sizeof(t->predictor));
}

/* Nothing of the new level issues before all of the old has retired. */
void timing_change_level(Timing *t, unsigned level, uint64_t *counts)
{
    t->pipeline.issue = t->pipeline.clock;
    pipeline_account(t);
    timing_break(t);
    timeline_settle(&t->timeline);
    t->level = level;
    t->counts = t->timeline.counts = counts;
    timing_set_leads(t, false);
}

bool timing_counts(const Timing *t, Signals signals)
{
    return !signals || !t->in_order || in_order_counts(signals);
}

void timing_want(Timing *t, Signals signals)
{
    SignalBank bank = signals_bank(signals);
    bool gauges = !t->in_order && bank >= BANK_GAUGES;
    bool each = gauges || bank == BANK_FACTS || bank == BANK_OUTCOMES ||
                bank == BANK_PORTS;

    if (!each && bank != BANK_DECODING) {
        return;
    }
    if (gauges) {
        timeline_want(&t->timeline, signals, t->pipeline.clock);
    }
    if (!t->observed) {
        t->frontend.late_cycles = t->frontend.late_causes = 0;
    }
    t->observed |= each;
    t->observed_ports |= bank == BANK_PORTS;
    t->observed_decoding = true;
    t->observed_until = pipeline_useful(&t->pipeline) + LINGER_SLOTS;
    timing_set_leads(t, t->leads);
}

void timing_relax(Timing *t)
{
    if (t->observed_decoding &&
        pipeline_useful(&t->pipeline) > t->observed_until) {
        timeline_stop(&t->timeline);
        t->observed = t->observed_ports = t->observed_decoding = false;
        timing_set_leads(t, t->leads);
    }
}

void timing_settle(Timing *t, SignalBank bank)
{
    if (bank == BANK_TIME || bank == BANK_DECODING) {
        pipeline_account(t);
    } else if (bank >= BANK_GAUGES) {
        timeline_settle(&t->timeline);
    }
}

uint64_t execute_access(Timing *t, const Uop *uop, uint64_t address,
                        uint64_t issue, uint64_t start)
{
    Access access = {address, issue, start, ACCESS_LOAD, uop->last_byte, false};

    if (uop->kind == UOP_PREFETCH) {
        access.kind = ACCESS_PREFETCH;
        access.last_byte = 0;
        access.writes = uop->for_store;
    } else if (uop->kind == UOP_STORE) {
        access.kind = ACCESS_STORE;
        access.writes = true;
    }
    return memory_access(t, &access);
}

void execute_count_ordered(Timing *t, const Uop *uop, uint64_t from,
                           uint64_t until)
{
    uint64_t cycles = (later(from, until) - from) / TICKS_PER_CYCLE;

    if (uop->operation == OP_ATOMIC) {
        execute_await_access(&t->pipeline, from, until);
    }
    t->counts[uop->operation == OP_ATOMIC  ? SIGNAL_LOCK_CYCLES
              : uop->operation == OP_PAUSE ? SIGNAL_PAUSE_CYCLES
                                           : SIGNAL_FENCE_CYCLES] += cycles;
}
