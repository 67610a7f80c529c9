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
    return (pmu->regs.lbr_tos - age) & (pmu->regs.lbr_depth - 1);
}

/* The registers of the architectural LBR. Setting the depth empties it. */
void lbr_set_control(IntelPmu *pmu, uint64_t control);
bool lbr_offers_depth(const IntelCore *core, uint64_t depth);
void lbr_set_depth(IntelPmu *pmu, uint64_t depth);

#endif
