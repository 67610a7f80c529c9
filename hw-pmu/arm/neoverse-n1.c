/*
 * The Neoverse N1 core. The version of its PMU and the number of its counters
 * are those of QEMU's -cpu.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/arm/pmuv3.h"

#define NO_SPE "the core has no statistical profiling"

/* clang-format off */
static const PmuEvent neoverse_n1_events[] = {
#include "hw-pmu/arm/neoverse-events.inc"
    {0x4000, "sample_pop", 0, NO_SPE},
    {0x4001, "sample_feed", 0, NO_SPE},
    {0x4002, "sample_filtrate", 0, NO_SPE},
    {0x4003, "sample_collision", 0, NO_SPE},
    {0},
};
/* clang-format on */

const Core arm_neoverse_n1 = {
    .device = "pmuv3",
    .description =
        "Arm PMUv3 with exact counts and a timing model, for each CPU",
    .name = "Neoverse N1",
    .timing = &neoverse_n1_timing,
    .events = neoverse_n1_events,
};
