/*
 * RDMSR, WRMSR and RDPMC on an Intel PMU. They behave as ProbeX86Ops says.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_INTEL_MSR_H
#define HW_PMU_INTEL_MSR_H

#include "hw-pmu/intel/pmu.h"

MsrResult intel_read_msr(IntelPmu *pmu, uint32_t msr, uint64_t *value);
MsrResult intel_check_write(IntelPmu *pmu, uint32_t msr, uint64_t value);
void intel_write_msr(IntelPmu *pmu, uint32_t msr, uint64_t value);
MsrResult intel_rdpmc(IntelPmu *pmu, uint32_t selector, uint64_t *value);

/* Whether registers that came from outside hold what the guest could set. */
bool intel_msrs_are_valid(IntelPmu *pmu);

/* The manual's name for one of the core's registers. The caller frees it. */
char *intel_msr_name(const IntelCore *core, uint32_t msr);

#endif
