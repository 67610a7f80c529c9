/*
 * Joins cpu-model/ to a TCG vCPU: the calls that a target makes while it runs.
 *
 * A target keeps a RetireVcpu inside its CPU state, puts
 * retire_tier() for the current level into each block's flags, and has its
 * translator call translate.h. Wherever a block can be left other than by its
 * end (restore_state_to_opc, do_interrupt, cpu_exec_exit) it says so here.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef PROBE_COMMON_VCPU_H
#define PROBE_COMMON_VCPU_H

#include "cpu-model/budget.h"

typedef struct RetireVcpu RetireVcpu;

/* What a PMU does for its vCPU. All of it runs on that vCPU's thread. */
typedef struct RetireVcpuOps {
    /*
     * Advance the counters and draw up a new budget. The CPU's registers may
     * be stale. Returns whether there is an overflow to serve.
     */
    bool (*update)(RetireVcpu *vcpu);
    /*
     * Serve it: Retire.last has just retired, the registers are true, and I/O
     * is allowed. The BQL may or may not be held.
     */
    void (*serve)(RetireVcpu *vcpu);
    /* Copy retire_tier() to the place that block flags are made from. */
    void (*publish_tiers)(RetireVcpu *vcpu);
} RetireVcpuOps;

struct RetireVcpu {
    CPUState *cpu;
    const RetireVcpuOps *ops;
    Retire retire;
};

/*
 * The PMU was reprogrammed and has a new budget. If a block is running, it must
 * end by returning to the main loop.
 */
void retire_vcpu_replan(RetireVcpu *vcpu);

/*
 * The running block, if any, is being unwound to the instruction at @pc.
 * @word is the second of that instruction's unwind data, in which the target
 * may use only the bits below RETIRE_UNWIND_SHIFT.
 */
void retire_vcpu_unwind(RetireVcpu *vcpu, uint64_t pc, uint64_t word);
#define RETIRE_UNWIND_SHIFT 8

/*
 * The running block, if any, was left for good, and the CPU's state is that
 * before the instruction at @pc. Serves any overflow.
 */
void retire_vcpu_stop(RetireVcpu *vcpu, uint64_t pc);

/*
 * The instruction that the running block has reached, if any, is complete and
 * ends the block: a system call that was delivered, say, or a write to a PMU
 * register that is to count under the old settings. The block must be careful,
 * unless it was left by an exception. Serves any overflow.
 */
void retire_vcpu_complete(RetireVcpu *vcpu, Signal kind, uint64_t next_pc);

/* For generated code only. */
void retire_vcpu_refuel(RetireVcpu *vcpu, int64_t insns, int64_t slots);
void retire_vcpu_between(RetireVcpu *vcpu);
uint64_t retire_vcpu_exit(RetireVcpu *vcpu, uint64_t kind, uint64_t next_pc);

/* The kind of exit that runs a string operation again, retiring nothing. */
#define RETIRE_AGAIN BRANCH_KINDS

#endif
