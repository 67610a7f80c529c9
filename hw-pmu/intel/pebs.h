/*
 * Adaptive PEBS: an overflow writes a record into the buffer that the debug
 * store (DS) area describes, and reloads the counter.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_INTEL_PEBS_H
#define HW_PMU_INTEL_PEBS_H

#include "hw-pmu/intel/pmu.h"

/* Whether records of @counter have the memory group. */
bool pebs_needs_addresses(const IntelPmu *pmu, int counter);

/*
 * The counters with these status bits, if any, overflowed at Retire.last.
 * Returns whether a record reached the interrupt threshold.
 */
bool pebs_sample(IntelPmu *pmu, uint64_t counters);

#endif
