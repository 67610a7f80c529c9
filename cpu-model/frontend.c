/*
 * What holds up issue. Each delay moves the clock at once, and is charged to
 * the instruction that met it. What was issued earlier runs on meanwhile, so
 * the backend's later waits are that much shorter.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "cpu-model/frontend.h"

#include <string.h>

#include "cpu-model/timing.h"

void frontend_init(Frontend *f, const CoreTiming *core)
{
    cache_create(&f->l1, core->size[TIMING_L1I] / LINE_BYTES);
    if (core->decoded_lines) {
        cache_create(&f->operations, core->decoded_lines);
    }
}

void frontend_destroy(Frontend *f)
{
    cache_destroy(&f->l1);
    cache_destroy(&f->operations);
}

void frontend_reset(Frontend *f)
{
    cache_clear(&f->l1);
    if (f->operations.sets) {
        cache_clear(&f->operations);
    }
    memset(f->known, 0xff, sizeof(f->known));
    f->decoding = f->decoding_on = 0;
}

static void frontend_forget(Frontend *f, uint64_t line)
{
    uint64_t *known = &f->known[line % KNOWN_CODE_LINES];

    *known |= -(uint64_t)(*known == line);
}

/* The instruction cache has lost @line, and includes the other. */
static void frontend_lose(Frontend *f, uint64_t line)
{
    frontend_forget(f, line);
    if (f->operations.sets && line != CACHE_VACANT) {
        cache_evict(&f->operations, line);
    }
}

void frontend_drop(Frontend *f, uint64_t line)
{
    frontend_lose(f, cache_evict(&f->l1, line));
}

static void frontend_delay(Timing *t, Signal share, uint64_t slots)
{
    t->counts[share] += slots;
    pipeline_delay(&t->pipeline, slots);
}

/* While the window is full, a wait for code costs nothing. Returns the cost. */
static uint32_t frontend_stall(Timing *t, Signal cause, uint32_t cycles)
{
    Pipeline *p = &t->pipeline;
    uint64_t end = p->issue + ticks(cycles);

    p->issue = later(p->issue, p->window[p->oldest]);
    cycles = (later(end, p->issue) - p->issue) / TICKS_PER_CYCLE;
    t->counts[cause] += cycles;
    t->frontend.late_cycles += cycles;
    frontend_delay(t, SIGNAL_FRONTEND_SLOTS, cycles * t->core.width);
    return cycles;
}

static void frontend_read_line(Timing *t, uint64_t address, uint64_t line)
{
    Frontend *f = &t->frontend;
    AccessCost cost = memory_fetch(t, address, line, t->pipeline.issue);

    frontend_lose(f, cache_add(&f->l1, line, 0));
    f->late_causes |= LATE(L1) | (cost.source == SOURCE_L2 ? 0 : LATE(L2));
    t->counts[cost.source == SOURCE_L2       ? SIGNAL_CODE_L2_STALLS
              : cost.source == SOURCE_MEMORY ? SIGNAL_CODE_MEMORY_STALLS
                                             : SIGNAL_CODE_LLC_STALLS] +=
        frontend_stall(t, SIGNAL_CODE_CACHE_STALLS,
                       cost.latency - t->core.latency[SOURCE_L1]);
}

/* Decoding goes on from the previous line, or from a branch, or else begins. */
static void frontend_decode_line(Timing *t, uint64_t address)
{
    Frontend *f = &t->frontend;
    Pipeline *p = &t->pipeline;
    uint64_t before = p->clock, issue = later(p->issue, p->window[p->oldest]);

    if (address >> LINE_BITS == f->decoding + 1) {
        if (f->decoded > issue) {
            p->issue = issue;
            frontend_delay(t, SIGNAL_FRONTEND_SLOTS,
                           (uint32_t)(f->decoded - issue) / p->slot);
        }
    } else if (address != f->decoding_on && t->core.decoded_lines) {
        t->counts[SIGNAL_DECODER_SWITCHES]++;
        frontend_stall(t, SIGNAL_SWITCH_STALLS, t->core.decoder_switch);
    }
    f->late_causes |= p->clock > before ? LATE(DECODE) : 0;
    f->decoding = address >> LINE_BITS;
    f->decoding_on = 0;
    f->decoded = p->issue + (uint32_t)ticks(LINE_BYTES - address % LINE_BYTES) /
                                t->core.decode_bytes;
}

void frontend_fetch(Timing *t, uint64_t address)
{
    Frontend *f = &t->frontend;
    Translation translation;
    uint64_t line;

    if (!tlbs_translate(t, ACCESS_FETCH, address, t->pipeline.issue,
                        &translation)) {
        return;
    }
    if (translation.cycles) {
        f->late_causes |= LATE(TLB) | (translation.walked ? LATE(WALK) : 0);
        frontend_stall(t, SIGNAL_CODE_TLB_STALLS, translation.cycles);
    }
    line = translation.physical >> LINE_BITS;
    if (frontend_unknown(f, translation.physical) &&
        !cache_find(f->operations.sets ? &f->operations : &f->l1, line)) {
        if (!f->operations.sets || !cache_find(&f->l1, line)) {
            frontend_read_line(t, address, line);
        }
        if (f->operations.sets) {
            frontend_forget(f, cache_add(&f->operations, line, 0));
        }
        frontend_decode_line(t, address);
    }
    f->known[line % KNOWN_CODE_LINES] = line;
}

void frontend_decode_branch(Timing *t, uint64_t pc)
{
    if (!predictor_knows(&t->predictor, pc)) {
        t->counts[SIGNAL_UNKNOWN_BRANCHES]++;
        t->counts[SIGNAL_UNKNOWN_BRANCH_STALLS] += t->core.unknown_branch;
        t->frontend.late_cycles += t->core.unknown_branch;
        frontend_delay(t, SIGNAL_FRONTEND_SLOTS,
                       t->core.unknown_branch * t->core.width);
    }
}

static void frontend_restart(Timing *t, Signal cause, uint64_t time)
{
    const CoreTiming *core = &t->core;

    t->counts[cause]++;
    t->counts[SIGNAL_RECOVERY_STALLS] += core->recovery;
    t->counts[SIGNAL_RESTEER_STALLS] += core->refetch;
    t->counts[SIGNAL_DROPPED_SLOTS] += core->width;
    t->frontend.late_cycles += core->refetch;
    t->pipeline.issue = later(t->pipeline.issue, time);
    frontend_delay(t, SIGNAL_BAD_SPECULATION_SLOTS,
                   core->recovery * core->width);
    frontend_delay(t, SIGNAL_FRONTEND_SLOTS, core->refetch * core->width);
}

void frontend_mispredict(Timing *t, Signal kind, uint64_t resolved)
{
    pipeline_take_wrong_path(t, resolved);
    frontend_restart(t, predictor_miss_signal(kind), resolved);
}

void frontend_clear(Timing *t)
{
    frontend_restart(t, SIGNAL_CODE_CLEARS, t->pipeline.clock);
}
