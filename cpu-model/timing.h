/*
 * The timing model, which docs/timing-model.md describes. It is a function of
 * the instructions and addresses that it is shown, of how those are mapped, and
 * of what other CPUs do to its lines.
 *
 * Its parts each have a header. execute.h takes a block through them, and
 * observer.h one instruction.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef CPU_MODEL_TIMING_H
#define CPU_MODEL_TIMING_H

#include "cpu-model/frontend.h"
#include "cpu-model/observer.h"
#include "cpu-model/pipeline.h"
#include "cpu-model/predictor.h"
#include "cpu-model/timeline.h"

#define TIMING_NO_LEVEL UINT8_MAX

typedef struct InOrder InOrder;

struct Timing {
    Pipeline pipeline;
    /* A block of this level can be executed whole; or TIMING_NO_LEVEL. */
    uint8_t plain_level;
    uint8_t level; /* of the latest instruction */
    bool leads;    /* it has INSN_LEADS */
    /* What counters need of observer.c: */
    bool observed;           /* every instruction */
    bool observed_ports;     /* and which port it takes */
    bool observed_decoding;  /* those that are not decoded already */
    uint64_t observed_until; /* a value of pipeline_useful() */
    uint64_t *counts;        /* those of .level, by Signal */
    InOrder *in_order;       /* if set, it stands in for all from .memory on */
    Timeline timeline;
    Observer observer;
    CoreTiming core;
    Memory memory;
    Tlbs tlbs;
    Frontend frontend;
    Predictor predictor;
};

/* NULL if @store can have this size; else the rule that it breaks. */
const char *timing_check_size(TimingStore store, uint64_t size);

/* @counts are those of level 0. */
void timing_init(Timing *t, const CoreTiming *core, MapFunction *map,
                 uint64_t *counts);
void timing_destroy(Timing *t);

/* Empty the caches and predictors. The clock runs on. */
void timing_reset(Timing *t);

/* What follows is at another @level, which has these @counts. */
void timing_change_level(Timing *t, unsigned level, uint64_t *counts);

/* Whether the model that was asked for has these @signals. */
bool timing_counts(const Timing *t, Signals signals);

/* A counter needs @signals, so do all that it takes to count them. */
void timing_want(Timing *t, Signals signals);

/* Stop what no counter has needed for a while. */
void timing_relax(Timing *t);

/* Bring the counts of @bank up to date. */
void timing_settle(Timing *t, SignalBank bank);

/* The CPU turns to something else, so count the timeline up to the clock. */
static inline void timing_break(Timing *t)
{
    timeline_advance(&t->timeline, t->pipeline.clock);
}

static inline void timing_set_leads(Timing *t, bool leads)
{
    bool decodes = t->observed_decoding && t->frontend.decoding;

    t->leads = leads;
    t->plain_level =
        leads || decodes || t->observed ? TIMING_NO_LEVEL : t->level;
}

/* The cycles that have passed, at any privilege level, while the model ran. */
static inline uint64_t timing_cycles(const Timing *t)
{
    return t->pipeline.clock / TICKS_PER_CYCLE;
}

/* The ticks until the budget's deadline. */
static inline int64_t timing_ticks_left(const Timing *t)
{
    return (int64_t)(t->pipeline.deadline - t->pipeline.clock);
}

#endif
