/*
 * The calls that QEMU's x86 target makes to the probe while it runs. Each does
 * nothing, or returns false, on a CPU that has no unit.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef PROBE_X86_HOOKS_H
#define PROBE_X86_HOOKS_H

#include "cpu.h"

/* Amend the answer that CPUID has left in the registers. */
void probe_x86_cpuid(CPUX86State *env, uint32_t leaf, uint32_t subleaf);

/* Each returns whether it ran the whole instruction, or raises #GP. */
bool probe_x86_rdmsr(CPUX86State *env, uintptr_t retaddr);
bool probe_x86_wrmsr(CPUX86State *env, uint64_t value, uintptr_t retaddr);
bool probe_x86_rdpmc(CPUX86State *env, uintptr_t retaddr);

/* PTWRITE of @size bytes, which ends before @next_eip. False means #UD. */
bool probe_x86_ptwrite(CPUX86State *env, uint64_t value, unsigned size,
                       uint64_t next_eip);

/* The running block has been unwound to env->eip, whose unwind word this is. */
void probe_x86_unwound(CPUX86State *env, uint64_t word);

/* The CPU leaves its execution loop, as HLT and PAUSE make it do. */
void probe_x86_exec_exit(CPUX86State *env);

/*
 * Around the delivery of an interrupt or exception, which may itself fault.
 * @is_int says that it is an INT n instruction, which ends before @next_eip.
 */
void probe_x86_before_interrupt(CPUX86State *env, int vector, bool is_int,
                                uint64_t next_eip);
void probe_x86_after_interrupt(CPUX86State *env);

/* The local APIC's performance counter entry was written. */
void probe_x86_lvt_written(CPUX86State *env, uint32_t entry);

#endif
