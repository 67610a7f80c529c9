/*
 * RDMSR, WRMSR and RDPMC on the Ice Lake PMU.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_INTEL_MSR_H
#define HW_PMU_INTEL_MSR_H

#include "hw-pmu/intel/pmu.h"

typedef enum MsrResult {
    MSR_DONE,
    MSR_FAULTS,  /* raise #GP */
    MSR_FOREIGN, /* nothing to do with a PMU */
} MsrResult;

MsrResult icelake_read_msr(IcelakePmu *pmu, uint32_t msr, uint64_t *value);

/*
 * A write has two steps, so that the WRMSR can retire in between: the one that
 * stops a counter is counted, and the one that starts it is not.
 */
MsrResult icelake_check_write(IcelakePmu *pmu, uint32_t msr, uint64_t value);
void icelake_write_msr(IcelakePmu *pmu, uint32_t msr, uint64_t value);

/* Returns false if there is no such counter. */
bool icelake_rdpmc(IcelakePmu *pmu, uint32_t selector, uint64_t *value);

/* Whether registers that came from outside hold what the guest could set. */
bool icelake_is_consistent(IcelakePmu *pmu);

/* The manual's name for one of the PMU's registers. The caller frees it. */
char *icelake_msr_name(uint32_t msr);

#endif
