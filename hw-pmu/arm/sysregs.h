/*
 * A PMUv3 as part of a QEMU CPU.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_ARM_SYSREGS_H
#define HW_PMU_ARM_SYSREGS_H

#include "cpu.h"

#include "hw-pmu/arm/pmuv3.h"

typedef struct Pmuv3Cpu {
    Pmuv3 pmu;
    ARMCPU *cpu;
    bool irq_level;
} Pmuv3Cpu;

/* Take the place of the CPU's own, clock-driven PMU. It has its core already.
 */
Pmuv3Cpu *pmuv3_attach(ARMCPU *cpu, const Core *core);

#endif
