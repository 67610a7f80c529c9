/*
 * What the oracle's plugin writes to cpuN.log: one record for each instruction
 * that the CPU retired, and for each exception, from the start marker to the
 * end marker.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_CORESIGHT_TESTS_ORACLE_LOG_H
#define HW_CORESIGHT_TESTS_ORACLE_LOG_H

#include <stdint.h>

/* An exception has its return address, and an opcode that never retires. */
#define EXCEPTION_BY_BRK 1
#define OTHER_EXCEPTION 0

typedef struct __attribute__((packed)) Retired {
    uint64_t address;
    uint32_t opcode;
} Retired;

#endif
