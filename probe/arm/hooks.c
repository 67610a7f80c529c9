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

static bool probe_arm_walk_at(CPUARMState *env, unsigned level,
                              uint64_t address, bool code, Mapping *mapping)
{
    GetPhysAddrResult result = {};
    ARMMMUFaultInfo fault = {};

    if (get_phys_addr(env, address, code ? MMU_INST_FETCH : MMU_DATA_LOAD, MO_8,
                      arm_mmu_idx_el(env, level), &result, &fault)) {
        return false;
    }
    *mapping = (Mapping){result.f.phys_addr, result.f.lg_page_size};
    return true;
}

/*
 * This can set the access flag of a page that is only prefetched, as silicon
 * may. The CPU may have left the level whose block is being accounted for, and
 * a kernel may have used a user's permissions.
 */
bool probe_target_walk(ProbeCpu *vcpu, uint64_t address, bool code,
                       Mapping *mapping)
{
    CPUARMState *env = cpu_env(vcpu->cpu);
    unsigned level = vcpu->units.retire.timing.level;

    return probe_arm_walk_at(env, level, address, code, mapping) ||
           (level > 0 && probe_arm_walk_at(env, 0, address, code, mapping));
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

/* An exception is a trap if it goes higher than the level's own kernel. */
static Signal probe_arm_exception_signal(CPUARMState *env, const Flow *flow)
{
    unsigned kernel = arm_hcr_el2_eff(env) & HCR_TGE ? 2 : 1;
    bool trapped = flow->to_level > MAX(flow->from_level, kernel);
    Signal signal = SIGNAL_OTHER_EXCEPTIONS;

    switch (flow->exception) {
    case EXCP_SWI:
        return SIGNAL_SUPERVISOR_CALLS;
    case EXCP_HVC:
        return SIGNAL_HYPERVISOR_CALLS;
    case EXCP_SMC:
        return SIGNAL_MONITOR_CALLS;
    case EXCP_PREFETCH_ABORT:
        signal = SIGNAL_FETCH_ABORTS;
        break;
    case EXCP_DATA_ABORT:
    case EXCP_VSERR:
        signal = SIGNAL_DATA_ABORTS;
        break;
    case EXCP_IRQ:
    case EXCP_VIRQ:
    case EXCP_NMI:
    case EXCP_VINMI:
        signal = SIGNAL_IRQS;
        break;
    case EXCP_FIQ:
    case EXCP_VFIQ:
    case EXCP_VFNMI:
        signal = SIGNAL_FIQS;
        break;
    }
    return signal +
           (trapped ? SIGNAL_OTHER_TRAPS - SIGNAL_OTHER_EXCEPTIONS : 0);
}

void probe_arm_arrive(CPUARMState *env)
{
    if (env->probe) {
        Flow flow = probe_arrive(env->probe, env->pc);

        flow.to_aarch32 = !is_a64(env);
        if (flow.kind == FLOW_EXCEPTION && flow.from_level < RETIRE_LEVELS) {
            retire_occur(&env->probe->units.retire, flow.from_level,
                         probe_arm_exception_signal(env, &flow));
        }
        units_flow(&env->probe->units, &flow);
    }
}
