/*
 * Puts the PMUv3 behind a CPU's system registers. QEMU's definitions are kept,
 * with their access checks and traps, and only their accessors are replaced.
 * Its own PMU is then never enabled.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "hw/irq.h"
#include "qemu/bitmap.h"
#include "qemu/log.h"
#include "qemu/main-loop.h"
#include "trace/trace-hw_pmu.h"

#include "hw-pmu/arm/sysregs.h"
#include "internals.h"
#include "cpregs.h"

#include "hw-pmu/arm/events.h"
#include "probe/arm/probe.h"

#define EVENT_CODES 0x10000

/* PMSELR chooses the counter. */
#define SELECTED PMUV3_COUNTERS

typedef struct Target {
    Pmuv3Register reg;
    unsigned counter;
} Target;

static PmuCpu *pmu_of(CPUARMState *env)
{
    return container_of(env->probe.retire, PmuCpu, vcpu);
}

static void report_unmodelled(uint32_t code)
{
    static DECLARE_BITMAP(reported, EVENT_CODES);

    if (!test_bit(code, reported)) {
        set_bit_atomic(code, reported);
        qemu_log_mask(LOG_UNIMP,
                      "pmuv3: event 0x%x is not modelled, and counts 0\n",
                      code);
    }
}

static void report_held(void)
{
    static bool told;

    if (!qatomic_xchg(&told, true)) {
        qemu_log_mask(LOG_UNIMP,
                      "pmuv3: throttling is not modelled, so a period that its "
                      "own interrupt outlasts loses samples; lengthen it, or "
                      "sample only user code\n");
    }
}

void pmu_cpu_exception_return(CPUARMState *env)
{
    pmuv3_exception_return(&pmu_of(env)->pmu);
}

static bool update(RetireVcpu *vcpu)
{
    PmuCpu *s = container_of(vcpu, PmuCpu, vcpu);
    bool overflowed = pmuv3_count(&s->pmu);

    pmuv3_budget(&s->pmu);
    return overflowed;
}

static void serve(RetireVcpu *vcpu)
{
    PmuCpu *s = container_of(vcpu, PmuCpu, vcpu);
    bool level = pmuv3_interrupt_level(&s->pmu);

    if (level != s->irq_level) {
        BQL_LOCK_GUARD();
        trace_pmuv3_interrupt(vcpu->cpu->cpu_index, level);
        s->irq_level = level;
        qemu_set_irq(ARM_CPU(vcpu->cpu)->pmu_interrupt, level);
    }
}

static void publish_tiers(RetireVcpu *vcpu)
{
    probe_publish(cpu_env(vcpu->cpu));
}

/* The AArch32 and AArch64 views of a register share CRn, CRm and op2. */
static bool find_target(const ARMCPRegInfo *ri, Target *target)
{
    static const struct {
        uint8_t crm, opc2;
        Target target;
    } crn9[] = {
        {12, 0, {PMUV3_PMCR}},
        {12, 1, {PMUV3_PMCNTENSET}},
        {12, 2, {PMUV3_PMCNTENCLR}},
        {12, 3, {PMUV3_PMOVSCLR}},
        {12, 4, {PMUV3_PMSWINC}},
        {13, 0, {PMUV3_PMEVCNTR, PMUV3_CYCLE_COUNTER}},
        {13, 1, {PMUV3_PMEVTYPER, SELECTED}},
        {13, 2, {PMUV3_PMEVCNTR, SELECTED}},
        {14, 1, {PMUV3_PMINTENSET}},
        {14, 2, {PMUV3_PMINTENCLR}},
        {14, 3, {PMUV3_PMOVSSET}},
    };

    if (!g_str_has_prefix(ri->name, "PM")) {
        return false;
    }
    if (ri->type & ARM_CP_64BIT) {
        *target = (Target){PMUV3_PMEVCNTR, PMUV3_CYCLE_COUNTER};
        return true;
    }
    if (ri->crn == 14) {
        *target = (Target){ri->crm & 4 ? PMUV3_PMEVTYPER : PMUV3_PMEVCNTR,
                           (ri->crm & 3) << 3 | ri->opc2};
        return true;
    }
    for (size_t i = 0; i < ARRAY_SIZE(crn9) && ri->crn == 9; i++) {
        if (ri->crm == crn9[i].crm && ri->opc2 == crn9[i].opc2) {
            *target = crn9[i].target;
            return true;
        }
    }
    return false;
}

static Target target_of(CPUARMState *env, const ARMCPRegInfo *ri)
{
    Target target = {0};

    find_target(ri, &target);
    if (target.counter == SELECTED) {
        target.counter = env->cp15.c9_pmselr % PMUV3_COUNTERS;
    }
    return target;
}

static uint64_t register_read(CPUARMState *env, const ARMCPRegInfo *ri)
{
    Target target = target_of(env, ri);
    uint64_t value = pmuv3_read(&pmu_of(env)->pmu, arm_current_el(env),
                                target.reg, target.counter);

    trace_pmuv3_read(env_cpu(env)->cpu_index, ri->name, value);
    return value;
}

static void write_target(CPUARMState *env, Target target, uint64_t value)
{
    PmuCpu *s = pmu_of(env);

    /* The writing instruction counts under the old settings. */
    retire_vcpu_complete(&s->vcpu, SIGNAL_NOT_BRANCH, env->pc + 4);
    pmuv3_write(&s->pmu, arm_current_el(env), target.reg, target.counter,
                value);
    serve(&s->vcpu);
    retire_vcpu_replan(&s->vcpu);
}

static void register_write(CPUARMState *env, const ARMCPRegInfo *ri,
                           uint64_t value)
{
    Target target = target_of(env, ri);

    trace_pmuv3_write(env_cpu(env)->cpu_index, ri->name, value);
    if (target.reg == PMUV3_PMEVCNTR && ri->state == ARM_CP_STATE_AA32 &&
        !(ri->type & ARM_CP_64BIT)) {
        value = deposit64(register_read(env, ri), 0, 32, value);
    }
    write_target(env, target, value);
}

static void mdcr_el2_write(CPUARMState *env, const ARMCPRegInfo *ri,
                           uint64_t value)
{
    trace_pmuv3_write(env_cpu(env)->cpu_index, ri->name, value);
    raw_write(env, ri, value);
    write_target(env, (Target){PMUV3_MDCR_EL2}, value);
}

/* This is how the PMU learns of a reset of its CPU. */
static void pmcr_reset(CPUARMState *env, const ARMCPRegInfo *ri)
{
    PmuCpu *s = pmu_of(env);

    retire_leave(&s->vcpu.retire);
    timing_reset(&s->vcpu.retire.timing);
    pmuv3_reset(&s->pmu);
    serve(&s->vcpu);
    s->vcpu.retire.careful = false;
    env->probe.tb_flags = 0;
}

static void take_over_register(void *key, void *value, void *opaque)
{
    ARMCPRegInfo *ri = value;
    uint64_t events = pmuv3_implemented_events();
    Target target;

    if (g_str_has_prefix(ri->name, "PMCEID")) {
        unsigned word = ri->name[strlen("PMCEID")] - '0';

        ri->resetvalue = word < 2 ? extract64(events, 32 * word, 32) : 0;
    } else if (g_str_equal(ri->name, "MDCR_EL2") && ri->writefn) {
        ri->writefn = mdcr_el2_write;
        ri->raw_writefn = raw_write;
    } else if (find_target(ri, &target)) {
        /* The device migrates the state, and takes the BQL when it must. */
        ri->type = (ri->type | ARM_CP_NO_RAW) & ~ARM_CP_IO;
        ri->readfn = register_read;
        ri->writefn = register_write;
        if (g_str_equal(ri->name, "PMCR_EL0")) {
            ri->resetfn = pmcr_reset;
        }
    }
}

void pmu_cpu_attach(PmuCpu *s, ARMCPU *cpu, const TimingGeometry *geometry)
{
    static const RetireVcpuOps ops = {update, serve, publish_tiers};

    s->vcpu.cpu = CPU(cpu);
    s->vcpu.ops = &ops;
    retire_init(&s->vcpu.retire, geometry);
    s->pmu = (Pmuv3){
        .retire = &s->vcpu.retire,
        .pmcr_id = cpu->isar.reset_pmcr_el0 & ~0x7ff,
        .has_el2 = arm_feature(&cpu->env, ARM_FEATURE_EL2),
        .has_long_counters = cpu_isar_feature(any_pmuv3p5, cpu),
        .unmodelled = report_unmodelled,
        .held = report_held,
    };
    cpu->env.probe.retire = &s->vcpu;
    g_hash_table_foreach(cpu->cp_regs, take_over_register, NULL);

    /* The CPU's list of registers to migrate has shrunk. */
    g_free(cpu->cpreg_indexes);
    g_free(cpu->cpreg_values);
    g_free(cpu->cpreg_vmstate_indexes);
    g_free(cpu->cpreg_vmstate_values);
    init_cpreg_list(cpu);
}
