/*
 * Reference cycles: the TSC's ticks while the CPU is not halted.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_INTEL_REFERENCE_H
#define HW_PMU_INTEL_REFERENCE_H

#include "hw-pmu/intel/pmu.h"

extern const UnitOps reference_unit_ops;

/* Say whether any counter needs them. The caller then replans. */
void reference_start(IntelPmu *pmu, bool needed);

/* Add the ticks since the previous call to the signals. */
void reference_update(IntelPmu *pmu);

#endif
