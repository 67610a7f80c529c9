/*
 * What the probe keeps for one vCPU, and what each target's hooks do with it.
 *
 * The state lies inside QEMU's CPU state, in probe_space, so that generated
 * code reaches it with no pointer. The CPU's `probe` is NULL until it has a
 * unit.
 *
 * A target puts ProbeCpu.keys for the current level into each block's lookup
 * key, and has its translator call translate.h. Wherever a block can be left
 * other than by its end, the target says so here.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef PROBE_COMMON_VCPU_H
#define PROBE_COMMON_VCPU_H

#include "cpu.h"
#include "hw/registerfields.h"

#include "probe/probe.h"

/* All that decides which code the probe adds to a block. */
FIELD(PROBE_KEY, TIER, 0, 4)
FIELD(PROBE_KEY, WATCH, 4, 8)
FIELD(PROBE_KEY, CORE, 12, 4) /* a number for each kind of core; 0 for none */
#define PROBE_KEY_BITS 16

typedef struct ProbeCpu {
    Units units; /* first, so that generated code's offsets are short */
    CPUState *cpu;
    unsigned core;
    uint32_t keys[RETIRE_LEVELS];
    Flow departure; /* between probe_depart() and probe_arrive() */
    struct ProbeX86Registers *x86_registers;
    uint8_t x86_int1_length; /* of the INT1 that is raising its exception */
} ProbeCpu;

/*
 * AMD's Zen guesses that a load follows a store if their offsets from one
 * register agree in the low ten bits, and a wrong guess is very slow. So what
 * generated code writes starts where, modulo that span, neither target has its
 * registers or its TLB.
 */
#define PROBE_ALIAS_SPAN 1024
#define PROBE_QUIET_START 0x148

/* Where in CPUArchState the ProbeCpu is. */
#define PROBE_OFFSET                                            \
    (offsetof(CPUArchState, probe_space) +                      \
     (PROBE_QUIET_START - offsetof(CPUArchState, probe_space) - \
      offsetof(ProbeCpu, units.retire)) %                       \
         PROBE_ALIAS_SPAN)

/* Each target defines these three. */
void probe_target_publish(ProbeCpu *vcpu); /* ProbeCpu.keys has changed */
unsigned probe_target_level(ProbeCpu *vcpu);
bool probe_target_walk(ProbeCpu *vcpu, uint64_t address, bool code,
                       Mapping *mapping);

/* It turns to probe_target_walk() for a page that is not in QEMU's TLB. */
MapFunction probe_map;

/*
 * The running block, if any, is being unwound to the instruction at @pc.
 * @word is the second of that instruction's unwind data, in which the target
 * may use only the bits below PROBE_UNWIND_SHIFT.
 */
void probe_unwind(ProbeCpu *vcpu, uint64_t pc, uint64_t word);
#define PROBE_UNWIND_SHIFT 8

/*
 * The running block, if any, was left for good, and the CPU's state is that
 * before the instruction at @pc. Serves any overflow.
 */
void probe_stop(ProbeCpu *vcpu, uint64_t pc);

/*
 * The instruction that the running block has reached, if any, is complete and
 * ends the block. It is of this @kind. If there is a @flow, the units get it
 * before any overflow is served.
 */
void probe_finish(ProbeCpu *vcpu, Signal kind, uint64_t next_pc,
                  const Flow *flow);

/* The CPU is about to change its state. Only the source of @flow is filled. */
void probe_depart(ProbeCpu *vcpu, Flow flow);

/* The CPU has arrived at @pc. Returns the whole flow, to give to the units. */
Flow probe_arrive(ProbeCpu *vcpu, uint64_t pc);

/* The kind of exit that runs a string operation again, retiring nothing. */
#define PROBE_AGAIN BRANCH_KINDS

/* How a block ends, as one constant in its code. */
FIELD(PROBE_ENDING, SIGNAL, 0, 8)
FIELD(PROBE_ENDING, FLOW, 8, 8) /* FLOW_NONE if no unit watches it */
FIELD(PROBE_ENDING, LEVEL, 16, 8)
FIELD(PROBE_ENDING, MODELLED, 24, 1)
FIELD(PROBE_ENDING, LAST_LENGTH, 32, 16)
FIELD(PROBE_ENDING, SIZE, 48, 16)

/* For generated code only. */
void probe_run_renew(ProbeCpu *vcpu, int64_t insns, int64_t worst_ticks);
void probe_run_between(ProbeCpu *vcpu);
uint64_t probe_run_exit(ProbeCpu *vcpu, uint64_t ending, uint64_t next_pc);
void probe_run_flow(ProbeCpu *vcpu, uint64_t ending, uint64_t next_pc);
void probe_run_indirect(ProbeCpu *vcpu, uint64_t ending, uint64_t next_pc);

#endif
