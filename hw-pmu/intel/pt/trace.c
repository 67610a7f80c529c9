/*
 * Processor Trace (PT) sends only what a decoder cannot read from the code. A
 * conditional branch is one bit of a TNT packet, and so is a return to where
 * its call was. Any other indirect or far branch is a TIP with its target. An
 * interrupt or exception first has a FUP with its source. TIP.PGD and TIP.PGE
 * take the place of those where the CPU leaves and enters traced code.
 *
 * Intel's Software Developer's Manual, volume 3C: "Intel Processor Trace", and
 * in it "Packet Generation Scenarios".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/pt/trace.h"

#include <glib.h>

#include "hw-pmu/intel/pt/filter.h"
#include "hw-pmu/intel/pt/stream.h"
#include "trace-truth/record/pt.h"

static bool pt_is_near(const Flow *flow)
{
    return flow_watch_bit(flow->kind) & WATCH_NEAR;
}

/* As on silicon, INT n is traced like a fault: as if it had not completed. */
static bool pt_is_event(const Flow *flow)
{
    return flow->kind == FLOW_EXCEPTION || flow->is_int;
}

/* Whether a near branch can do more than add to the trace. */
static bool pt_needs_each_branch(const IntelPmu *pmu)
{
    return pmu->regs.pt.ctl & RTIT_CTL_ADDR_CFGS || pmu->overflow_every ||
           pmu->truth;
}

static void pt_outcomes_full(IntelPmu *pmu, uint64_t ip)
{
    pt_put_full_tnts(&pmu->pt.packets);
    pt_stream_time(pmu, false);
    pt_stream_commit(pmu, ip);
}

/* The CYC before a TNT gives the time of its first branch. */
static void pt_add_outcome(IntelPmu *pmu, bool taken, uint64_t ip)
{
    PtPackets *packets = &pmu->pt.packets;
    bool is_timed = pmu->regs.pt.ctl & RTIT_CTL_CYC_EN;

    if (is_timed && !pt_waiting_outcomes(packets)) {
        pt_time_advance(pmu);
    }
    if (atoms_add(&packets->tnt, taken)) {
        pt_outcomes_full(pmu, ip);
    } else if (is_timed) {
        pt_put_full_tnts(packets);
        pt_stream_commit(pmu, ip);
    }
}

/*
 * At a return that is not compressed, perf pops its own stack and libipt does
 * not. Emptying ours there keeps both right.
 */
static void pt_near_branch(IntelPmu *pmu, const Flow *flow)
{
    ReturnStack *returns = &pmu->units->returns;

    switch (flow->kind) {
    case FLOW_COND_TAKEN:
    case FLOW_COND_NOT_TAKEN:
        pt_add_outcome(pmu, flow->kind == FLOW_COND_TAKEN, flow->to);
        return;
    case FLOW_CALL:
        /* A call to the next instruction only reads the program counter. */
        if (flow->to != flow->next) {
            returns_push(returns, flow->next);
        }
        return;
    case FLOW_JUMP:
        return;
    case FLOW_INDIRECT_CALL:
        returns_push(returns, flow->next);
        break;
    case FLOW_RETURN:
        if (!(pmu->regs.pt.ctl & RTIT_CTL_DIS_RETC) &&
            returns_pop(returns, flow->to)) {
            pt_add_outcome(pmu, true, flow->to);
            return;
        }
        returns_clear(returns);
        break;
    default:
        break;
    }
    pt_stream_begin(pmu, false);
    pt_put_ip(&pmu->pt.packets, PT_TIP, flow->to);
    pt_stream_commit(pmu, flow->to);
}

/* The shortcuts have gone on filling the outcomes and the stack. */
static void pt_resume(IntelPmu *pmu)
{
    pmu->pt.packets.tnt.bits = ATOMS_EMPTY;
    returns_clear(&pmu->units->returns);
    pmu->pt.sending = true;
}

static void pt_put_target(IntelPmu *pmu, PtIpPacket packet, uint64_t ip)
{
    pt_put_mode_exec(&pmu->pt.packets, pmu->pt.context.code_bits);
    pt_put_ip(&pmu->pt.packets, packet, ip);
}

static void pt_enter(IntelPmu *pmu, uint64_t ip)
{
    pt_resume(pmu);
    pt_put_target(pmu, PT_TIP_PGE, ip);
}

/* An address in a ring or process that is not traced stays hidden. */
static void pt_leave(IntelPmu *pmu, uint64_t ip)
{
    if (pmu->regs.pt.status & RTIT_STATUS_CONTEXT_EN) {
        pt_put_ip(&pmu->pt.packets, PT_TIP_PGD, ip);
    } else {
        pt_put_pgd_without_ip(&pmu->pt.packets);
    }
    pmu->pt.sending = false;
}

/* No MODE.Exec can go with the FUP, so a new mode needs a TIP.PGE. */
static void pt_recover(IntelPmu *pmu, uint64_t ip)
{
    PtState *pt = &pmu->pt;

    pt_stream_end_overflow(pmu);
    pt_stream_time(pmu, true);
    if (!pt_traces_branches(&pmu->regs.pt)) {
        return;
    }
    if (pt->packets.code_bits == pt->context.code_bits) {
        pt_resume(pmu);
        pt_put_ip(&pt->packets, PT_FUP, ip);
    } else {
        pt_enter(pmu, ip);
    }
}

/* Write out all that there is, and clear TriggerEn. */
static void pt_finish(IntelPmu *pmu)
{
    pt_stream_flush(pmu);
    pt_stream_end(pmu);
}

static void pt_commit(IntelPmu *pmu, uint64_t ip, bool stops)
{
    if (stops) {
        pt_put_bare(&pmu->pt.packets, PT_TRACE_STOP);
        pmu->regs.pt.status |= RTIT_STATUS_STOPPED;
        pt_finish(pmu);
    } else {
        pt_stream_commit(pmu, ip);
    }
}

/* Any flow but a near branch from traced code to traced code. */
static void pt_transfer(IntelPmu *pmu, const Flow *flow, bool has_new_cr3)
{
    const PtRegisters *regs = &pmu->regs.pt;
    PtState *pt = &pmu->pt;
    bool in_context = regs->status & RTIT_STATUS_CONTEXT_EN;

    if (pt->sending) {
        pt_put_tnts(&pt->packets);
    }
    if (pt->sending || pt_traces_branches(regs) ||
        (in_context && !pt_is_near(flow))) {
        pt_stream_time(pmu, true);
    }
    if (pt->sending && pt_is_event(flow)) {
        pt_put_ip(&pt->packets, PT_FUP, flow->from);
    }
    if (has_new_cr3 && in_context && regs->ctl & RTIT_CTL_OS) {
        pt_put_pip(&pt->packets, pt->context.cr3);
    }
    if (pt->sending != pt_traces_branches(regs)) {
        (pt->sending ? pt_leave : pt_enter)(pmu, flow->to);
    } else if (pt->sending && flow->kind != FLOW_BARRIER) {
        pt_put_target(pmu, PT_TIP, flow->to);
    }
    /* It may be a far call or return, which perf puts on its stack too. */
    if (flow->kind == FLOW_FAR_BRANCH && flow->from_level == flow->to_level) {
        returns_clear(&pmu->units->returns);
    }
}

/* The code up to @end has run, and then came @event unless that is negative. */
static void pt_tell_truth(IntelPmu *pmu, uint64_t end, int event)
{
    const PtState *pt = &pmu->pt;
    PtTruthContext context = {pt->context.cr3, pt->context.code_bits};

    if (pmu->truth && pmu->regs.pt.ctl & RTIT_CTL_BRANCH_EN &&
        pmu->regs.pt.status & RTIT_STATUS_CONTEXT_EN) {
        pt_truth_run(pmu->truth, &context, pt->run_start, end, pt->sending);
        if (event >= 0) {
            pt_truth_event(pmu->truth, event, end, pt->sending);
        }
    }
}

static void pt_follow(IntelPmu *pmu, const Flow *flow)
{
    PtRegisters *regs = &pmu->regs.pt;
    PtState *pt = &pmu->pt;
    uint64_t old_cr3 = pt->context.cr3;
    bool is_barrier = flow->kind == FLOW_BARRIER, stops = false;

    if (!pt_is_near(flow)) {
        pt->context = pmu->host->context(pmu);
        pt_judge_context(regs, &pt->context);
    }
    if (flow->kind != FLOW_COND_NOT_TAKEN && !is_barrier) {
        stops = pt_judge_address(regs, flow->to);
    }
    if (pt->flows_lost) {
        if (--pt->flows_lost == 0 || stops) {
            pt_recover(pmu, flow->to);
            pt_commit(pmu, flow->to, stops);
        }
    } else if (pt_is_near(flow) && pt->sending && pt_traces_branches(regs)) {
        pt_near_branch(pmu, flow);
    } else {
        pt_transfer(pmu, flow, is_barrier || pt->context.cr3 != old_cr3);
        pt_commit(pmu, flow->to, stops);
    }
}

/* An overflow starts after a flow that a decoder can tell from the packets. */
static void pt_follow_closely(IntelPmu *pmu, const Flow *flow)
{
    bool is_event = pt_is_event(flow);

    pt_tell_truth(pmu, is_event ? flow->from : flow->next,
                  is_event ? flow->exception : -1);
    pmu->pt.run_start = flow->to;
    pt_follow(pmu, flow);
    if (pmu->overflow_every && flow->kind != FLOW_JUMP &&
        flow->kind != FLOW_CALL && flow->kind != FLOW_BARRIER) {
        pt_stream_overflow(pmu, flow->to);
    }
}

static void pt_flow(Unit *unit, const Flow *flow)
{
    IntelPmu *pmu = INTEL_PMU_OF(unit, pt_unit);

    if (!pt_is_running(pmu)) {
        return;
    }
    if (pt_needs_each_branch(pmu)) {
        pt_follow_closely(pmu, flow);
    } else if (!pt_is_near(flow)) {
        pt_follow(pmu, flow);
    } else if (pmu->pt.sending) {
        pt_near_branch(pmu, flow);
    }
}

static void pt_atoms(Unit *unit, uint64_t next_pc)
{
    IntelPmu *pmu = INTEL_PMU_OF(unit, pt_unit);

    if (pmu->pt.sending) {
        pt_outcomes_full(pmu, next_pc);
    } else {
        pmu->pt.packets.tnt.bits = ATOMS_EMPTY;
    }
}

static unsigned pt_near_watch(const IntelPmu *pmu)
{
    uint64_t ctl = pmu->regs.pt.ctl;

    if (!(ctl & (RTIT_CTL_BRANCH_EN | RTIT_CTL_ADDR_CFGS))) {
        return 0;
    }
    if (ctl & RTIT_CTL_CYC_EN || pt_needs_each_branch(pmu)) {
        return WATCH_NEAR;
    }
    return WATCH_NEAR |
           (ctl & RTIT_CTL_DIS_RETC ? WATCH_CONDITIONS : WATCH_SHORTCUTS);
}

/* This reads IA32_RTIT_CTL alone, so the needs change only at a WRMSR. */
static bool pt_plan(Unit *unit, Retire *r)
{
    const IntelPmu *pmu = INTEL_PMU_OF(unit, pt_unit);
    const PtRegisters *regs = &pmu->regs.pt;
    bool is_on = regs->ctl & RTIT_CTL_TRACE_EN;

    for (int level = LEVEL_KERNEL; level <= LEVEL_USER; level++) {
        unit->watch[level] = is_on ? WATCH_FAR : 0;
        if (is_on && pt_traces_level(regs, level)) {
            unit->watch[level] |= WATCH_BARRIERS | pt_near_watch(pmu);
            budget_need_model(r, regs->ctl & RTIT_CTL_CYC_EN ? 1 << level : 0);
        }
    }
    return false;
}

const UnitOps pt_unit_ops = {
    .plan = pt_plan,
    .flow = pt_flow,
    .atoms = pt_atoms,
};

void pt_enable(IntelPmu *pmu)
{
    PtRegisters *regs = &pmu->regs.pt;
    uint64_t ip = pmu->host->wrmsr_address(pmu, true);
    bool stops;

    if (regs->status & (RTIT_STATUS_ERROR | RTIT_STATUS_STOPPED)) {
        return;
    }
    regs->status |= RTIT_STATUS_TRIGGER_EN;
    pmu->pt.run_start = ip;
    pmu->pt.context = pmu->host->context(pmu);
    pt_judge_context(regs, &pmu->pt.context);
    stops = pt_judge_address(regs, ip);
    if (!pt_stream_start(pmu)) {
        regs->status &= ~RTIT_STATUS_ENABLES;
        return;
    }
    if (pt_traces_branches(regs)) {
        pt_enter(pmu, ip);
    }
    pt_commit(pmu, ip, stops);
}

void pt_disable(IntelPmu *pmu)
{
    uint64_t ip = pmu->host->wrmsr_address(pmu, false);

    if (!pt_is_running(pmu)) {
        return;
    }
    pt_tell_truth(pmu, ip, PT_TRUTH_DISABLE);
    if (pmu->pt.sending) {
        pt_stream_begin(pmu, true);
        pt_put_ip(&pmu->pt.packets, PT_FUP, ip);
        pt_put_pgd_without_ip(&pmu->pt.packets);
        pmu->pt.sending = false;
    } else if (pmu->pt.flows_lost) {
        pt_stream_end_overflow(pmu);
    }
    pt_finish(pmu);
}

/* The PTW packet needs all that a branch's does, but for BranchEn. */
void pt_write_value(IntelPmu *pmu, uint64_t value, unsigned size, uint64_t ip,
                    uint64_t next)
{
    const PtRegisters *regs = &pmu->regs.pt;
    bool with_ip = regs->ctl & RTIT_CTL_FUP_ON_PTW;

    if (!(regs->ctl & RTIT_CTL_PTW_EN) || pmu->pt.flows_lost ||
        (regs->status & RTIT_STATUS_ENABLES) != RTIT_STATUS_ENABLES) {
        return;
    }
    if (pmu->pt.sending) {
        pt_put_tnts(&pmu->pt.packets);
    }
    pt_stream_time(pmu, true);
    pt_put_ptw(&pmu->pt.packets, value, size, with_ip);
    if (with_ip) {
        pt_put_ip(&pmu->pt.packets, PT_FUP, ip);
    }
    pt_stream_commit(pmu, next);
}

void pt_reset(IntelPmu *pmu)
{
    ReturnStack *returns = &pmu->units->returns;

    pt_stream_end(pmu);
    pmu->pt = (PtState){.packets.tnt.bits = ATOMS_EMPTY};
    for (int i = 0; i < RETURN_STACK_DEPTH; i++) {
        returns->entries[i] = NO_RETURN;
    }
}
