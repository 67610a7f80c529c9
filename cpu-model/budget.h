/*
 * How counters follow the signals, and stop the vCPU in time.
 *
 * Each counter has a meter, which tells how many events have retired since it
 * was last read. The budget says which instrumentation the vCPU needs, and how
 * far it can run before any counter could overflow. It is a lower bound, so
 * most of the times that it runs out, no counter has overflowed yet.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef CPU_MODEL_BUDGET_H
#define CPU_MODEL_BUDGET_H

#include "cpu-model/retire.h"

typedef struct Meter {
    Signals signals;
    unsigned levels; /* a bit mask; 0 stops the meter */
    uint64_t seen;
} Meter;

/* Follow @signals at @levels from now on. */
void meter_start(Meter *meter, Retire *r, Signals signals, unsigned levels);

/* How many there have been since the start or the previous call. */
uint64_t meter_take(Meter *meter, Retire *r);

/* Start a budget that needs nothing. No quick block may be running. */
void budget_begin(Retire *r);

/* Run the timing model at a bit mask of @levels. */
void budget_need_model(Retire *r, unsigned levels);

/*
 * Instrument for @meter, and be spent once the instruction that brings its
 * @distance'th event has retired, if not before. @distance is at least 1.
 */
void budget_add(Retire *r, const Meter *meter, uint64_t distance);

/*
 * Show @looker the @distance'th modelled instruction from now. If that is in a
 * careful block, be spent there instead. A CPU has one looker at most.
 */
static inline void budget_look(Retire *r, Looker *looker, uint64_t distance)
{
    r->looker = looker;
    r->until_look = distance;
}

/*
 * The budget is complete, and no block made for the last choice will run again:
 * go back to quick blocks, lumped if that will do.
 */
void budget_choose(Retire *r);

/*
 * The instructions have run out. Grant more if the meter that limited them is
 * still short of its event, and no other is near. A rare event with a short
 * period comes here after each instruction, and so spares the units an update.
 */
bool budget_extend(Retire *r);

/* Whether the units must be updated before another instruction runs. */
static inline bool budget_is_spent(Retire *r)
{
    return timing_ticks_left(&r->timing) < 0 || retire_must_look(r) ||
           (r->insns_left < 0 && !budget_extend(r));
}

#endif
