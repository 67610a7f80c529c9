/*
 * An ETE's system registers. Each has the number that it would have in an ETM's
 * block, spread over CRn, op2 and CRm. An access to one that the ETE lacks is
 * undefined.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "trace/trace-hw_coresight.h"

#include "hw-common/arm/feature.h"
#include "internals.h"

#include "hw-coresight/qemu/ete-device.h"

#define NUMBER_CRM REG_FIELD(3, 0)
#define NUMBER_OP2 REG_FIELD(6, 4)
#define NUMBER_CRN REG_FIELD(9, 7)

/* The address comparators have 64 bits, and take two numbers each. */
#define CRN_COMPARATORS 2

#define CPACR_TTA REG_BIT(28)
#define CPTR_TTA REG_BIT(20) /* without HCR_EL2.E2H */
#define OSLSR_OSLK REG_BIT(1)

static CPWriteFn *write_oslar;

static Etm *ete_of(const ARMCPRegInfo *ri)
{
    return &((EtmDevice *)ri->opaque)->etm;
}

static uint32_t ete_offset(const ARMCPRegInfo *ri)
{
    return 4 * (REG_PUT(NUMBER_CRN, ri->crn) | REG_PUT(NUMBER_OP2, ri->opc2) |
                ri->crm);
}

static uint64_t ete_read(CPUARMState *env, const ARMCPRegInfo *ri)
{
    CsComponent *c = &ete_of(ri)->component;
    uint64_t value = cs_read(c, ete_offset(ri));

    if (ri->crn == CRN_COMPARATORS) {
        value |= (uint64_t)cs_read(c, ete_offset(ri) + 4) << 32;
    }
    trace_ete_read(c->name, ete_offset(ri), value);
    return value;
}

static void ete_write(CPUARMState *env, const ARMCPRegInfo *ri, uint64_t value)
{
    CsComponent *c = &ete_of(ri)->component;

    trace_ete_write(c->name, ete_offset(ri), value);
    cs_write(c, ete_offset(ri), value);
    if (ri->crn == CRN_COMPARATORS) {
        cs_write(c, ete_offset(ri) + 4, value >> 32);
    }
}

static CPAccessResult ete_access(CPUARMState *env, const ARMCPRegInfo *ri,
                                 bool isread)
{
    uint64_t el2_trap = arm_hcr_el2_eff(env) & HCR_E2H ? CPACR_TTA : CPTR_TTA;

    if (!ete_has_register(ete_offset(ri)) ||
        (ri->crn == CRN_COMPARATORS && ri->crm % 2)) {
        cs_guest_error(&ete_of(ri)->component,
                       "no system register for 0x%03x; undefined",
                       ete_offset(ri));
        return CP_ACCESS_UNDEFINED;
    }
    if (arm_current_el(env) == 1 && env->cp15.cpacr_el1 & CPACR_TTA) {
        return CP_ACCESS_TRAP_EL1;
    }
    return arm_current_el(env) < 3 && arm_is_el2_enabled(env) &&
                   env->cp15.cptr_el[2] & el2_trap
               ? CP_ACCESS_TRAP_EL2
               : CP_ACCESS_OK;
}

static void ete_oslar_write(CPUARMState *env, const ARMCPRegInfo *ri,
                            uint64_t value)
{
    write_oslar(env, ri, value);
    etm_set_os_lock(ete_of(ri), env->cp15.oslsr_el1 & OSLSR_OSLK);
}

/* An ETE loses its power with its CPU, as in hotplug. */
static void ete_oslar_reset(CPUARMState *env, const ARMCPRegInfo *ri)
{
    cs_reset(&ete_of(ri)->component);
    etm_unit_publish(ri->opaque);
}

static void ete_follow_os_lock(EteDevice *s)
{
    uint32_t key = ENCODE_AA64_CP_REG(CP_REG_ARM64_SYSREG_CP, 1, 0, 2, 0, 4);
    ARMCPRegInfo *oslar =
        (ARMCPRegInfo *)get_arm_cp_reginfo(s->parent_obj.cpu->cp_regs, key);

    write_oslar = oslar->writefn;
    oslar->writefn = ete_oslar_write;
    oslar->resetfn = ete_oslar_reset;
    oslar->opaque = s;
}

void ete_device_add_registers(EteDevice *s)
{
    ARMCPU *cpu = s->parent_obj.cpu;

    for (unsigned number = 0; number < CS_BLOCK_SIZE / 4; number++) {
        ARMCPRegInfo info = {
            ARM_DEVICE_REGISTER("TRC", 2, 1, REG_GET(number, NUMBER_CRN),
                                REG_GET(number, NUMBER_CRM),
                                REG_GET(number, NUMBER_OP2)),
            .type = ARM_CP_NO_RAW,
            .access = PL1_RW,
            .accessfn = ete_access,
            .readfn = ete_read,
            .writefn = ete_write,
        };

        define_one_arm_cp_reg_with_opaque(cpu, &info, s);
    }
    ete_follow_os_lock(s);
    arm_advertise(cpu, R_ID_AA64DFR0_TRACEVER_MASK, 1);
}
