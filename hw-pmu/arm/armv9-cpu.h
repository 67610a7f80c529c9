/*
 * SPE and BRBE as parts of a QEMU CPU.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_ARM_ARMV9_CPU_H
#define HW_PMU_ARM_ARMV9_CPU_H

#include "hw-common/arm/cpu-buffer.h"
#include "hw-pmu/arm/brbe.h"
#include "hw-pmu/arm/spe.h"
#include "hw-pmu/arm/sysregs.h"

typedef struct Armv9Cpu {
    ARMCPU *cpu;
    Pmuv3 *pmu;
    Unit regime_watcher;
    Regime regime;

    /* Each is in use if it has a host. */
    Spe spe;
    CpuBuffer spe_buffer;
    Brbe brbe;
    GHashTable *brbe_mistakes;
} Armv9Cpu;

Armv9Cpu *armv9_attach(Pmuv3Cpu *pmu);
void armv9_add_spe(Armv9Cpu *s, uint64_t seed);
void armv9_add_brbe(Armv9Cpu *s, unsigned records);

/* Take on what HCR_EL2 and MDCR_EL2 say now. No quick block may be running. */
void armv9_follow_regime(Armv9Cpu *s);

#endif
