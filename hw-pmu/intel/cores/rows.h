/*
 * What the rows of the cores and their tables of events share. A "cove" is one
 * of the big cores, Sunny Cove in Ice Lake or Golden Cove.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_INTEL_CORES_ROWS_H
#define HW_PMU_INTEL_CORES_ROWS_H

#include "hw-pmu/intel/core.h"

/* The events that depend on another register, and those of store latency. */
enum {
    COVE_FRONTEND = 0x01c6,
    ICELAKE_OFFCORE_0 = 0x01b7,
    ICELAKE_OFFCORE_1 = 0x01bb,
    GOLDEN_COVE_OFFCORE_0 = 0x012a,
    GOLDEN_COVE_OFFCORE_1 = 0x012b,
    GOLDEN_COVE_STORES = 0x02cd,
    GRACEMONT_OFFCORE_0 = 0x01b7,
    GRACEMONT_OFFCORE_1 = 0x02b7,
    GRACEMONT_STORES = 0x06d0,
};

/* 0xA is the one code that Linux reads as local RAM on these cores. */
#define COVE_PEBS_SOURCES                                              \
    .source = {0x1, 0x3, 0x4, 0x5, 0x6, 0x7, 0xa}, .fill_buffer = 0x2, \
    .stlb_miss = REG_BIT(4), .locked = REG_BIT(5)

extern const PmuEvent icelake_events[], golden_cove_events[];
extern const PmuEvent gracemont_events[];

#endif
