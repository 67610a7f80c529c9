/*
 * The rules of Processor Trace's registers, beyond their reserved bits.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_INTEL_PT_MSR_H
#define HW_PMU_INTEL_PT_MSR_H

#include "hw-pmu/intel/pmu.h"

static inline bool pt_owns_msr(uint32_t msr)
{
    return msr >= IA32_RTIT_OUTPUT_BASE && msr <= IA32_RTIT_ADDR1_B;
}

/* The rule that the write would break, or MISUSES. */
IntelMisuse pt_check_write(const IntelPmu *pmu, uint32_t msr, uint64_t value);

/* The register is at @storage. */
void pt_write_msr(IntelPmu *pmu, uint32_t msr, uint64_t *storage,
                  uint64_t value);

/* Bring the registers up to date, for a read. */
void pt_update_msrs(IntelPmu *pmu);

/* Whether state that came from outside is such as the unit could have had. */
bool pt_state_is_valid(const IntelPmu *pmu);

#endif
