/*
 * A DS area and a PEBS buffer.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/tests/bare/buffer.h"

DebugStore debug_store;
uint64_t buffer[BUFFER_SIZE / 8];

void buffer_start(uint64_t groups, uint64_t size, uint64_t threshold)
{
    debug_store.base = debug_store.index = KERNEL_ALIAS + (uintptr_t)buffer;
    debug_store.maximum = debug_store.base + size;
    debug_store.threshold = debug_store.base + threshold;
    wrmsr(MSR_DS_AREA, KERNEL_ALIAS + (uintptr_t)&debug_store);
    wrmsr(MSR_PEBS_DATA_CFG, groups);
    wrmsr(MSR_PEBS_ENABLE, 0);
}

void buffer_sample(int counter, uint64_t select, uint64_t period)
{
    debug_store.reset[counter < FIXED ? counter : counter - FIXED + 8] =
        -period & COUNTER_MASK;
    program(counter, select, period);
    wrmsr(MSR_PEBS_ENABLE, rdmsr(MSR_PEBS_ENABLE) | BIT(counter));
}
