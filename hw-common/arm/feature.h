/*
 * What a device needs of QEMU to add a feature to an Arm CPU.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_COMMON_ARM_FEATURE_H
#define HW_COMMON_ARM_FEATURE_H

#include "cpu.h"
#include "cpregs.h"

#include "hw-common/arm/exception.h"

/* op1 tells the three names of a register such as TRFCR apart. */
enum {
    OP1_EL2 = 4,
    OP1_EL12 = 5,
};

/* The start of an ARMCPRegInfo whose state its device resets and migrates. */
#define ARM_DEVICE_REGISTER(name_, op0_, op1_, crn_, crm_, op2_)           \
    .name = name_, .state = ARM_CP_STATE_AA64, .opc0 = op0_, .opc1 = op1_, \
    .crn = crn_, .crm = crm_, .opc2 = op2_

/* Show the guest this @value in a @field, a mask, of ID_AA64DFR0_EL1. */
void arm_advertise(ARMCPU *cpu, uint64_t field, unsigned value);

/* With HCR_EL2.E2H, a register's _EL1 name means its _EL2 twin at EL2. */
bool arm_names_el2(CPUARMState *env, const ARMCPRegInfo *ri);

/* The _EL12 name exists only with HCR_EL2.E2H. */
bool arm_lacks_name(CPUARMState *env, const ARMCPRegInfo *ri);

/* The type of the @exception, an EXCP number, that the CPU is taking. */
ArmException arm_exception_type(CPUARMState *env, int exception);

/* The generic timer's count. */
uint64_t arm_timestamp(CPUARMState *env, bool is_virtual);

#endif
