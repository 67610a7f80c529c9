/*
 * What CPUID says about the Ice Lake PMU and its modelled caches.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_INTEL_CPUID_H
#define HW_PMU_INTEL_CPUID_H

#include "cpu-model/timing.h"

#define ICELAKE_LAST_LEAF 0x16

typedef struct CpuidSettings {
    bool hypervisor;
    uint64_t tsc_hz;
} CpuidSettings;

typedef struct CpuidLeaf {
    uint32_t eax, ebx, ecx, edx;
} CpuidLeaf;

/* Amend what the CPU would answer without a PMU. */
void icelake_cpuid(const Timing *timing, const CpuidSettings *settings,
                   uint32_t leaf, uint32_t subleaf, CpuidLeaf *answer);

#endif
