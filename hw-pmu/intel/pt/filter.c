/*
 * ContextEn is set in the chosen rings, while CR3 matches if that is asked for.
 * FilterEn is set inside any of the filter ranges, or everywhere if there is
 * none. An address is judged only where a taken branch or an event lands, so
 * running across a range's limit changes nothing.
 *
 * Intel's Software Developer's Manual, volume 3C: "Trace Filtering".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/pt/filter.h"

static void pt_set_status(PtRegisters *regs, uint64_t bit, bool set)
{
    regs->status = (regs->status & ~bit) | (set ? bit : 0);
}

void pt_judge_context(PtRegisters *regs, const PtContext *context)
{
    bool matches = !(regs->ctl & RTIT_CTL_CR3_FILTER) ||
                   (context->cr3 & RTIT_CR3_MATCH_FIELDS) == regs->cr3_match;

    pt_set_status(regs, RTIT_STATUS_CONTEXT_EN,
                  matches && pt_traces_level(regs, context->level));
}

bool pt_judge_address(PtRegisters *regs, uint64_t ip)
{
    bool filters = false, passes = false, stops = false;

    for (int n = 0; n < PT_RANGES; n++) {
        unsigned use = REG_GET(regs->ctl, RTIT_CTL_ADDR_CFG(n));
        bool inside =
            ip >= regs->limits[2 * n] && ip <= regs->limits[2 * n + 1];

        filters |= use == ADDR_CFG_FILTER_EN;
        passes |= use == ADDR_CFG_FILTER_EN && inside;
        stops |= use == ADDR_CFG_TRACE_STOP && inside;
    }
    pt_set_status(regs, RTIT_STATUS_FILTER_EN, (passes || !filters) && !stops);
    return stops && regs->status & RTIT_STATUS_CONTEXT_EN;
}
