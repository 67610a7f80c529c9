/*
 * What the oracle's plugin writes. cpuN.log has a Retired for each instruction
 * that the CPU completed while TraceEn was set. code.log has the Codes.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_INTEL_TESTS_ORACLE_LOG_H
#define HW_PMU_INTEL_TESTS_ORACLE_LOG_H

#include <stdint.h>

typedef struct __attribute__((packed)) Retired {
    uint64_t address;
    uint32_t code; /* its number in code.log */
} Retired;

typedef struct Code {
    uint8_t size;
    uint8_t bytes[15];
} Code;

#endif
