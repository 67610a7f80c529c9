/*
 * Puts BRBE behind a CPU's system registers, and into its snapshots.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "migration/vmstate.h"
#include "trace/trace-hw_pmu.h"

#include "hw-common/arm/feature.h"
#include "internals.h"

#include "hw-common/note.h"
#include "hw-pmu/arm/armv9-cpu.h"
#include "probe/probe.h"

#define CRN_RECORDS 8
#define CRN_CONTROL 9
#define CRM_INJECTION 1

/* A record's number is CRm, with one more bit from op2. */
#define CRM_RECORDS 16
#define OP2_UPPER_RECORDS 4

static CPUARMState *brbe_env(Brbe *brbe)
{
    return &container_of(brbe, Armv9Cpu, brbe)->cpu->env;
}

static unsigned brbe_level(Brbe *brbe)
{
    return arm_current_el(brbe_env(brbe));
}

static uint64_t brbe_timestamp(Brbe *brbe, bool is_virtual)
{
    return arm_timestamp(brbe_env(brbe), is_virtual);
}

static ArmException brbe_exception_type(Brbe *brbe, const Flow *flow)
{
    return arm_exception_type(brbe_env(brbe), flow->exception);
}

static void brbe_mistake(Brbe *brbe, const char *rule)
{
    Armv9Cpu *s = container_of(brbe, Armv9Cpu, brbe);
    g_autofree char *cpu = g_strdup_printf("CPU %d", CPU(s->cpu)->cpu_index);

    note_broken_rule(s->brbe_mistakes, "brbe", cpu, rule, rule);
}

static Brbe *brbe_of(const ARMCPRegInfo *ri)
{
    return &((Armv9Cpu *)ri->opaque)->brbe;
}

static BrbeRegister brbe_register_of(CPUARMState *env, const ARMCPRegInfo *ri)
{
    if (ri->crm == CRM_INJECTION) {
        return BRBE_INJECTED + ri->opc2;
    }
    if (ri->opc2 > 0) {
        return BRBE_BRBFCR + ri->opc2 - 1;
    }
    return arm_names_el2(env, ri) ? BRBE_BRBCR_EL2 : BRBE_BRBCR_EL1;
}

static uint64_t brbe_register_read(CPUARMState *env, const ARMCPRegInfo *ri)
{
    uint64_t value =
        ri->crn == CRN_RECORDS
            ? brbe_read_record(brbe_of(ri),
                               ri->opc2 / OP2_UPPER_RECORDS * CRM_RECORDS +
                                   ri->crm,
                               ri->opc2 % OP2_UPPER_RECORDS)
            : brbe_read(brbe_of(ri), brbe_register_of(env, ri));

    trace_brbe_read(env_cpu(env)->cpu_index, ri->name, value);
    return value;
}

static void brbe_register_write(CPUARMState *env, const ARMCPRegInfo *ri,
                                uint64_t value)
{
    trace_brbe_write(env_cpu(env)->cpu_index, ri->name, value);
    if (ri->crm != CRM_INJECTION) {
        probe_retire_write(env_cpu(env));
        armv9_follow_regime(ri->opaque);
    }
    brbe_write(brbe_of(ri), brbe_register_of(env, ri), value);
}

static uint64_t brbe_brbidr0_read(CPUARMState *env, const ARMCPRegInfo *ri)
{
    return brbe_brbidr0(brbe_of(ri));
}

static void brbe_do_invalidate(CPUARMState *env, const ARMCPRegInfo *ri,
                               uint64_t value)
{
    trace_brbe_write(env_cpu(env)->cpu_index, ri->name, 0);
    brbe_invalidate(brbe_of(ri));
}

static void brbe_do_inject(CPUARMState *env, const ARMCPRegInfo *ri,
                           uint64_t value)
{
    trace_brbe_write(env_cpu(env)->cpu_index, ri->name, 0);
    brbe_inject(brbe_of(ri));
}

static CPAccessResult brbe_access(CPUARMState *env, const ARMCPRegInfo *ri,
                                  bool isread)
{
    return arm_lacks_name(env, ri) ? CP_ACCESS_UNDEFINED : CP_ACCESS_OK;
}

static void brbe_register_reset(CPUARMState *env, const ARMCPRegInfo *ri)
{
    brbe_reset(brbe_of(ri));
}

/* A read may have to date a freeze. */
#define STORED(name, op1, crm, op2)                           \
    ARM_DEVICE_REGISTER(name, 2, op1, CRN_CONTROL, crm, op2), \
        .type = ARM_CP_NO_RAW | ARM_CP_IO,                    \
        .access = (op1) >= OP1_EL2 ? PL2_RW : PL1_RW,         \
        .readfn = brbe_register_read, .writefn = brbe_register_write

static const ARMCPRegInfo brbe_registers[] = {
    {STORED("BRBCR_EL1", 1, 0, 0), .resetfn = brbe_register_reset},
    {STORED("BRBCR_EL2", OP1_EL2, 0, 0)},
    {STORED("BRBCR_EL12", OP1_EL12, 0, 0), .accessfn = brbe_access},
    {STORED("BRBFCR_EL1", 1, 0, 1)},
    {STORED("BRBTS_EL1", 1, 0, 2)},
    {STORED("BRBINFINJ_EL1", 1, CRM_INJECTION, BRBE_INFO)},
    {STORED("BRBSRCINJ_EL1", 1, CRM_INJECTION, BRBE_SOURCE)},
    {STORED("BRBTGTINJ_EL1", 1, CRM_INJECTION, BRBE_TARGET)},
    {ARM_DEVICE_REGISTER("BRBIDR0_EL1", 2, 1, CRN_CONTROL, 2, 0),
     .type = ARM_CP_NO_RAW, .access = PL1_R, .readfn = brbe_brbidr0_read},
    {ARM_DEVICE_REGISTER("BRB_IALL", 1, 1, 7, 2, 4), .type = ARM_CP_NO_RAW,
     .access = PL1_W, .writefn = brbe_do_invalidate},
    {ARM_DEVICE_REGISTER("BRB_INJ", 1, 1, 7, 2, 5), .type = ARM_CP_NO_RAW,
     .access = PL1_W, .writefn = brbe_do_inject},
};

static void brbe_define_record(Armv9Cpu *s, unsigned n, BrbePart part)
{
    static const char *const parts[BRBE_PARTS] = {"INF", "SRC", "TGT"};
    g_autofree char *name = g_strdup_printf("BRB%s%u_EL1", parts[part], n);
    ARMCPRegInfo info = {
        ARM_DEVICE_REGISTER(name, 2, 1, CRN_RECORDS, n % CRM_RECORDS,
                            n / CRM_RECORDS * OP2_UPPER_RECORDS + part),
        .type = ARM_CP_NO_RAW,
        .access = PL1_R,
        .readfn = brbe_register_read,
    };

    define_one_arm_cp_reg_with_opaque(s->cpu, &info, s);
}

static int brbe_post_load(void *opaque, int version_id)
{
    Armv9Cpu *s = opaque;

    armv9_follow_regime(s);
    brbe_restart(&s->brbe);
    return 0;
}

static const VMStateDescription vmstate_brbe = {
    .name = "brbe",
    .version_id = 1,
    .minimum_version_id = 1,
    .post_load = brbe_post_load,
    .fields =
        (const VMStateField[]){
            VMSTATE_UINT64_ARRAY(brbe.regs, Armv9Cpu, BRBE_REGISTERS),
            VMSTATE_UINT64_2DARRAY(brbe.records, Armv9Cpu, BRBE_MAX_RECORDS,
                                   BRBE_PARTS),
            VMSTATE_UINT32(brbe.newest, Armv9Cpu),
            VMSTATE_BOOL(brbe.in_aarch32, Armv9Cpu),
            VMSTATE_BOOL(brbe.owes_timestamp, Armv9Cpu),
            VMSTATE_END_OF_LIST(),
        },
};

void armv9_add_brbe(Armv9Cpu *s, unsigned records)
{
    static const BrbeHost host = {brbe_level, brbe_timestamp,
                                  brbe_exception_type, brbe_mistake};

    s->brbe_mistakes = g_hash_table_new(NULL, NULL);
    s->brbe = (Brbe){
        .host = &host, .pmu = s->pmu, .regime = &s->regime, .size = records};
    brbe_init(&s->brbe);
    arm_advertise(s->cpu, R_ID_AA64DFR0_BRBE_MASK, 1);
    define_arm_cp_regs_with_opaque(s->cpu, brbe_registers, s);
    for (unsigned n = 0; n < BRBE_BANK_RECORDS; n++) {
        for (BrbePart part = 0; part < BRBE_PARTS; part++) {
            brbe_define_record(s, n, part);
        }
    }
    vmstate_register(NULL, CPU(s->cpu)->cpu_index, &vmstate_brbe, s);
}
