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
 * The architectural LBR is the same ring behind other registers. Its entries
 * are numbered from the newest, and also hold the type of the branch.
 * IA32_LBR_CTL stands for LBR_SELECT and the enable bit.
 *
 * Intel's Software Developer's Manual, volume 3B: "Last Branch, Call Stack,
 * Interrupt, and Exception Recording for Processors based on Skylake
 * Microarchitecture", and "Last Branch Records".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/lbr.h"

#include <glib.h>
#include <string.h>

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

static const uint8_t lbr_types[FLOW_KINDS] = {
    [FLOW_COND_TAKEN] = 0,    [FLOW_INDIRECT_JUMP] = 1, [FLOW_JUMP] = 2,
    [FLOW_INDIRECT_CALL] = 3, [FLOW_CALL] = 4,          [FLOW_RETURN] = 5,
    [FLOW_FAR_BRANCH] = 8,    [FLOW_EXCEPTION] = 8,
};

void lbr_set_control(IntelPmu *pmu, uint64_t control)
{
    static const uint64_t filters[][2] = {
        {LBR_CTL_OS, LBR_SELECT_CPL_EQ_0},
        {LBR_CTL_USR, LBR_SELECT_CPL_NEQ_0},
        {LBR_CTL_COND, LBR_SELECT_JCC},
        {LBR_CTL_NEAR_REL_JMP, LBR_SELECT_NEAR_REL_JMP},
        {LBR_CTL_NEAR_IND_JMP, LBR_SELECT_NEAR_IND_JMP},
        {LBR_CTL_NEAR_REL_CALL, LBR_SELECT_NEAR_REL_CALL},
        {LBR_CTL_NEAR_IND_CALL, LBR_SELECT_NEAR_IND_CALL},
        {LBR_CTL_NEAR_RET, LBR_SELECT_NEAR_RET},
        {LBR_CTL_OTHER_BRANCH, LBR_SELECT_FAR_BRANCH},
    };
    uint64_t select =
        control & LBR_CTL_CALL_STACK ? LBR_SELECT_EN_CALLSTACK : 0;

    for (size_t i = 0; i < G_N_ELEMENTS(filters); i++) {
        select |= control & filters[i][0] ? 0 : filters[i][1];
    }
    if (control & ~pmu->regs.lbr_ctl & LBR_CTL_EN) {
        pmu->lbr_cycles = timing_cycles(&pmu->units->retire.timing);
    }
    pmu->regs.lbr_ctl = control;
    pmu->regs.lbr_select = select;
}

bool lbr_offers_depth(const IntelCore *core, uint64_t depth)
{
    return depth >= LBR_DEPTH_STEP && depth <= core->lbr_entries &&
           !(depth & (depth - 1));
}

void lbr_set_depth(IntelPmu *pmu, uint64_t depth)
{
    IntelRegisters *regs = &pmu->regs;

    regs->lbr_depth = depth;
    regs->lbr_tos = 0;
    memset(regs->lbr_from, 0, sizeof(regs->lbr_from));
    memset(regs->lbr_to, 0, sizeof(regs->lbr_to));
    memset(regs->lbr_info, 0, sizeof(regs->lbr_info));
}

static bool lbr_is_recording(const IntelPmu *pmu)
{
    const IntelRegisters *regs = &pmu->regs;

    return (pmu->core->has_architectural_lbr ? regs->lbr_ctl & LBR_CTL_EN
                                             : regs->debugctl & DEBUGCTL_LBR) &&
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
    uint64_t from = flow->from;

    if (pmu->core->has_architectural_lbr) {
        info |= LBR_INFO_CYC_CNT_VALID |
                REG_PUT(LBR_INFO_BR_TYPE, lbr_types[flow->kind]);
        /* It hides an address in a ring that is not recorded. */
        if (pmu->regs.lbr_select & lbr_level_filters[flow->from_level]) {
            from = UINT64_MAX;
        }
    }
    pmu->lbr_cycles = now;
    retire_occur(&pmu->units->retire, flow->to_level, SIGNAL_RECORDED_BRANCHES);
    pmu->regs.lbr_tos = lbr_entry(pmu, -1);
    lbr_set_top(&pmu->regs, from, flow->to,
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
        pmu->regs.lbr_ctl &= ~LBR_CTL_EN;
        units_replan(pmu->units);
    } else if (lbr_is_recording(pmu)) {
        lbr_record(pmu, flow);
    }
}

static bool lbr_plan(Unit *unit, Retire *r)
{
    const IntelPmu *pmu = INTEL_PMU_OF(unit, lbr_unit);
    uint64_t wanted = lbr_is_recording(pmu) ? ~pmu->regs.lbr_select : 0;

    for (int level = LEVEL_KERNEL; level <= LEVEL_USER; level++) {
        /* A far branch into a recorded ring can start in the other. */
        unit->watch[level] = wanted & LBR_SELECT_FAR_BRANCH ? WATCH_FAR : 0;
        if (wanted & lbr_level_filters[level]) {
            unit->watch[level] |= WATCH_TAKEN | WATCH_INDIRECT;
            /* For the mispredict bit and the cycle count. */
            budget_need_model(r, 1 << level);
        }
    }
    return false;
}

const UnitOps lbr_unit_ops = {.plan = lbr_plan, .flow = lbr_flow};
