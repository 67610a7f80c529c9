/*
 * What the A64 target calls while it runs, so that a PMU and an ETM can follow
 * it. Either device may be absent: CPUARMState.probe has a pointer to each.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef PROBE_ARM_PROBE_H
#define PROBE_ARM_PROBE_H

#include "cpu.h"

/* The instrumentation of a block, in bits that TBFLAG_ANY leaves free. */
FIELD(PROBE, TIER, 24, 3)  /* of cpu-model/retire.h */
FIELD(PROBE, WATCH, 27, 2) /* an EtmWatch */

/* Fail, in the name of @device, unless the CPUs can be instrumented. */
bool probe_check_cpus(const char *device, Error **errp);

/* Work out the instrumentation for the CPU's present state. */
void probe_publish(CPUARMState *env);

/* The timing model's clock. The CPU must have a PMU. */
uint64_t probe_cycles(CPUARMState *env);

/* The running block is being unwound to env->pc, whose unwind word this is. */
void probe_unwind(CPUARMState *env, uint64_t word);

/* The CPU has stopped executing code, for whatever reason, at env->pc. */
void probe_stop(CPUState *cs);

/* The CPU is about to take an exception, or to complete the ERET at env->pc. */
void probe_exception(CPUARMState *env);
void probe_exception_return(CPUARMState *env);

/* Either is complete. */
void probe_arrive(CPUARMState *env);

#endif
