/*
 * The probe's side of the hooks that follow an Arm CPU's execution. Code at
 * EL3, and 32-bit code, is never instrumented.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "internals.h"
#include "qapi/error.h"
#include "system/qtest.h"
#include "system/tcg.h"

#include "probe/arm/hooks.h"
#include "probe/arm/opcodes.h"
#include "probe/common/vcpu.h"

QEMU_BUILD_BUG_ON(TBFLAG_PROBE_SHIFT + PROBE_KEY_BITS > 32);

bool probe_arm_check_cpus(const char *device, Error **errp)
{
    if (!first_cpu || !arm_feature(cpu_env(first_cpu), ARM_FEATURE_AARCH64)) {
        error_setg(errp, "%s needs 64-bit CPUs, such as neoverse-n1", device);
        return false;
    }
    if (!tcg_enabled() && !qtest_enabled()) {
        error_setg(errp, "%s needs the tcg accelerator", device);
        return false;
    }
    return true;
}

uint32_t probe_arm_flags(CPUARMState *env)
{
    unsigned el;

    if (!env->probe) {
        return 0;
    }
    el = arm_current_el(env);
    return (is_a64(env) && el < RETIRE_LEVELS
                ? env->probe->keys[el]
                : env->probe->keys[0] & R_PROBE_KEY_CORE_MASK)
           << TBFLAG_PROBE_SHIFT;
}

/* QEMU itself asks for the flags again whenever the level changes. */
void probe_target_publish(ProbeCpu *vcpu)
{
    CPUARMState *env = cpu_env(vcpu->cpu);

    env->hflags.flags = extract32(env->hflags.flags, 0, TBFLAG_PROBE_SHIFT) |
                        probe_arm_flags(env);
}

unsigned probe_target_level(ProbeCpu *vcpu)
{
    return arm_current_el(cpu_env(vcpu->cpu));
}

void probe_arm_unwound(CPUARMState *env, uint64_t word)
{
    if (env->probe) {
        probe_unwind(env->probe, env->pc, word);
    }
}

void probe_arm_stop(CPUState *cs)
{
    CPUARMState *env = cpu_env(cs);

    if (env->probe) {
        probe_stop(env->probe, env->pc);
    }
}

void probe_arm_exception(CPUARMState *env)
{
    if (env->probe) {
        probe_depart(env->probe,
                     (Flow){.kind = FLOW_EXCEPTION,
                            .from = env->pc,
                            .next = env->pc,
                            .exception = env_cpu(env)->exception_index});
    }
}

void probe_arm_exception_return(CPUARMState *env)
{
    if (env->probe) {
        probe_depart(env->probe, (Flow){.kind = FLOW_EXCEPTION_RETURN,
                                        .from = env->pc,
                                        .next = env->pc + A64_INSN_SIZE});
    }
}

void probe_arm_arrive(CPUARMState *env)
{
    if (env->probe) {
        Flow flow = probe_arrive(env->probe, env->pc);

        flow.to_aarch32 = !is_a64(env);
        units_flow(&env->probe->units, &flow);
    }
}
