/*
 * ID registers, the names of registers under VHE, exceptions and time.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"

#include "hw-common/arm/feature.h"
#include "internals.h"

#include "hw-common/fields.h"

FIELD(ESR_ISS, DFSC, 0, 6)
#define DFSC_ALIGNMENT_FAULT 0x21

void arm_advertise(ARMCPU *cpu, uint64_t field, unsigned value)
{
    uint32_t key = ENCODE_AA64_CP_REG(CP_REG_ARM64_SYSREG_CP, 0, 5, 3, 0, 0);
    ARMCPRegInfo *id = (ARMCPRegInfo *)get_arm_cp_reginfo(cpu->cp_regs, key);

    id->resetvalue = (id->resetvalue & ~field) | REG_PUT(field, value);
}

bool arm_names_el2(CPUARMState *env, const ARMCPRegInfo *ri)
{
    return ri->opc1 == OP1_EL2 ||
           (ri->opc1 != OP1_EL12 && arm_current_el(env) == 2 &&
            arm_hcr_el2_eff(env) & HCR_E2H);
}

bool arm_lacks_name(CPUARMState *env, const ARMCPRegInfo *ri)
{
    return ri->opc1 == OP1_EL12 && !(arm_hcr_el2_eff(env) & HCR_E2H);
}

static ArmException arm_synchronous_type(uint32_t syndrome)
{
    switch (syn_get_ec(syndrome)) {
    case EC_INSNABORT:
    case EC_INSNABORT_SAME_EL:
        return ARM_EXCEPTION_INSTRUCTION_FAULT;
    case EC_DATAABORT:
    case EC_DATAABORT_SAME_EL:
        return FIELD_EX32(syndrome, ESR_ISS, DFSC) == DFSC_ALIGNMENT_FAULT
                   ? ARM_EXCEPTION_ALIGNMENT
                   : ARM_EXCEPTION_DATA_FAULT;
    case EC_PCALIGNMENT:
        return ARM_EXCEPTION_ALIGNMENT;
    case EC_BREAKPOINT:
    case EC_BREAKPOINT_SAME_EL:
    case EC_SOFTWARESTEP:
    case EC_SOFTWARESTEP_SAME_EL:
    case EC_AA64_BKPT:
        return ARM_EXCEPTION_INSTRUCTION_DEBUG;
    case EC_WATCHPOINT:
    case EC_WATCHPOINT_SAME_EL:
        return ARM_EXCEPTION_DATA_DEBUG;
    default:
        return ARM_EXCEPTION_TRAP;
    }
}

ArmException arm_exception_type(CPUARMState *env, int exception)
{
    switch (exception) {
    case EXCP_SWI:
    case EXCP_HVC:
    case EXCP_SMC:
        return ARM_EXCEPTION_CALL;
    case EXCP_IRQ:
    case EXCP_VIRQ:
    case EXCP_NMI:
    case EXCP_VINMI:
        return ARM_EXCEPTION_IRQ;
    case EXCP_FIQ:
    case EXCP_VFIQ:
    case EXCP_VFNMI:
        return ARM_EXCEPTION_FIQ;
    case EXCP_VSERR:
        return ARM_EXCEPTION_SYSTEM_ERROR;
    default:
        return arm_synchronous_type(env->exception.syndrome);
    }
}

uint64_t arm_timestamp(CPUARMState *env, bool is_virtual)
{
    return gt_get_countervalue(env) - (is_virtual ? env->cp15.cntvoff_el2 : 0);
}
