/*
 * Processor Trace has three clocks. TSC gives the time-stamp counter whole. MTC
 * gives eight bits of the crystal clock's count (CTC), and TMA ties that count
 * to the TSC before it. CYC gives the core's cycles since the last CYC, and CBR
 * their rate.
 *
 * The TSC and the crystal follow the host, against which the guest is slow, so
 * an MTC for each period would drown the trace. Only the last MTC before
 * another packet is sent, with as few of the earlier ones as let a decoder
 * count the wraps.
 *
 * Cycles are modelled, and have no fixed rate against the TSC. A decoder turns
 * them into time, which must never pass the TSC. So with CYC on, CBR has the
 * highest ratio that there is, and cycles that would outrun even that wait for
 * a later CYC.
 *
 * Intel's Software Developer's Manual, volume 3C: "Tracking Time", and
 * "Cycle-Accurate Mode".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/pt/time.h"

#include <glib.h>

#include "hw-pmu/intel/cpuid.h"

/* With the longest period, TMA lacks the top one of an MTC's bits. */
#define MAX_MTC_STEP 127

/* A TSC and a TMA are as long as so many MTCs. */
#define MAX_MTCS 7

#define MAX_CBR UINT8_MAX

void pt_time_start(IntelPmu *pmu)
{
    pmu->pt.time.cycles = timing_cycles(&pmu->units->retire.timing);
    pmu->pt.time.cycles_at = pmu->host->read_clock(pmu).tsc;
}

static void pt_put_tsc_and_tma(IntelPmu *pmu, const IntelClock *now)
{
    uint64_t ctl = pmu->regs.pt.ctl;
    PtState *pt = &pmu->pt;

    pt->time.ctc = intel_crystal_ticks(now->hz, now->tsc);
    if (ctl & RTIT_CTL_TSC_EN) {
        pt_put_tsc(&pt->packets, now->tsc);
    }
    if (ctl & RTIT_CTL_TSC_EN && ctl & RTIT_CTL_MTC_EN) {
        pt_put_tma(&pt->packets, pt->time.ctc,
                   intel_crystal_phase(now->hz, now->tsc));
    }
}

void pt_time_sync(IntelPmu *pmu)
{
    IntelClock now = pmu->host->read_clock(pmu);

    pt_put_tsc_and_tma(pmu, &now);
    pt_put_cbr(&pmu->pt.packets, pmu->regs.pt.ctl & RTIT_CTL_CYC_EN
                                     ? MAX_CBR
                                     : intel_bus_ratio(now.hz));
    pmu->pt.time_at = pt_position(&pmu->pt);
}

/* The fewest cycles that a CYC gives. */
static uint64_t pt_cyc_threshold(const IntelPmu *pmu)
{
    return REG_BIT(MAX(REG_GET(pmu->regs.pt.ctl, RTIT_CTL_CYC_THRESH), 1) - 1);
}

static uint64_t pt_take_cycles(IntelPmu *pmu, const IntelClock *now)
{
    PtTime *time = &pmu->pt.time;
    uint64_t due = timing_cycles(&pmu->units->retire.timing) - time->cycles;
    uint64_t cycles = MIN(due, (now->tsc - time->cycles_at) * MAX_CBR /
                                   intel_bus_ratio(now->hz));

    if (!(pmu->regs.pt.ctl & RTIT_CTL_CYC_EN) ||
        cycles < pt_cyc_threshold(pmu)) {
        return 0;
    }
    time->cycles += cycles;
    time->cycles_at = now->tsc;
    return cycles;
}

static void pt_put_mtcs(IntelPmu *pmu, const IntelClock *now, uint64_t last,
                        uint64_t period)
{
    bool is_long = period - last > MAX_MTCS * MAX_MTC_STEP;

    if (is_long && pmu->regs.pt.ctl & RTIT_CTL_TSC_EN) {
        pt_put_tsc_and_tma(pmu, now);
        return;
    }
    /* With no TSC to tell of them, whole wraps are lost. */
    if (is_long) {
        last = period - 1 - (uint8_t)(period - 1 - last);
    }
    while (last != period) {
        last += MIN(period - last, MAX_MTC_STEP);
        pt_put_mtc(&pmu->pt.packets, last);
    }
}

/*
 * A decoder gives a CYC's time to the packet right after it. So the MTCs and
 * the packet that follows them each get one, if there are cycles enough.
 */
void pt_time_advance(IntelPmu *pmu)
{
    PtState *pt = &pmu->pt;
    unsigned shift = REG_GET(pmu->regs.pt.ctl, RTIT_CTL_MTC_FREQ);
    IntelClock now = pmu->host->read_clock(pmu);
    uint64_t ctc = intel_crystal_ticks(now.hz, now.tsc);
    uint64_t cycles = pt_take_cycles(pmu, &now), least = pt_cyc_threshold(pmu);

    if (pmu->regs.pt.ctl & RTIT_CTL_MTC_EN &&
        ctc >> shift != pt->time.ctc >> shift) {
        if (cycles >= 2 * least) {
            pt_put_cyc(&pt->packets, cycles - least);
            cycles = least;
        }
        pt_put_mtcs(pmu, &now, pt->time.ctc >> shift, ctc >> shift);
        pt->time.ctc = ctc;
    }
    if (cycles) {
        pt_put_cyc(&pt->packets, cycles);
    }
    pt->time_at = pt_position(pt);
}
