/*
 * The stream of packets as a whole: its PSB+, its overflows, and its way out.
 * Whoever adds packets calls pt_stream_begin() before and pt_stream_commit()
 * after.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_INTEL_PT_STREAM_H
#define HW_PMU_INTEL_PT_STREAM_H

#include "hw-pmu/intel/pt/time.h"

/* Start the stream, for an enable. Returns false if the output refuses. */
bool pt_stream_start(IntelPmu *pmu);

/* Give the time, if it is due or must be @exact. */
static inline void pt_stream_time(IntelPmu *pmu, bool exact)
{
    uint64_t ctl = pmu->regs.pt.ctl;

    exact |= pt_position(&pmu->pt) - pmu->pt.time_at >= PT_BYTES_PER_READING;
    if (ctl & RTIT_CTL_CYC_EN || (exact && ctl & RTIT_CTL_MTC_EN)) {
        pt_time_advance(pmu);
    }
}

static inline void pt_stream_begin(IntelPmu *pmu, bool exact)
{
    pt_put_tnts(&pmu->pt.packets);
    pt_stream_time(pmu, exact);
}

/* The packets have led the decoder to @ip. */
void pt_stream_commit(IntelPmu *pmu, uint64_t ip);

/* Lose a few flows from @ip on, if an injected overflow is due. */
void pt_stream_overflow(IntelPmu *pmu, uint64_t ip);
void pt_stream_end_overflow(IntelPmu *pmu);

/* Write out the packets, and bring the registers up to date. */
void pt_stream_flush(IntelPmu *pmu);

/* Clear TriggerEn. What has not been written out is lost. */
void pt_stream_end(IntelPmu *pmu);

#endif
