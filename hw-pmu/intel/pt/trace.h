/*
 * Processor Trace, as a unit on the flow stream.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_INTEL_PT_TRACE_H
#define HW_PMU_INTEL_PT_TRACE_H

#include "hw-pmu/intel/pmu.h"

/* For IntelPmu.pt_unit. */
extern const UnitOps pt_unit_ops;

static inline bool pt_is_running(const IntelPmu *pmu)
{
    return pmu->regs.pt.status & RTIT_STATUS_TRIGGER_EN;
}

/* The running WRMSR has set TraceEn, or is about to clear it. */
void pt_enable(IntelPmu *pmu);
void pt_disable(IntelPmu *pmu);

/* This leaves the registers to the caller. */
/* PTWRITE at @ip, of a @value of @size bytes. */
void pt_write_value(IntelPmu *pmu, uint64_t value, unsigned size, uint64_t ip,
                    uint64_t next);

void pt_reset(IntelPmu *pmu);

#endif
