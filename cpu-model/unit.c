/*
 * One budget and one flow stream for all units of a CPU.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "cpu-model/unit.h"

void units_add(Units *units, Unit *unit)
{
    Unit **last = &units->first;

    while (*last) {
        last = &(*last)->next;
    }
    unit->next = NULL;
    *last = unit;
}

bool units_update(Units *units)
{
    bool any = false;

    budget_begin(&units->retire);
    for (Unit *unit = units->first; unit; unit = unit->next) {
        unit->due = unit->ops->plan && unit->ops->plan(unit, &units->retire);
        any |= unit->due;
    }
    return any;
}

void units_replan(Units *units)
{
    units_update(units);
    budget_choose(&units->retire);
    units_publish(units);
}

void units_serve(Units *units)
{
    for (Unit *unit = units->first; unit; unit = unit->next) {
        if (unit->due) {
            unit->ops->serve(unit);
        }
    }
    units_replan(units);
}

unsigned units_choose_watch(Units *units, unsigned level)
{
    unsigned watch = 0, takers = 0, watchers = 0;

    units->lone_watcher[level] = NULL;
    for (Unit *unit = units->first; unit; unit = unit->next) {
        if (unit->watch[level]) {
            units->lone_watcher[level] = watch ? NULL : unit;
        }
        watch |= unit->watch[level];
        watchers += !!(unit->watch[level] & (WATCH_NEAR | WATCH_ATOMS));
        if (unit->watch[level] & (WATCH_ATOMS | WATCH_CONDITIONS)) {
            units->atoms[level] = unit->atoms;
            takers++;
        }
    }
    if (watchers > 1) {
        watch &= ~WATCH_SHORTCUTS;
    }
    /* Generated code fills one word of atoms, or else makes a call for all. */
    if (takers > 1 || (takers && watch & WATCH_DIRECT)) {
        return (watch & ~WATCH_ATOMS) | WATCH_DIRECT;
    }
    return watch;
}

void units_depart(Units *units, const Flow *flow)
{
    timing_break(&units->retire.timing);
    for (Unit *unit = units->first; unit; unit = unit->next) {
        if (unit->ops->depart) {
            unit->ops->depart(unit, flow);
        }
    }
}

void units_halt(Units *units)
{
    for (Unit *unit = units->first; unit; unit = unit->next) {
        if (unit->ops->halt) {
            unit->ops->halt(unit);
        }
    }
}

void units_atoms_full(Units *units, unsigned level, uint64_t next_pc)
{
    for (Unit *unit = units->first; unit; unit = unit->next) {
        if (unit->atoms == units->atoms[level]) {
            unit->ops->atoms(unit, next_pc);
        }
    }
}

void unit_add_atom(Unit *unit, const Flow *flow)
{
    unit->atoms->run_start += flow->to - flow->next;
    if (atoms_add(unit->atoms, flow->kind != FLOW_COND_NOT_TAKEN)) {
        unit->ops->atoms(unit, flow->to);
    }
}
