/*
 * IA32_RTIT_CTL configures the trace, and its TraceEn starts it. While that is
 * set, no register can be changed but by the write that clears it.
 *
 * Intel's Software Developer's Manual, volume 3C: "Enabling and Configuration
 * MSRs".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/pt/msr.h"

#include "hw-pmu/intel/pt/filter.h"
#include "hw-pmu/intel/pt/stream.h"
#include "hw-pmu/intel/pt/trace.h"

static bool pt_ctl_is_offered(const IntelCore *core, uint64_t ctl)
{
    for (int n = 0; n < PT_RANGES; n++) {
        if (REG_GET(ctl, RTIT_CTL_ADDR_CFG(n)) > ADDR_CFG_TRACE_STOP) {
            return false;
        }
    }
    return core->mtc_freqs >> REG_GET(ctl, RTIT_CTL_MTC_FREQ) &
           core->cyc_threshs >> REG_GET(ctl, RTIT_CTL_CYC_THRESH) &
           core->psb_freqs >> REG_GET(ctl, RTIT_CTL_PSB_FREQ) & 1;
}

IntelMisuse pt_check_write(const IntelPmu *pmu, uint32_t msr, uint64_t value)
{
    uint64_t ctl = pmu->regs.pt.ctl;
    bool is_ctl = msr == IA32_RTIT_CTL;

    if (ctl & RTIT_CTL_TRACE_EN &&
        (!is_ctl || (value & RTIT_CTL_TRACE_EN && value != ctl))) {
        return MISUSE_PT_RUNNING;
    }
    return is_ctl && !pt_ctl_is_offered(pmu->core, value) ? MISUSE_NOT_OFFERED
                                                          : MISUSES;
}

void pt_write_msr(IntelPmu *pmu, uint32_t msr, uint64_t *storage,
                  uint64_t value)
{
    bool toggles =
        msr == IA32_RTIT_CTL && (value ^ *storage) & RTIT_CTL_TRACE_EN;

    if (msr == IA32_RTIT_STATUS) {
        value &= ~RTIT_STATUS_ENABLES;
    } else if (msr == IA32_RTIT_OUTPUT_MASK_PTRS) {
        value |= RTIT_OUTPUT_LOWER_MASK;
    } else if (toggles && !(value & RTIT_CTL_TRACE_EN)) {
        pt_disable(pmu);
    }
    *storage = value;
    if (toggles && value & RTIT_CTL_TRACE_EN) {
        pt_enable(pmu);
    }
}

void pt_update_msrs(IntelPmu *pmu)
{
    if (pt_is_running(pmu)) {
        pt_stream_flush(pmu);
    }
}

bool pt_state_is_valid(const IntelPmu *pmu)
{
    const PtRegisters *regs = &pmu->regs.pt;
    const PtState *pt = &pmu->pt;

    return (int64_t)pt->packets.tnt.bits > 0 && pt->batch <= PT_BATCH &&
           pt->packets.used <= PT_BATCH &&
           pmu->units->returns.top < RETURN_STACK_DEPTH &&
           pt_ctl_is_offered(pmu->core, regs->ctl) &&
           (!pt->sending || pt_traces_branches(regs)) &&
           (!pt_is_running(pmu) || regs->ctl & RTIT_CTL_TRACE_EN);
}
