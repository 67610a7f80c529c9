/*
 * The timing of each kind of core. docs/timing-model.md shows the same numbers.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "cpu-model/core.h"

#include <stddef.h>

#define KIB UINT64_C(1024)
#define MIB (1024 * KIB)

const CoreTiming icelake_timing = {
    .width = 5,
    .taken_branch_slots = 2,
    .latency = {5, 13, 42, 200},
    .prefetched_latency = 9,
    .stlb_latency = 7,
    .walk_latency = 30,
    .recovery = 15,
    .refetch = 2,
    .bus_cycle = 100,
    .stall[LONG_MULTIPLY] = 1,
    .stall[LONG_DIVIDE] = 12,
    .stall[LONG_FP_DIVIDE] = 12,
    .stall[LONG_DEPENDENT_LOAD] = 4,
    .stall[LONG_STRING_START] = 10,
    .stall[LONG_ATOMIC] = 18,
    .stall[LONG_SERIALIZE] = 30,
    .stall[LONG_MICROCODE] = 100,
    .size[TIMING_L1D] = 48 * KIB,
    .size[TIMING_L1I] = 32 * KIB,
    .size[TIMING_L2] = 512 * KIB,
    .size[TIMING_LLC] = 8 * MIB,
    .size[TIMING_DTLB] = 64,
    .size[TIMING_ITLB] = 128,
    .size[TIMING_STLB] = 2048,
};

const CoreTiming neoverse_n1_timing = {
    .width = 4,
    .taken_branch_slots = 2,
    .latency = {5, 13, 42, 200},
    .prefetched_latency = 9,
    .stlb_latency = 7,
    .walk_latency = 30,
    .recovery = 15,
    .refetch = 2,
    .bus_cycle = 100,
    .stall[LONG_DIVIDE] = 12,
    .stall[LONG_DIVIDE_64] = 20,
    .stall[LONG_FP_DIVIDE] = 15,
    .size[TIMING_L1D] = 64 * KIB,
    .size[TIMING_L1I] = 64 * KIB,
    .size[TIMING_L2] = 1 * MIB,
    .size[TIMING_LLC] = 8 * MIB,
    .size[TIMING_DTLB] = 48,
    .size[TIMING_ITLB] = 48,
    .size[TIMING_STLB] = 1280,
};

const PmuEvent *core_find_event(const Core *core, uint32_t code)
{
    for (const PmuEvent *event = core->events; event->name; event++) {
        if (event->code == code) {
            return event;
        }
    }
    return NULL;
}
