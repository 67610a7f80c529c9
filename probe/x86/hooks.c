/*
 * The probe's side of the hooks that follow an x86 CPU's execution.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"

#include "probe/common/vcpu.h"
#include "probe/x86/hooks.h"
#include "probe/x86/registers.h"

void probe_target_publish(ProbeCpu *vcpu)
{
    CPUX86State *env = cpu_env(vcpu->cpu);

    for (size_t cpl = 0; cpl < ARRAY_SIZE(env->probe_keys); cpl++) {
        env->probe_keys[cpl] =
            (uint64_t)vcpu->keys[cpl ? LEVEL_USER : LEVEL_KERNEL]
            << CS_BASE_PROBE_SHIFT;
    }
}

unsigned probe_target_level(ProbeCpu *vcpu)
{
    return cpu_env(vcpu->cpu)->hflags & HF_CPL_MASK ? LEVEL_USER : LEVEL_KERNEL;
}

void probe_x86_unwound(CPUX86State *env, uint64_t word)
{
    if (env->probe) {
        probe_unwind(env->probe, env->eip, word);
    }
}

void probe_x86_exec_exit(CPUX86State *env)
{
    if (env->probe && env->probe->units.retire.block) {
        probe_stop(env->probe, env->eip);
    }
    if (env->probe && env_cpu(env)->halted) {
        units_halt(&env->probe->units);
    }
}

/* INT n retires only once it has been delivered, so its block stays open. */
static void probe_x86_count_vector(CPUX86State *env, int vector)
{
    enum {
        FIRST_INTERRUPT = 32
    };
    bool interrupts = vector >= FIRST_INTERRUPT || vector == EXCP02_NMI;

    retire_occur(&env->probe->units.retire,
                 env->hflags & HF_CPL_MASK ? LEVEL_USER : LEVEL_KERNEL,
                 interrupts              ? SIGNAL_IRQS
                 : vector == EXCP0E_PAGE ? SIGNAL_DATA_ABORTS
                                         : SIGNAL_OTHER_EXCEPTIONS);
}

void probe_x86_before_interrupt(CPUX86State *env, int vector, bool is_int,
                                uint64_t next_eip)
{
    if (!env->probe) {
        return;
    }
    if (is_int) {
        retire_reach(&env->probe->units.retire, env->eip);
    } else {
        probe_stop(env->probe, env->eip);
        probe_x86_count_vector(env, vector);
    }
    probe_depart(env->probe,
                 (Flow){.kind = is_int ? FLOW_FAR_BRANCH : FLOW_EXCEPTION,
                        .from = env->eip - env->probe->x86_int1_length,
                        .next = is_int ? next_eip : env->eip,
                        .exception = vector,
                        .is_int = is_int});
    env->probe->x86_int1_length = 0;
}

void probe_x86_after_interrupt(CPUX86State *env)
{
    Flow flow;

    if (!env->probe) {
        return;
    }
    flow = probe_arrive(env->probe, env->eip);
    if (flow.kind == FLOW_FAR_BRANCH) {
        probe_finish(env->probe, SIGNAL_FAR_BRANCH, env->eip, &flow);
    } else {
        units_flow(&env->probe->units, &flow);
    }
}
