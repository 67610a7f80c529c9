/*
 * The calls that QEMU's Arm target makes to the probe while it runs. Each does
 * nothing on a CPU that has no unit.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef PROBE_ARM_HOOKS_H
#define PROBE_ARM_HOOKS_H

#include "cpu.h"

/* The probe's key lies in bits of the block's flags that TBFLAG_ANY leaves. */
#define TBFLAG_PROBE_SHIFT 16

/* Those bits, for the CPU's present state. */
uint32_t probe_arm_flags(CPUARMState *env);

/* The running block is being unwound to env->pc, whose unwind word this is. */
void probe_arm_unwound(CPUARMState *env, uint64_t word);

/* The CPU has stopped executing code, for whatever reason, at env->pc. */
void probe_arm_stop(CPUState *cs);

/* The CPU is about to take an exception, or to complete the ERET at env->pc. */
void probe_arm_exception(CPUARMState *env);
void probe_arm_exception_return(CPUARMState *env);

/* Either is complete. */
void probe_arm_arrive(CPUARMState *env);

/* For a device: fail, in its name, unless the CPUs can be instrumented. */
bool probe_arm_check_cpus(const char *device, Error **errp);

#endif
