/*
 * The timing packets of Processor Trace.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_INTEL_PT_TIME_H
#define HW_PMU_INTEL_PT_TIME_H

#include "hw-pmu/intel/pmu.h"

/* Within straight trace, the clock is read again after so many bytes. */
#define PT_BYTES_PER_READING 128

/* Cycles count from here. */
void pt_time_start(IntelPmu *pmu);

/* TSC, TMA and CBR, as they follow an enable or a PSB. */
void pt_time_sync(IntelPmu *pmu);

/* The CYC and MTC packets that are due before another packet. */
void pt_time_advance(IntelPmu *pmu);

#endif
