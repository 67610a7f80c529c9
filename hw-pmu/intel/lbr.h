/*
 * The last branch records: a ring of the latest 32 taken branches, or a stack
 * of the calls that have not returned.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_INTEL_LBR_H
#define HW_PMU_INTEL_LBR_H

#include "hw-pmu/intel/pmu.h"

/* Add what the LBR needs to the budget, and observe branches if it is on. */
void lbr_plan(IcelakePmu *pmu);

/* An interrupt or exception at @from has just entered its handler at @to. */
void lbr_interrupt(IcelakePmu *pmu, uint64_t from, uint64_t to);

#endif
