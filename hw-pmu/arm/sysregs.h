/*
 * A PMUv3 as part of a QEMU CPU.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_ARM_SYSREGS_H
#define HW_PMU_ARM_SYSREGS_H

#include "cpu.h"

#include "hw-pmu/arm/pmuv3.h"
#include "probe/common/vcpu.h"

typedef struct PmuCpu {
    RetireVcpu vcpu; /* first, since generated code takes it for the whole */
    Pmuv3 pmu;
    bool irq_level;
} PmuCpu;

/* Take the place of the CPU's own, clock-driven PMU. */
void pmu_cpu_attach(PmuCpu *s, ARMCPU *cpu, const TimingGeometry *geometry);

/* The CPU, which has a PmuCpu, is about to complete an ERET. */
void pmu_cpu_exception_return(CPUARMState *env);

#endif
