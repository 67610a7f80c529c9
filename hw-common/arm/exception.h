/*
 * The types of exception, as trace packets and branch records both number them.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_COMMON_ARM_EXCEPTION_H
#define HW_COMMON_ARM_EXCEPTION_H

typedef enum ArmException {
    ARM_EXCEPTION_CALL = 2,
    ARM_EXCEPTION_TRAP = 3,
    ARM_EXCEPTION_SYSTEM_ERROR = 4,
    ARM_EXCEPTION_INSTRUCTION_DEBUG = 6,
    ARM_EXCEPTION_DATA_DEBUG = 7,
    ARM_EXCEPTION_ALIGNMENT = 10,
    ARM_EXCEPTION_INSTRUCTION_FAULT = 11,
    ARM_EXCEPTION_DATA_FAULT = 12,
    ARM_EXCEPTION_IRQ = 14,
    ARM_EXCEPTION_FIQ = 15,
} ArmException;

#endif
