/*
 * A DS area and a PEBS buffer. The PMU is given their addresses in pages that
 * only ring 0 may touch, as Linux does.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_INTEL_TESTS_BARE_BUFFER_H
#define HW_PMU_INTEL_TESTS_BARE_BUFFER_H

#include "hw-pmu/intel/tests/bare/machine.h"

#define BUFFER_SIZE 0x800000
#define BASIC_SIZE 32L

enum {
    GROUP_MEMORY = 1,
    GROUP_REGISTERS = 2,
    GROUP_XMM = 4,
    GROUP_LBR = 8,
};

typedef struct DebugStore {
    uint64_t bts[4];
    uint64_t base, index, maximum, threshold;
    uint64_t reset[12];
} DebugStore;

extern DebugStore debug_store;
extern uint64_t buffer[BUFFER_SIZE / 8];

/* Start with an empty buffer of @size bytes that interrupts at @threshold. */
void buffer_start(uint64_t groups, uint64_t size, uint64_t threshold);

/* Like program(), with a record and a reload at each overflow. */
void buffer_sample(int counter, uint64_t select, uint64_t period);

static inline long buffer_used(void)
{
    return (long)(debug_store.index - debug_store.base);
}

#endif
