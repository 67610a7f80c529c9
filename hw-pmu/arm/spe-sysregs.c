/*
 * Puts SPE behind a CPU's system registers, and into its snapshots.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "migration/vmstate.h"
#include "trace/trace-hw_pmu.h"

#include "hw-common/arm/feature.h"
#include "internals.h"

#include "hw-pmu/arm/armv9-cpu.h"
#include "probe/probe.h"

#define PMSVER_1_2 3
#define MDCR_E2PB REG_FIELD(13, 12)
#define MDCR_TPMS REG_BIT(14)
#define PMBIDR_P REG_BIT(4) /* a higher level owns the buffer */

/* CRm tells the sampling registers from those of the buffer. */
#define CRM_SAMPLING 9
#define CRM_BUFFER 10

static Armv9Cpu *spe_cpu(Spe *spe)
{
    return container_of(spe, Armv9Cpu, spe);
}

static void spe_describe_cpu(Spe *spe, unsigned level, SpeExtras *extras)
{
    CPUARMState *env = &spe_cpu(spe)->cpu->env;

    extras->next_level = arm_current_el(env);
    extras->context[0] = env->cp15.contextidr_el[1];
    extras->context[1] = env->cp15.contextidr_el[2];
    extras->vector_bytes = 16 * (sve_vqm1_for_el(env, level) + 1);
}

static uint64_t spe_timestamp(Spe *spe, bool is_virtual)
{
    return arm_timestamp(&spe_cpu(spe)->cpu->env, is_virtual);
}

static bool spe_physical(Spe *spe, uint64_t address, uint64_t *physical)
{
    return probe_physical(CPU(spe_cpu(spe)->cpu), address, physical);
}

static SpeRegister spe_register_of(CPUARMState *env, const ARMCPRegInfo *ri)
{
    if (ri->crm == CRM_BUFFER) {
        return ri->opc2 < 2 ? SPE_PMBLIMITR + ri->opc2 : SPE_PMBSR;
    }
    if (ri->opc2 > 0) {
        return SPE_PMSNEVFR + ri->opc2 - 1;
    }
    return arm_names_el2(env, ri) ? SPE_PMSCR_EL2 : SPE_PMSCR_EL1;
}

static uint64_t spe_register_read(CPUARMState *env, const ARMCPRegInfo *ri)
{
    Armv9Cpu *s = ri->opaque;
    uint64_t value = spe_read(&s->spe, spe_register_of(env, ri));

    trace_spe_read(env_cpu(env)->cpu_index, ri->name, value);
    return value;
}

static void spe_register_write(CPUARMState *env, const ARMCPRegInfo *ri,
                               uint64_t value)
{
    Armv9Cpu *s = ri->opaque;

    trace_spe_write(env_cpu(env)->cpu_index, ri->name, value);
    probe_retire_write(env_cpu(env));
    armv9_follow_regime(s);
    cpu_buffer_forget_page(&s->spe_buffer);
    spe_write(&s->spe, spe_register_of(env, ri), value);
}

static uint64_t spe_pmsidr_read(CPUARMState *env, const ARMCPRegInfo *ri)
{
    return spe_pmsidr();
}

static uint64_t spe_pmbidr_read(CPUARMState *env, const ARMCPRegInfo *ri)
{
    const Armv9Cpu *s = ri->opaque;

    return arm_current_el(env) == 1 && cpu_buffer_is_el2s(&s->spe_buffer)
               ? PMBIDR_P
               : 0;
}

static CPAccessResult spe_access(CPUARMState *env, const ARMCPRegInfo *ri,
                                 bool isread)
{
    const Armv9Cpu *s = ri->opaque;
    bool traps = ri->crm == CRM_BUFFER ? cpu_buffer_traps(&s->spe_buffer)
                                       : arm_current_el(env) == 1 &&
                                             arm_mdcr_el2_eff(env) & MDCR_TPMS;

    return arm_lacks_name(env, ri) ? CP_ACCESS_UNDEFINED
           : traps                 ? CP_ACCESS_TRAP_EL2
                                   : CP_ACCESS_OK;
}

static void spe_register_reset(CPUARMState *env, const ARMCPRegInfo *ri)
{
    spe_reset(&((Armv9Cpu *)ri->opaque)->spe);
}

#define NAMED(name, op1, crm, op2) \
    ARM_DEVICE_REGISTER(name, 3, op1, 9, crm, op2), .type = ARM_CP_NO_RAW
#define STORED(name, op1, crm, op2)                                \
    NAMED(name, op1, crm, op2),                                    \
        .access = (op1) ? PL2_RW : PL1_RW, .accessfn = spe_access, \
        .readfn = spe_register_read, .writefn = spe_register_write

static const ARMCPRegInfo spe_registers[] = {
    {STORED("PMSCR_EL1", 0, CRM_SAMPLING, 0), .resetfn = spe_register_reset},
    {STORED("PMSCR_EL2", OP1_EL2, CRM_SAMPLING, 0)},
    {STORED("PMSCR_EL12", OP1_EL12, CRM_SAMPLING, 0)},
    {STORED("PMSNEVFR_EL1", 0, CRM_SAMPLING, 1)},
    {STORED("PMSICR_EL1", 0, CRM_SAMPLING, 2)},
    {STORED("PMSIRR_EL1", 0, CRM_SAMPLING, 3)},
    {STORED("PMSFCR_EL1", 0, CRM_SAMPLING, 4)},
    {STORED("PMSEVFR_EL1", 0, CRM_SAMPLING, 5)},
    {STORED("PMSLATFR_EL1", 0, CRM_SAMPLING, 6)},
    {NAMED("PMSIDR_EL1", 0, CRM_SAMPLING, 7), .access = PL1_R,
     .accessfn = spe_access, .readfn = spe_pmsidr_read},
    {STORED("PMBLIMITR_EL1", 0, CRM_BUFFER, 0)},
    {STORED("PMBPTR_EL1", 0, CRM_BUFFER, 1)},
    {STORED("PMBSR_EL1", 0, CRM_BUFFER, 3)},
    {NAMED("PMBIDR_EL1", 0, CRM_BUFFER, 7), .access = PL1_R,
     .readfn = spe_pmbidr_read},
};

static int spe_pre_save(void *opaque)
{
    spe_count(&((Armv9Cpu *)opaque)->spe);
    return 0;
}

static int spe_post_load(void *opaque, int version_id)
{
    Armv9Cpu *s = opaque;

    cpu_buffer_forget_page(&s->spe_buffer);
    spe_restart(&s->spe);
    armv9_follow_regime(s);
    return 0;
}

static const VMStateDescription vmstate_spe = {
    .name = "spe",
    .version_id = 1,
    .minimum_version_id = 1,
    .pre_save = spe_pre_save,
    .post_load = spe_post_load,
    .fields =
        (const VMStateField[]){
            VMSTATE_UINT64_ARRAY(spe.regs, Armv9Cpu, SPE_REGISTERS),
            VMSTATE_UINT64(spe.random, Armv9Cpu),
            VMSTATE_END_OF_LIST(),
        },
};

void armv9_add_spe(Armv9Cpu *s, uint64_t seed)
{
    static const SpeHost host = {spe_describe_cpu, spe_timestamp, spe_physical};
    static const CpuBufferKind kind = {
        .device = "spe",
        .node = "/spe-pmu",
        .compatible = "arm,statistical-profiling-extension-v1",
        .intid = 21,
        .owner = MDCR_E2PB,
    };
    int index = CPU(s->cpu)->cpu_index;

    cpu_buffer_init(&s->spe_buffer, &kind, s->cpu);
    s->spe = (Spe){
        .host = &host,
        .buffer = &s->spe_buffer.port,
        .pmu = s->pmu,
        .regime = &s->regime,
        .seed = seed << 8 | index,
    };
    spe_init(&s->spe);
    arm_advertise(s->cpu, R_ID_AA64DFR0_PMSVER_MASK, PMSVER_1_2);
    define_arm_cp_regs_with_opaque(s->cpu, spe_registers, s);
    vmstate_register(NULL, index, &vmstate_spe, s);
}
