/*
 * Which code Processor Trace follows: by ring, by CR3 and by address.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_INTEL_PT_FILTER_H
#define HW_PMU_INTEL_PT_FILTER_H

#include "hw-pmu/intel/pmu.h"

static inline bool pt_traces_level(const PtRegisters *regs, unsigned level)
{
    return regs->ctl & (level == LEVEL_KERNEL ? RTIT_CTL_OS : RTIT_CTL_USER);
}

/* PacketEn. */
static inline bool pt_traces_branches(const PtRegisters *regs)
{
    return regs->ctl & RTIT_CTL_BRANCH_EN &&
           (regs->status & RTIT_STATUS_ENABLES) == RTIT_STATUS_ENABLES;
}

/* Set or clear ContextEn. */
void pt_judge_context(PtRegisters *regs, const PtContext *context);

/* Set or clear FilterEn. Returns whether @ip stops the trace. */
bool pt_judge_address(PtRegisters *regs, uint64_t ip);

#endif
