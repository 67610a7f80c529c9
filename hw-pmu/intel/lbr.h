/*
 * The last branch records, as a unit on the flow stream.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_INTEL_LBR_H
#define HW_PMU_INTEL_LBR_H

#include "hw-pmu/intel/pmu.h"

/* For IntelPmu.lbr_unit. */
extern const UnitOps lbr_unit_ops;

/* The number of the entry that is @age entries older than the top one. */
static inline unsigned lbr_entry(const IntelPmu *pmu, int age)
{
    return (pmu->regs.lbr_tos - age) & (pmu->core->lbr_entries - 1);
}

#endif
