/*
 * The CPU's side of an ETM. With FEAT_TRF, software at EL1 and EL2 says in
 * TRFCR_EL1 and TRFCR_EL2 which levels may be traced, and which clock dates the
 * trace. This file has those registers, and what QEMU's CPU state means in the
 * trace's terms.
 *
 * Arm Architecture Reference Manual for A-profile (DDI 0487), under the names
 * of those two registers.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "internals.h"
#include "cpregs.h"
#include "trace/trace-hw_coresight.h"

#include "hw-coresight/qemu/etm-device.h"

FIELD(TRFCR, E0TRE, 0, 1)
FIELD(TRFCR, EXTRE, 1, 1)
FIELD(TRFCR, CX, 3, 1)
FIELD(TRFCR, TS, 5, 2)

#define TRFCR_EL1_MASK \
    (R_TRFCR_E0TRE_MASK | R_TRFCR_EXTRE_MASK | R_TRFCR_TS_MASK)
#define TRFCR_EL2_MASK (TRFCR_EL1_MASK | R_TRFCR_CX_MASK)
#define TRFCR_TS_VIRTUAL 1

FIELD(ESR_ISS, DFSC, 0, 6)
#define DFSC_ALIGNMENT_FAULT 0x21

FIELD(VTTBR, VMID, 48, 16)

/* op1 tells the three names of TRFCR apart. */
enum {
    OP1_EL1 = 0,
    OP1_EL2 = 4,
    OP1_EL12 = 5,
};

static bool trfcr_allows(const EtmDevice *s, CPUARMState *env, unsigned el)
{
    bool is_host = el == 2 || (arm_hcr_el2_eff(env) & HCR_TGE);
    uint64_t trfcr = is_host ? s->trfcr_el2 : s->trfcr_el1;

    return trfcr & (el == 0 ? R_TRFCR_E0TRE_MASK : R_TRFCR_EXTRE_MASK);
}

EtmCpu etm_device_view(const EtmDevice *s, uint64_t pc)
{
    CPUARMState *env = &s->cpu->env;
    unsigned el = arm_current_el(env);

    return (EtmCpu){
        .pc = pc,
        .traceable =
            is_a64(env) && !arm_is_secure(env) && trfcr_allows(s, env, el),
        .el = el,
        .contextidr_el1 = env->cp15.contextidr_el[1],
        .contextidr_el2 =
            s->trfcr_el2 & R_TRFCR_CX_MASK ? env->cp15.contextidr_el[2] : 0,
        .vmid = FIELD_EX64(env->cp15.vttbr_el2, VTTBR, VMID),
    };
}

static EtmException etm_synchronous_type(uint32_t syndrome)
{
    switch (syn_get_ec(syndrome)) {
    case EC_INSNABORT:
    case EC_INSNABORT_SAME_EL:
        return ETM_EXCEPTION_INSTRUCTION_FAULT;
    case EC_DATAABORT:
    case EC_DATAABORT_SAME_EL:
        return FIELD_EX32(syndrome, ESR_ISS, DFSC) == DFSC_ALIGNMENT_FAULT
                   ? ETM_EXCEPTION_ALIGNMENT
                   : ETM_EXCEPTION_DATA_FAULT;
    case EC_PCALIGNMENT:
        return ETM_EXCEPTION_ALIGNMENT;
    case EC_BREAKPOINT:
    case EC_BREAKPOINT_SAME_EL:
    case EC_SOFTWARESTEP:
    case EC_SOFTWARESTEP_SAME_EL:
    case EC_AA64_BKPT:
        return ETM_EXCEPTION_INSTRUCTION_DEBUG;
    case EC_WATCHPOINT:
    case EC_WATCHPOINT_SAME_EL:
        return ETM_EXCEPTION_DATA_DEBUG;
    default:
        return ETM_EXCEPTION_TRAP;
    }
}

EtmException etm_device_exception_type(const EtmDevice *s, int exception)
{
    switch (exception) {
    case EXCP_SWI:
    case EXCP_HVC:
    case EXCP_SMC:
        return ETM_EXCEPTION_CALL;
    case EXCP_IRQ:
    case EXCP_VIRQ:
    case EXCP_NMI:
    case EXCP_VINMI:
        return ETM_EXCEPTION_IRQ;
    case EXCP_FIQ:
    case EXCP_VFIQ:
    case EXCP_VFNMI:
        return ETM_EXCEPTION_FIQ;
    case EXCP_VSERR:
        return ETM_EXCEPTION_SYSTEM_ERROR;
    default:
        return etm_synchronous_type(s->cpu->env.exception.syndrome);
    }
}

uint64_t etm_device_timestamp(void *opaque)
{
    const EtmDevice *s = opaque;
    CPUARMState *env = &s->cpu->env;
    unsigned source = FIELD_EX64(s->trfcr_el2, TRFCR, TS)
                          ?: FIELD_EX64(s->trfcr_el1, TRFCR, TS);

    return gt_get_countervalue(env) -
           (source == TRFCR_TS_VIRTUAL ? env->cp15.cntvoff_el2 : 0);
}

/* With HCR_EL2.E2H, the name TRFCR_EL1 means TRFCR_EL2 at EL2. */
static uint64_t *trfcr_named(CPUARMState *env, const ARMCPRegInfo *ri)
{
    EtmDevice *s = ri->opaque;
    bool is_redirected = ri->opc1 == OP1_EL1 && arm_current_el(env) == 2 &&
                         (arm_hcr_el2_eff(env) & HCR_E2H);

    return ri->opc1 == OP1_EL2 || is_redirected ? &s->trfcr_el2 : &s->trfcr_el1;
}

static uint64_t trfcr_read(CPUARMState *env, const ARMCPRegInfo *ri)
{
    uint64_t value = *trfcr_named(env, ri);

    trace_coresight_trfcr_read(env_cpu(env)->cpu_index, ri->name, value);
    return value;
}

/* The access check has brought the PC up to date. */
static void trfcr_write(CPUARMState *env, const ARMCPRegInfo *ri,
                        uint64_t value)
{
    EtmDevice *s = ri->opaque;
    EtmCpu view;

    trace_coresight_trfcr_write(env_cpu(env)->cpu_index, ri->name, value);
    *trfcr_named(env, ri) = value & TRFCR_EL2_MASK;
    s->trfcr_el1 &= TRFCR_EL1_MASK;
    view = etm_device_view(s, env->pc + 4);
    etm_update(&s->etm, &view);
    etm_unit_publish(s);
}

static CPAccessResult trfcr_access(CPUARMState *env, const ARMCPRegInfo *ri,
                                   bool isread)
{
    if (ri->opc1 == OP1_EL12 && !(arm_hcr_el2_eff(env) & HCR_E2H)) {
        return CP_ACCESS_UNDEFINED;
    }
    if (arm_current_el(env) == 1 && (arm_mdcr_el2_eff(env) & MDCR_TTRF)) {
        return CP_ACCESS_TRAP_EL2;
    }
    return CP_ACCESS_OK;
}

/* This is how the ETM learns of a reset of its CPU alone, as in hotplug. */
static void trfcr_reset(CPUARMState *env, const ARMCPRegInfo *ri)
{
    EtmDevice *s = ri->opaque;

    s->trfcr_el1 = s->trfcr_el2 = 0;
    etm_cpu_reset(&s->etm);
    etm_unit_publish(s);
    etm_unit_request_update(s);
}

#define TRFCR(name_, opc1_, access_)                                     \
    .name = name_, .state = ARM_CP_STATE_AA64, .opc0 = 3, .opc1 = opc1_, \
    .crn = 1, .crm = 2, .opc2 = 1, .access = access_,                    \
    .type = ARM_CP_NO_RAW | ARM_CP_IO, .accessfn = trfcr_access,         \
    .readfn = trfcr_read, .writefn = trfcr_write

static const ARMCPRegInfo trfcr_registers[] = {
    {TRFCR("TRFCR_EL1", OP1_EL1, PL1_RW), .resetfn = trfcr_reset},
    {TRFCR("TRFCR_EL2", OP1_EL2, PL2_RW)},
    {TRFCR("TRFCR_EL12", OP1_EL12, PL2_RW)},
};

void etm_device_add_trfcr(EtmDevice *s)
{
    ARMCPU *cpu = s->cpu;
    uint32_t key = ENCODE_AA64_CP_REG(CP_REG_ARM64_SYSREG_CP, 0, 5, 3, 0, 0);
    ARMCPRegInfo *id_aa64dfr0 =
        (ARMCPRegInfo *)get_arm_cp_reginfo(cpu->cp_regs, key);

    cpu->isar.id_aa64dfr0 =
        FIELD_DP64(cpu->isar.id_aa64dfr0, ID_AA64DFR0, TRACEFILT, 1);
    id_aa64dfr0->resetvalue = cpu->isar.id_aa64dfr0;
    define_arm_cp_regs_with_opaque(cpu, trfcr_registers, s);
}
