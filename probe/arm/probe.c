/*
 * Passes the A64 target's run-time events on to the PMU and the ETM.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "internals.h"
#include "qapi/error.h"
#include "qemu/log.h"
#include "system/qtest.h"
#include "system/tcg.h"

#include "hw-coresight/qemu/etm-device.h"
#include "hw-pmu/arm/sysregs.h"
#include "probe/arm/probe.h"
#include "probe/common/vcpu.h"

#define HELPER_H "probe/arm/helper.h"
#include "exec/helper-proto.h.inc"
#undef HELPER_H

QEMU_BUILD_BUG_ON(R_PROBE_TIER_LENGTH != TIER_BITS);

bool probe_check_cpus(const char *device, Error **errp)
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

static unsigned tier_for(CPUARMState *env)
{
    static bool told;
    const Retire *r = &env->probe.retire->retire;
    unsigned el = arm_current_el(env);
    unsigned tier = el < RETIRE_LEVELS ? r->tiers[el] : 0;

    if (tier && !is_a64(env)) {
        if (!qatomic_xchg(&told, true)) {
            qemu_log_mask(LOG_UNIMP,
                          "pmuv3: 32-bit code is not modelled, and counts 0\n");
        }
        return 0;
    }
    if (env->probe.etm && etm_counts_cycles(env->probe.etm)) {
        tier |= TIER_COUNT | TIER_MODEL;
    }
    return tier && r->careful ? tier | TIER_CAREFUL : tier;
}

void probe_publish(CPUARMState *env)
{
    uint32_t flags = 0;

    if (env->probe.retire) {
        flags = FIELD_DP32(flags, PROBE, TIER, tier_for(env));
    }
    if (env->probe.etm) {
        flags = FIELD_DP32(flags, PROBE, WATCH, env->probe.etm->watch);
    }
    env->probe.tb_flags = flags;
}

uint64_t probe_cycles(CPUARMState *env)
{
    return timing_cycles(&env->probe.retire->retire.timing);
}

void probe_unwind(CPUARMState *env, uint64_t word)
{
    if (env->probe.retire) {
        retire_vcpu_unwind(env->probe.retire, env->pc, word);
    }
}

void probe_stop(CPUState *cs)
{
    CPUARMState *env = cpu_env(cs);

    if (env->probe.retire) {
        retire_vcpu_stop(env->probe.retire, env->pc);
    }
}

static bool is_watched(CPUARMState *env)
{
    return env->probe.tb_flags & R_PROBE_WATCH_MASK;
}

void probe_exception(CPUARMState *env)
{
    if (is_watched(env)) {
        etm_exception(env->probe.etm, etm_device_exception_type(env), env->pc);
    }
}

void probe_exception_return(CPUARMState *env)
{
    if (env->probe.retire) {
        pmu_cpu_exception_return(env);
    }
    if (is_watched(env)) {
        etm_exception_return(env->probe.etm, env->pc);
    }
}

void probe_arrive(CPUARMState *env)
{
    if (env->probe.etm && env->probe.etm->running) {
        EtmCpu view = etm_device_view(env, env->pc);

        etm_arrive(env->probe.etm, &view);
    }
    probe_publish(env);
}

void HELPER(probe_atoms_full)(CPUARMState *env, uint64_t next_pc)
{
    etm_atoms_full(env->probe.etm, next_pc);
}

void HELPER(probe_branch)(CPUARMState *env, uint32_t kind, uint64_t pc,
                          uint64_t next_pc)
{
    etm_branch(env->probe.etm, kind, pc, next_pc);
}

void HELPER(probe_isb)(CPUARMState *env, uint64_t next_pc)
{
    EtmCpu view = etm_device_view(env, next_pc);

    etm_isb(env->probe.etm, &view);
}
