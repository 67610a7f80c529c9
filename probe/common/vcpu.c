/*
 * Joins cpu-model/ to a TCG vCPU: when the PMU is updated, and how the vCPU is
 * stopped right after the instruction that overflowed a counter.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "exec/exec-all.h"

#include "probe/common/vcpu.h"

void retire_vcpu_replan(RetireVcpu *vcpu)
{
    vcpu->retire.careful = false;
    vcpu->ops->publish_tiers(vcpu);
}

static bool overflowed(RetireVcpu *vcpu)
{
    return budget_is_spent(&vcpu->retire) && vcpu->ops->update(vcpu);
}

static void serve(RetireVcpu *vcpu)
{
    vcpu->cpu->neg.can_do_io = true;
    vcpu->ops->serve(vcpu);
    retire_vcpu_replan(vcpu);
}

static bool leave_and_serve(RetireVcpu *vcpu)
{
    retire_leave(&vcpu->retire);
    if (!overflowed(vcpu)) {
        return false;
    }
    serve(vcpu);
    return true;
}

void retire_vcpu_unwind(RetireVcpu *vcpu, uint64_t pc, uint64_t word)
{
    if (word >> RETIRE_UNWIND_SHIFT) {
        vcpu->retire.block = (void *)(uintptr_t)(word >> RETIRE_UNWIND_SHIFT);
    }
    retire_reach(&vcpu->retire, pc);
    retire_leave(&vcpu->retire);
}

void retire_vcpu_stop(RetireVcpu *vcpu, uint64_t pc)
{
    retire_reach(&vcpu->retire, pc);
    leave_and_serve(vcpu);
}

void retire_vcpu_complete(RetireVcpu *vcpu, Signal kind, uint64_t next_pc)
{
    retire_vcpu_exit(vcpu, kind, next_pc);
}

/* A quick block found the budget too small, and will not start. */
void retire_vcpu_refuel(RetireVcpu *vcpu, int64_t insns, int64_t slots)
{
    Retire *r = &vcpu->retire;

    if (vcpu->ops->update(vcpu)) {
        serve(vcpu);
    } else if (r->fuel < insns || r->timing.slots_left < slots) {
        r->careful = true;
        vcpu->ops->publish_tiers(vcpu);
    }
}

/* A careful block is about to start an instruction other than its first. */
void retire_vcpu_between(RetireVcpu *vcpu)
{
    Retire *r = &vcpu->retire;

    retire_insn(r, SIGNAL_NOT_BRANCH,
                r->pc + r->block->insns[r->next_insn + 1].offset);
    if (overflowed(vcpu)) {
        cpu_restore_state(vcpu->cpu, GETPC());
        serve(vcpu);
        cpu_loop_exit_noexc(vcpu->cpu);
    }
}

/* A careful block ends. Returns whether it must go back to the main loop. */
uint64_t retire_vcpu_exit(RetireVcpu *vcpu, uint64_t kind, uint64_t next_pc)
{
    if (vcpu->retire.block && kind != RETIRE_AGAIN) {
        retire_insn(&vcpu->retire, kind, next_pc);
    }
    return leave_and_serve(vcpu);
}
