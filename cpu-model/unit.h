/*
 * A unit is anything that watches one CPU: a bank of counters, a branch
 * recorder, a trace unit. Each says what it needs, and the CPU's code is
 * instrumented for the sum of those needs. All units narrow one budget and read
 * one flow stream, so any mix of them is as exact as each is alone.
 *
 * Only the CPU's own thread calls these functions while that CPU runs.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef CPU_MODEL_UNIT_H
#define CPU_MODEL_UNIT_H

#include "cpu-model/budget.h"
#include "cpu-model/flow.h"

typedef struct Unit Unit;
typedef struct Units Units;

/* A unit leaves out those that it has no use for. */
typedef struct UnitOps {
    /*
     * Catch up with what has retired, and add this unit's needs to the new
     * budget with budget_add() and budget_need_model(). The CPU's registers may
     * be stale. Returns whether the unit must be served.
     */
    bool (*plan)(Unit *unit, Retire *r);
    /*
     * Retire.last has just retired, the CPU's registers are true, and I/O is
     * allowed. A new budget follows.
     */
    void (*serve)(Unit *unit);
    /* An event that Unit.watch asks for, an exception, or an ERET. */
    void (*flow)(Unit *unit, const Flow *flow);
    /*
     * A cheaper flow(), with the same effect, for a near indirect branch or a
     * return that no other unit watches.
     */
    void (*indirect)(Unit *unit, FlowKind kind, uint64_t next, uint64_t to);
    /*
     * The CPU is about to take an exception or to complete an ERET, and still
     * has its old state. The destination is not known yet. flow() follows,
     * unless the delivery itself faults.
     */
    void (*depart)(Unit *unit, const Flow *flow);
    /* The CPU has halted, and will go on by taking an interrupt. */
    void (*halt)(Unit *unit);
    /* Unit.atoms is full, and must be emptied. The CPU goes on at @next_pc. */
    void (*atoms)(Unit *unit, uint64_t next_pc);
} UnitOps;

struct Unit {
    const UnitOps *ops;
    /* WATCH bits for each level. After a change, call units_publish(). */
    uint8_t watch[RETIRE_LEVELS];
    Atoms *atoms; /* for WATCH_ATOMS or WATCH_CONDITIONS */

    Unit *next;
    bool due; /* what its plan() last returned */
};

/* The units of one CPU. */
struct Units {
    Unit *first;
    /* If set, this is told whenever the instrumentation may have changed. */
    void (*publish)(Units *units);
    /* Where generated code adds atoms, at each level. */
    Atoms *atoms[RETIRE_LEVELS];
    Unit *lone_watcher[RETIRE_LEVELS]; /* NULL unless just one unit watches */
    ReturnStack returns; /* of the one unit that can ask for WATCH_RETURNS */
    Retire retire;
};

/* The unit's needs take effect at the next units_replan(). */
void units_add(Units *units, Unit *unit);

/*
 * Have every unit catch up, and draw up a new budget. No quick block may be
 * running. Returns whether to call units_serve().
 */
bool units_update(Units *units);

/*
 * A unit has been reprogrammed: update, and choose the instrumentation afresh.
 * If a block is running, it must end by returning to QEMU's main loop.
 */
void units_replan(Units *units);

/* Serve the units that are due, and replan. */
void units_serve(Units *units);

static inline void units_publish(Units *units)
{
    if (units->publish) {
        units->publish(units);
    }
}

/* The WATCH bits for @level. This also sets its atoms and lone watcher. */
unsigned units_choose_watch(Units *units, unsigned level);

void units_depart(Units *units, const Flow *flow);
void units_halt(Units *units);

/* Generated code has filled the word of Units.atoms for @level. */
void units_atoms_full(Units *units, unsigned level, uint64_t next_pc);

/* Do for @unit what generated code does when no other unit shares the atoms. */
void unit_add_atom(Unit *unit, const Flow *flow);

static inline void units_flow(Units *units, const Flow *flow)
{
    unsigned bit = flow_watch_bit(flow->kind);

    for (Unit *unit = units->first; unit; unit = unit->next) {
        unsigned watch = bit ? unit->watch[flow->from_level] : 0;

        if (bit ? watch & bit : unit->ops->flow != NULL) {
            unit->ops->flow(unit, flow);
        } else if (watch & WATCH_ATOMS && bit & WATCH_DIRECT) {
            unit_add_atom(unit, flow);
        }
    }
}

#endif
