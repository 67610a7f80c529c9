/*
 * Reference cycles come from the TSC and not from the timing model. To give
 * each tick to the right ring, the TSC is read whenever the ring may change.
 *
 * Intel's Software Developer's Manual, volume 3B: "Pre-defined Architectural
 * Performance Events".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/reference.h"

#include "hw-pmu/intel/cpuid.h"

static void reference_advance(IntelPmu *pmu, const IntelClock *now,
                              unsigned level)
{
    uint64_t *counts = pmu->units->retire.counts[level];

    if (!pmu->clock.halted && now->tsc > pmu->clock.tsc) {
        counts[SIGNAL_TSC] += now->tsc - pmu->clock.tsc;
        counts[SIGNAL_CRYSTAL] =
            intel_crystal_ticks(now->hz, counts[SIGNAL_TSC]);
    }
    pmu->clock = *now;
}

static bool reference_runs(const IntelPmu *pmu)
{
    return pmu->reference_unit.watch[LEVEL_KERNEL];
}

void reference_start(IntelPmu *pmu, bool needed)
{
    if (needed && !reference_runs(pmu)) {
        pmu->clock = pmu->host->read_clock(pmu);
    }
    pmu->reference_unit.watch[LEVEL_KERNEL] =
        pmu->reference_unit.watch[LEVEL_USER] = needed ? WATCH_FAR : 0;
}

void reference_update(IntelPmu *pmu)
{
    if (reference_runs(pmu)) {
        IntelClock now = pmu->host->read_clock(pmu);

        reference_advance(pmu, &now, now.level);
    }
}

static void reference_flow(Unit *unit, const Flow *flow)
{
    IntelPmu *pmu = INTEL_PMU_OF(unit, reference_unit);

    if (reference_runs(pmu)) {
        IntelClock now = pmu->host->read_clock(pmu);

        reference_advance(pmu, &now, flow->from_level);
    }
}

static void reference_halt(Unit *unit)
{
    reference_update(INTEL_PMU_OF(unit, reference_unit));
}

const UnitOps reference_unit_ops = {
    .flow = reference_flow,
    .halt = reference_halt,
};
