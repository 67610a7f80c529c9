/*
 * The probe while a vCPU runs: when the units are updated, how the vCPU stops
 * right after the instruction that overflowed a counter, and how the end of a
 * block becomes a Flow.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "exec/exec-all.h"

#include "cpu-model/coast.h"
#include "probe/common/vcpu.h"

static bool probe_is_due(ProbeCpu *vcpu)
{
    return budget_is_spent(&vcpu->units.retire) && units_update(&vcpu->units);
}

static void probe_serve(ProbeCpu *vcpu)
{
    vcpu->cpu->neg.can_do_io = true;
    units_serve(&vcpu->units);
}

static bool probe_leave_block(ProbeCpu *vcpu)
{
    retire_leave(&vcpu->units.retire);
    if (!probe_is_due(vcpu)) {
        return false;
    }
    probe_serve(vcpu);
    return true;
}

void probe_unwind(ProbeCpu *vcpu, uint64_t pc, uint64_t word)
{
    Retire *r = &vcpu->units.retire;

    if (word >> PROBE_UNWIND_SHIFT) {
        retire_cut_short(r, (void *)(uintptr_t)(word >> PROBE_UNWIND_SHIFT));
    }
    /* The block is over, and a looker may read the clock. */
    vcpu->cpu->neg.can_do_io = true;
    retire_reach(r, pc);
    retire_leave(r);
}

void probe_stop(ProbeCpu *vcpu, uint64_t pc)
{
    retire_reach(&vcpu->units.retire, pc);
    probe_leave_block(vcpu);
}

void probe_finish(ProbeCpu *vcpu, Signal kind, uint64_t next_pc,
                  const Flow *flow)
{
    Retire *r = &vcpu->units.retire;

    if (r->block) {
        retire_insn(r, kind, next_pc);
    }
    if (flow) {
        Flow whole = *flow;

        whole.mispredicted = r->block && r->block->modelled && r->mispredicted;
        units_flow(&vcpu->units, &whole);
    }
    probe_leave_block(vcpu);
}

/* The translator has made the block careful, if it is counted at all. */
void probe_retire_write(CPUState *cpu)
{
    ProbeCpu *vcpu = cpu_env(cpu)->probe;
    const Retire *r = &vcpu->units.retire;

    if (r->block) {
        const BlockInsn *insn = &r->block->insns[r->next_insn];

        probe_finish(vcpu, SIGNAL_NOT_BRANCH,
                     r->pc + insn->offset + insn->length, NULL);
    }
}

void probe_depart(ProbeCpu *vcpu, Flow flow)
{
    flow.from_level = probe_target_level(vcpu);
    vcpu->departure = flow;
    units_depart(&vcpu->units, &flow);
}

Flow probe_arrive(ProbeCpu *vcpu, uint64_t pc)
{
    Flow flow = vcpu->departure;

    flow.to = pc;
    flow.to_level = probe_target_level(vcpu);
    return flow;
}

/* A quick block found the budget too small, and will not start. */
void probe_run_renew(ProbeCpu *vcpu, int64_t insns, int64_t worst_ticks)
{
    Retire *r = &vcpu->units.retire;

    if (units_update(&vcpu->units)) {
        probe_serve(vcpu);
    } else if (r->insns_left < insns ||
               timing_ticks_left(&r->timing) < worst_ticks) {
        r->careful = true;
        units_publish(&vcpu->units);
    }
}

/* A careful block is about to start an instruction other than its first. */
void probe_run_between(ProbeCpu *vcpu)
{
    Retire *r = &vcpu->units.retire;

    if (coast_defer(r)) {
        return;
    }
    retire_insn(r, SIGNAL_NOT_BRANCH,
                r->pc + r->block->insns[r->next_insn + 1].offset);
    if (probe_is_due(vcpu)) {
        cpu_restore_state(vcpu->cpu, GETPC());
        probe_serve(vcpu);
        cpu_loop_exit_noexc(vcpu->cpu);
    }
}

/* Field by field: the host would stall on a copy of what it has just stored. */
static inline void probe_fill_flow(ProbeCpu *vcpu, uint64_t ending,
                                   uint64_t next_pc, Flow *flow)
{
    const Retire *r = &vcpu->units.retire;
    unsigned level = FIELD_EX64(ending, PROBE_ENDING, LEVEL);

    flow->kind = FIELD_EX64(ending, PROBE_ENDING, FLOW);
    flow->next = r->pc + FIELD_EX64(ending, PROBE_ENDING, SIZE);
    flow->from = flow->next - FIELD_EX64(ending, PROBE_ENDING, LAST_LENGTH);
    flow->to = next_pc;
    flow->from_level = level;
    flow->to_level =
        flow->kind == FLOW_FAR_BRANCH ? probe_target_level(vcpu) : level;
    flow->exception = 0;
    flow->mispredicted =
        FIELD_EX64(ending, PROBE_ENDING, MODELLED) & r->mispredicted;
    flow->is_int = flow->to_aarch32 = false;
}

/* A careful block ends. Returns whether it must go back to the main loop. */
uint64_t probe_run_exit(ProbeCpu *vcpu, uint64_t ending, uint64_t next_pc)
{
    Retire *r = &vcpu->units.retire;
    Signal kind = FIELD_EX64(ending, PROBE_ENDING, SIGNAL);
    Flow flow;

    if (r->block && coast_defer(r)) {
        coast_finish(r, kind, next_pc);
    } else if (r->block && kind != PROBE_AGAIN) {
        retire_insn(r, kind, next_pc);
    }
    if (FIELD_EX64(ending, PROBE_ENDING, FLOW) != FLOW_NONE) {
        probe_fill_flow(vcpu, ending, next_pc, &flow);
        units_flow(&vcpu->units, &flow);
    }
    return probe_leave_block(vcpu);
}

/* Any other block ends in a way that some unit watches. */
void probe_run_flow(ProbeCpu *vcpu, uint64_t ending, uint64_t next_pc)
{
    Flow flow;
    Unit *unit;

    probe_fill_flow(vcpu, ending, next_pc, &flow);
    unit = vcpu->units.lone_watcher[flow.from_level];
    if (unit && unit->watch[flow.from_level] & flow_watch_bit(flow.kind)) {
        unit->ops->flow(unit, &flow);
    } else {
        units_flow(&vcpu->units, &flow);
    }
}

/* The same, for a near indirect branch or a return. */
void probe_run_indirect(ProbeCpu *vcpu, uint64_t ending, uint64_t next_pc)
{
    unsigned level = FIELD_EX64(ending, PROBE_ENDING, LEVEL);
    Unit *unit = vcpu->units.lone_watcher[level];

    if (unit && unit->watch[level] & WATCH_INDIRECT && unit->ops->indirect) {
        unit->ops->indirect(unit, FIELD_EX64(ending, PROBE_ENDING, FLOW),
                            vcpu->units.retire.pc +
                                FIELD_EX64(ending, PROBE_ENDING, SIZE),
                            next_pc);
    } else {
        probe_run_flow(vcpu, ending, next_pc);
    }
}
