/*
 * The last branch records.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/lbr.h"

#include <glib.h>

#define INFO_MISPREDICTED (UINT64_C(1) << 63)
#define INFO_MAX_CYCLES 0xffff

static const unsigned kind_filters[BRANCH_KINDS] = {
    [SIGNAL_COND_TAKEN] = LBR_NOT_CONDITIONAL,
    [SIGNAL_JUMP] = LBR_NOT_JUMP,
    [SIGNAL_CALL] = LBR_NOT_CALL,
    [SIGNAL_INDIRECT_JUMP] = LBR_NOT_INDIRECT_JUMP,
    [SIGNAL_INDIRECT_CALL] = LBR_NOT_INDIRECT_CALL,
    [SIGNAL_RETURN] = LBR_NOT_RETURN,
    [SIGNAL_FAR_BRANCH] = LBR_NOT_FAR,
};

static bool is_recording(const IcelakeRegisters *regs)
{
    return regs->debugctl & DEBUGCTL_LBR &&
           !(regs->global_status & STATUS_LBR_FROZEN);
}

static void set_top(IcelakeRegisters *regs, uint64_t from, uint64_t to,
                    uint64_t info)
{
    regs->lbr_from[regs->lbr_tos] = from;
    regs->lbr_to[regs->lbr_tos] = to;
    regs->lbr_info[regs->lbr_tos] = info;
}

static void push(IcelakePmu *pmu, const RetiredBranch *branch)
{
    uint64_t now = timing_cycles(&pmu->retire->timing);
    uint64_t info = MIN(now - pmu->lbr_cycles, INFO_MAX_CYCLES);

    pmu->lbr_cycles = now;
    pmu->regs.lbr_tos = (pmu->regs.lbr_tos + 1) % LBR_ENTRIES;
    set_top(&pmu->regs, branch->from, branch->to,
            info | (branch->mispredicted ? INFO_MISPREDICTED : 0));
}

static void pop(IcelakeRegisters *regs)
{
    set_top(regs, 0, 0, 0);
    regs->lbr_tos = (regs->lbr_tos - 1) % LBR_ENTRIES;
}

static void record(void *opaque, const RetiredBranch *branch)
{
    IcelakePmu *pmu = opaque;
    uint64_t select = pmu->regs.lbr_select;
    bool stack = select & LBR_CALL_STACK;

    /* The ring that counts is the destination's. */
    if (select & (kind_filters[branch->kind] | LBR_NOT_KERNEL
                                                   << pmu->host->level(pmu))) {
        return;
    }
    if (stack && branch->kind == SIGNAL_RETURN) {
        pop(&pmu->regs);
    } else if (!(stack && branch->kind == SIGNAL_CALL &&
                 branch->to == branch->next)) {
        /* That call only reads the program counter, and never returns. */
        push(pmu, branch);
    }
}

void lbr_plan(IcelakePmu *pmu)
{
    Retire *r = pmu->retire;

    r->branch_observer = is_recording(&pmu->regs) ? record : NULL;
    r->observer_opaque = pmu;
    if (r->branch_observer) {
        budget_need(r, ~pmu->regs.lbr_select & BOTH_LEVELS, TIER_MODEL);
        /* A far branch into a recorded ring can start in the other. */
        budget_need(r, pmu->regs.lbr_select & LBR_NOT_FAR ? 0 : BOTH_LEVELS,
                    TIER_COUNT);
    }
}

void lbr_interrupt(IcelakePmu *pmu, uint64_t from, uint64_t to)
{
    if (is_recording(&pmu->regs)) {
        record(pmu, &(RetiredBranch){
                        .from = from, .to = to, .kind = SIGNAL_FAR_BRANCH});
    }
}
