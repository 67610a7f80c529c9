/*
 * Keeps the Regime of SPE and BRBE up to date. Only EL2 can change it, so it is
 * read when one of their registers is written, and after an exception return.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"

#include "hw-pmu/arm/armv9-cpu.h"
#include "probe/probe.h"

static Regime armv9_regime(const Armv9Cpu *s)
{
    CPUARMState *env = &s->cpu->env;
    bool has_el2 = arm_is_el2_enabled(env);

    return (Regime){
        .has_el2 = has_el2,
        .is_host = has_el2 && env->cp15.hcr_el2 & HCR_TGE,
        .el2_owns = s->spe.host && cpu_buffer_is_el2s(&s->spe_buffer),
    };
}

static bool armv9_regime_is_stale(const Armv9Cpu *s)
{
    Regime now = armv9_regime(s);

    return memcmp(&now, &s->regime, sizeof(now)) != 0;
}

void armv9_follow_regime(Armv9Cpu *s)
{
    if (!armv9_regime_is_stale(s)) {
        return;
    }
    s->regime = armv9_regime(s);
    if (s->spe.host) {
        spe_count(&s->spe);
        cpu_buffer_forget_page(&s->spe_buffer);
        spe_restart(&s->spe);
    }
    if (s->brbe.host) {
        brbe_restart(&s->brbe);
    }
}

static void armv9_follow_later(CPUState *cs, run_on_cpu_data data)
{
    armv9_follow_regime(data.host_ptr);
}

/* The work runs before the instruction that the ERET leads to. */
static void armv9_flow(Unit *unit, const Flow *flow)
{
    Armv9Cpu *s = container_of(unit, Armv9Cpu, regime_watcher);

    if (flow->kind == FLOW_EXCEPTION_RETURN && armv9_regime_is_stale(s)) {
        async_run_on_cpu(CPU(s->cpu), armv9_follow_later,
                         RUN_ON_CPU_HOST_PTR(s));
    }
}

Armv9Cpu *armv9_attach(Pmuv3Cpu *pmu)
{
    static const UnitOps ops = {.flow = armv9_flow};
    Armv9Cpu *s = g_new0(Armv9Cpu, 1);

    s->cpu = pmu->cpu;
    s->pmu = &pmu->pmu;
    s->regime_watcher.ops = &ops;
    probe_add_unit(CPU(s->cpu), &s->regime_watcher);
    return s;
}
