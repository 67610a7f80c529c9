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
#include "trace/trace-hw_coresight.h"

#include "hw-common/arm/feature.h"
#include "internals.h"

#include "hw-coresight/qemu/etm-device.h"

FIELD(TRFCR, E0TRE, 0, 1)
FIELD(TRFCR, EXTRE, 1, 1)
FIELD(TRFCR, CX, 3, 1)
FIELD(TRFCR, TS, 5, 2)

#define TRFCR_EL1_MASK \
    (R_TRFCR_E0TRE_MASK | R_TRFCR_EXTRE_MASK | R_TRFCR_TS_MASK)
#define TRFCR_EL2_MASK (TRFCR_EL1_MASK | R_TRFCR_CX_MASK)
#define TRFCR_TS_VIRTUAL 1

FIELD(VTTBR, VMID, 48, 16)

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

uint64_t etm_device_timestamp(void *opaque)
{
    const EtmDevice *s = opaque;
    CPUARMState *env = &s->cpu->env;
    unsigned source = FIELD_EX64(s->trfcr_el2, TRFCR, TS)
                          ?: FIELD_EX64(s->trfcr_el1, TRFCR, TS);

    return arm_timestamp(env, source == TRFCR_TS_VIRTUAL);
}

static uint64_t *trfcr_named(CPUARMState *env, const ARMCPRegInfo *ri)
{
    EtmDevice *s = ri->opaque;

    return arm_names_el2(env, ri) ? &s->trfcr_el2 : &s->trfcr_el1;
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
    if (arm_lacks_name(env, ri)) {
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

#define TRFCR(name_, opc1_, access_)                          \
    ARM_DEVICE_REGISTER(name_, 3, opc1_, 1, 2, 1),            \
        .access = access_, .type = ARM_CP_NO_RAW | ARM_CP_IO, \
        .accessfn = trfcr_access, .readfn = trfcr_read, .writefn = trfcr_write

static const ARMCPRegInfo trfcr_registers[] = {
    {TRFCR("TRFCR_EL1", 0, PL1_RW), .resetfn = trfcr_reset},
    {TRFCR("TRFCR_EL2", OP1_EL2, PL2_RW)},
    {TRFCR("TRFCR_EL12", OP1_EL12, PL2_RW)},
};

void etm_device_add_trfcr(EtmDevice *s)
{
    arm_advertise(s->cpu, R_ID_AA64DFR0_TRACEFILT_MASK, 1);
    define_arm_cp_regs_with_opaque(s->cpu, trfcr_registers, s);
}
