/*
 * The last branch records (LBR) are a ring of MSRs that holds the latest taken
 * branches, interrupts and exceptions. An entry has a source, a destination, a
 * mispredict bit, and the cycles since the entry before. LASTBRANCH_TOS points
 * at the newest.
 *
 * LBR_SELECT keeps out branches by their class, and by the ring in which they
 * end. In call-stack mode a return removes the top entry, so the ring holds the
 * calls that have not returned. A PMI can freeze the LBR, and #DB turns it off.
 *
 * Intel's Software Developer's Manual, volume 3B: "Last Branch, Call Stack,
 * Interrupt, and Exception Recording for Processors based on Skylake
 * Microarchitecture".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/lbr.h"

#include <glib.h>

#define VECTOR_DB 1

static const uint64_t lbr_kind_filters[FLOW_KINDS] = {
    [FLOW_COND_TAKEN] = LBR_SELECT_JCC,
    [FLOW_JUMP] = LBR_SELECT_NEAR_REL_JMP,
    [FLOW_CALL] = LBR_SELECT_NEAR_REL_CALL,
    [FLOW_INDIRECT_JUMP] = LBR_SELECT_NEAR_IND_JMP,
    [FLOW_INDIRECT_CALL] = LBR_SELECT_NEAR_IND_CALL,
    [FLOW_RETURN] = LBR_SELECT_NEAR_RET,
    [FLOW_FAR_BRANCH] = LBR_SELECT_FAR_BRANCH,
    [FLOW_EXCEPTION] = LBR_SELECT_FAR_BRANCH,
};

static const uint64_t lbr_level_filters[] = {
    [LEVEL_KERNEL] = LBR_SELECT_CPL_EQ_0,
    [LEVEL_USER] = LBR_SELECT_CPL_NEQ_0,
};

static bool lbr_is_recording(const IntelRegisters *regs)
{
    return regs->debugctl & DEBUGCTL_LBR &&
           !(regs->global_status & STATUS_LBR_FRZ);
}

static void lbr_set_top(IntelRegisters *regs, uint64_t from, uint64_t to,
                        uint64_t info)
{
    regs->lbr_from[regs->lbr_tos] = from;
    regs->lbr_to[regs->lbr_tos] = to;
    regs->lbr_info[regs->lbr_tos] = info;
}

static void lbr_push(IntelPmu *pmu, const Flow *flow)
{
    uint64_t now = timing_cycles(&pmu->units->retire.timing);
    uint64_t info = MIN(now - pmu->lbr_cycles, LBR_INFO_CYCLE_COUNT);

    pmu->lbr_cycles = now;
    retire_occur(&pmu->units->retire, flow->to_level, SIGNAL_RECORDED_BRANCHES);
    pmu->regs.lbr_tos = lbr_entry(pmu, -1);
    lbr_set_top(&pmu->regs, flow->from, flow->to,
                info | (flow->mispredicted ? LBR_INFO_MISPRED : 0));
}

static void lbr_pop(IntelPmu *pmu)
{
    lbr_set_top(&pmu->regs, 0, 0, 0);
    pmu->regs.lbr_tos = lbr_entry(pmu, 1);
}

static void lbr_record(IntelPmu *pmu, const Flow *flow)
{
    uint64_t select = pmu->regs.lbr_select;
    bool is_stack = select & LBR_SELECT_EN_CALLSTACK;
    /* Such a call only reads the program counter, and never returns. */
    bool calls_next = flow->kind == FLOW_CALL && flow->to == flow->next;

    if (select &
        (lbr_kind_filters[flow->kind] | lbr_level_filters[flow->to_level])) {
        return;
    }
    if (is_stack && flow->kind == FLOW_RETURN) {
        lbr_pop(pmu);
    } else if (!is_stack || !calls_next) {
        lbr_push(pmu, flow);
    }
}

static void lbr_flow(Unit *unit, const Flow *flow)
{
    IntelPmu *pmu = INTEL_PMU_OF(unit, lbr_unit);

    if (flow->kind == FLOW_EXCEPTION && flow->exception == VECTOR_DB) {
        pmu->regs.debugctl &= ~(DEBUGCTL_LBR | DEBUGCTL_BTF);
        units_replan(pmu->units);
    } else if (lbr_is_recording(&pmu->regs)) {
        lbr_record(pmu, flow);
    }
}

static bool lbr_plan(Unit *unit, Retire *r)
{
    const IntelRegisters *regs = &INTEL_PMU_OF(unit, lbr_unit)->regs;
    uint64_t wanted = lbr_is_recording(regs) ? ~regs->lbr_select : 0;

    for (int level = LEVEL_KERNEL; level <= LEVEL_USER; level++) {
        /* A far branch into a recorded ring can start in the other. */
        unit->watch[level] = wanted & LBR_SELECT_FAR_BRANCH ? WATCH_FAR : 0;
        if (wanted & lbr_level_filters[level]) {
            unit->watch[level] |= WATCH_TAKEN | WATCH_INDIRECT;
            /* For the mispredict bit and the cycle count. */
            budget_need(r, 1 << level, TIER_MODEL);
        }
    }
    return false;
}

const UnitOps lbr_unit_ops = {.plan = lbr_plan, .flow = lbr_flow};
