/*
 * Puts the PMUv3 behind a CPU's system registers. QEMU's definitions are kept,
 * with their access checks and traps, and only their accessors are replaced.
 * Its own PMU is then never enabled.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "hw/irq.h"
#include "qemu/main-loop.h"
#include "trace/trace-hw_pmu.h"

#include "hw-pmu/arm/sysregs.h"
#include "internals.h"
#include "cpregs.h"

#include "hw-common/fields.h"
#include "hw-common/note.h"
#include "probe/probe.h"

/* IMP, IDCODE and N, which say what the PMU is. */
#define PMCR_ID_FIELDS REG_FIELD(31, 11)

/*
 * With CRn 14, CRm and op2 hold a counter's number, and one bit of CRm tells
 * its PMEVTYPER from its PMEVCNTR.
 */
#define CRM_IS_PMEVTYPER REG_BIT(2)
#define CRM_COUNTER_GROUP REG_FIELD(1, 0)
#define COUNTERS_PER_GROUP 8

/* PMSELR chooses the counter. */
#define SELECTED PMUV3_COUNTERS

typedef struct Target {
    Pmuv3Register reg;
    unsigned counter;
} Target;

static void pmuv3_update_interrupt(Pmuv3 *pmu)
{
    Pmuv3Cpu *s = container_of(pmu, Pmuv3Cpu, pmu);
    bool level = pmuv3_interrupt_level(pmu);

    if (level != s->irq_level) {
        BQL_LOCK_GUARD();
        trace_pmuv3_interrupt(CPU(s->cpu)->cpu_index, level);
        s->irq_level = level;
        qemu_set_irq(s->cpu->pmu_interrupt, level);
    }
}

static void pmuv3_note_event(Pmuv3 *pmu, uint32_t code)
{
    note_event(pmu->core->device, code, 0);
}

static void pmuv3_note_limit(Pmuv3 *pmu, Pmuv3Limit limit)
{
    static const char *const texts[] = {
        [PMUV3_LIMIT_THROTTLING] =
            "throttling is not modelled, so a period that its own interrupt "
            "outlasts loses samples; lengthen it, or sample only user code",
        [PMUV3_LIMIT_AARCH32] = "32-bit code is not modelled, and counts 0",
    };

    note_limit(pmu->core->device, texts[limit]);
}

/* The AArch32 and AArch64 views of a register share CRn, CRm and op2. */
static bool pmuv3_find_target(const ARMCPRegInfo *ri, Target *target)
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
        *target = (Target){
            ri->crm & CRM_IS_PMEVTYPER ? PMUV3_PMEVTYPER : PMUV3_PMEVCNTR,
            REG_GET(ri->crm, CRM_COUNTER_GROUP) * COUNTERS_PER_GROUP +
                ri->opc2};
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

static Target pmuv3_target_of(CPUARMState *env, const ARMCPRegInfo *ri)
{
    Target target = {0};

    pmuv3_find_target(ri, &target);
    if (target.counter == SELECTED) {
        target.counter = env->cp15.c9_pmselr % PMUV3_COUNTERS;
    }
    return target;
}

static uint64_t pmuv3_register_read(CPUARMState *env, const ARMCPRegInfo *ri)
{
    Target target = pmuv3_target_of(env, ri);
    uint64_t value =
        pmuv3_read(ri->opaque, arm_current_el(env), target.reg, target.counter);

    trace_pmuv3_read(env_cpu(env)->cpu_index, ri->name, value);
    return value;
}

static void pmuv3_write_target(CPUARMState *env, Pmuv3 *pmu, Target target,
                               uint64_t value)
{
    probe_retire_write(env_cpu(env));
    pmuv3_write(pmu, arm_current_el(env), target.reg, target.counter, value);
    pmuv3_update_interrupt(pmu);
}

static void pmuv3_register_write(CPUARMState *env, const ARMCPRegInfo *ri,
                                 uint64_t value)
{
    Target target = pmuv3_target_of(env, ri);

    trace_pmuv3_write(env_cpu(env)->cpu_index, ri->name, value);
    if (target.reg == PMUV3_PMEVCNTR && ri->state == ARM_CP_STATE_AA32 &&
        !(ri->type & ARM_CP_64BIT)) {
        value = deposit64(pmuv3_register_read(env, ri), 0, 32, value);
    }
    pmuv3_write_target(env, ri->opaque, target, value);
}

static void pmuv3_mdcr_el2_write(CPUARMState *env, const ARMCPRegInfo *ri,
                                 uint64_t value)
{
    trace_pmuv3_write(env_cpu(env)->cpu_index, ri->name, value);
    raw_write(env, ri, value);
    pmuv3_write_target(env, ri->opaque, (Target){PMUV3_MDCR_EL2}, value);
}

/* The CPU calls this in the hold phase of its own reset, as in hotplug too. */
static void pmuv3_pmcr_reset(CPUARMState *env, const ARMCPRegInfo *ri)
{
    Pmuv3 *pmu = ri->opaque;

    retire_leave(&pmu->units->retire);
    timing_reset(&pmu->units->retire.timing);
    pmuv3_reset(pmu);
    pmuv3_update_interrupt(pmu);
}

/* Where in the CPU the bits of a PMCEID register lie. */
typedef struct EventBits {
    uint64_t *word;
    int first, count;
} EventBits;

/* AArch64 has the last two in the upper halves of the first two. */
static EventBits pmuv3_pmceid_bits(CPUARMState *env, const ARMCPRegInfo *ri)
{
    int number = g_ascii_digit_value(ri->name[strlen("PMCEID")]);
    ARMCPU *cpu = env_archcpu(env);

    return (EventBits){number % 2 ? &cpu->pmceid1 : &cpu->pmceid0,
                       number / 2 * 32,
                       ri->state == ARM_CP_STATE_AA64 ? 64 : 32};
}

static uint64_t pmuv3_pmceid_read(CPUARMState *env, const ARMCPRegInfo *ri)
{
    EventBits bits = pmuv3_pmceid_bits(env, ri);

    return extract64(*bits.word, bits.first, bits.count);
}

static void pmuv3_pmceid_load(CPUARMState *env, const ARMCPRegInfo *ri,
                              uint64_t value)
{
    EventBits bits = pmuv3_pmceid_bits(env, ri);

    *bits.word = deposit64(*bits.word, bits.first, bits.count, value);
}

static void pmuv3_pmceid_reset(CPUARMState *env, const ARMCPRegInfo *ri)
{
    const Core *core = ((const Pmuv3 *)ri->opaque)->core;
    ARMCPU *cpu = env_archcpu(env);

    cpu->pmceid0 =
        deposit64(pmuv3_pmceid(core, 0), 32, 32, pmuv3_pmceid(core, 2));
    cpu->pmceid1 =
        deposit64(pmuv3_pmceid(core, 1), 32, 32, pmuv3_pmceid(core, 3));
}

static void pmuv3_take_over_register(void *key, void *value, void *opaque)
{
    ARMCPRegInfo *ri = value;
    Pmuv3 *pmu = opaque;
    Target target;

    if (g_str_has_prefix(ri->name, "PMCEID")) {
        /* A constant would refuse a snapshot that has other events. */
        ri->type &= ~ARM_CP_CONST;
        ri->opaque = pmu;
        ri->readfn = pmuv3_pmceid_read;
        ri->raw_writefn = pmuv3_pmceid_load;
        ri->resetfn = pmuv3_pmceid_reset;
    } else if (g_str_equal(ri->name, "MDCR_EL2") && ri->writefn) {
        ri->opaque = pmu;
        ri->writefn = pmuv3_mdcr_el2_write;
        ri->raw_writefn = raw_write;
    } else if (pmuv3_find_target(ri, &target)) {
        /* The device migrates the state, and takes the BQL when it must. */
        ri->type = (ri->type | ARM_CP_NO_RAW) & ~ARM_CP_IO;
        ri->opaque = pmu;
        ri->readfn = pmuv3_register_read;
        ri->writefn = pmuv3_register_write;
        if (g_str_equal(ri->name, "PMCR_EL0")) {
            ri->resetfn = pmuv3_pmcr_reset;
        }
    }
}

Pmuv3Cpu *pmuv3_attach(ARMCPU *cpu, const Core *core)
{
    static const Pmuv3Host host = {
        .update_interrupt = pmuv3_update_interrupt,
        .unmodelled = pmuv3_note_event,
        .limit = pmuv3_note_limit,
    };
    Pmuv3Cpu *s = g_new0(Pmuv3Cpu, 1);

    s->cpu = cpu;
    s->pmu = (Pmuv3){
        .core = core,
        .host = &host,
        .units = probe_units(CPU(cpu)),
        .pmcr_id = cpu->isar.reset_pmcr_el0 & PMCR_ID_FIELDS,
        .has_el2 = arm_feature(&cpu->env, ARM_FEATURE_EL2),
        .has_long_counters = cpu_isar_feature(any_pmuv3p5, cpu),
    };
    pmuv3_init(&s->pmu);
    g_hash_table_foreach(cpu->cp_regs, pmuv3_take_over_register, &s->pmu);

    /* The CPU's list of registers to migrate has shrunk. */
    g_free(cpu->cpreg_indexes);
    g_free(cpu->cpreg_values);
    g_free(cpu->cpreg_vmstate_indexes);
    g_free(cpu->cpreg_vmstate_values);
    init_cpreg_list(cpu);
    return s;
}
