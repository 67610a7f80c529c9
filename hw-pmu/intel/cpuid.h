/*
 * What CPUID says about an Intel PMU, the modelled caches and the TSC.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_INTEL_CPUID_H
#define HW_PMU_INTEL_CPUID_H

#include "hw-pmu/intel/pmu.h"

typedef struct CpuidSettings {
    bool hypervisor;
    uint64_t tsc_hz;
} CpuidSettings;

uint32_t intel_last_leaf(const IntelCore *core);

/* Amend what the CPU would answer without a PMU. */
void intel_cpuid(const IntelPmu *pmu, const CpuidSettings *settings,
                 uint32_t leaf, uint32_t subleaf, CpuidLeaf *answer);

/* The ticks of the crystal, at the ratio that CPUID gives. */
uint64_t intel_crystal_ticks(uint64_t tsc_hz, uint64_t tsc_ticks);

/* The ticks of the TSC since the last of those. */
unsigned intel_crystal_phase(uint64_t tsc_hz, uint64_t tsc_ticks);

/* The TSC's rate, in multiples of the bus clock's. */
unsigned intel_bus_ratio(uint64_t tsc_hz);

#endif
