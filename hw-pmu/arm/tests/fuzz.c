/*
 * A libFuzzer target: any accesses to a PMUv3's registers, between any numbers
 * of events. The budget must never let an overflow pass unseen.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <glib.h>

#include "tests/fuzz-input.h"
#include "cpu-model/tests/rig.h"
#include "hw-pmu/arm/pmuv3.h"

static void ignore_event(G_GNUC_UNUSED Pmuv3 *pmu, G_GNUC_UNUSED uint32_t code)
{
}

/* Retire as many instructions as the budget allows, and no more. */
static void spend_budget(Pmuv3 *pmu, unsigned el)
{
    Retire *r = &pmu->units->retire;

    g_assert_cmpint(r->insns_left, >=, 0);
    r->counts[el][SIGNAL_INSTRUCTIONS] += r->insns_left;
    r->counts[el][SIGNAL_RETIRING_SLOTS] +=
        MIN(timing_ticks_left(&r->timing) / r->timing.pipeline.slot, 1 << 20);
    g_assert_false(pmuv3_count(pmu));
    units_update(pmu->units);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Input input = {data, size};
    uint32_t features = take(&input, 1);
    g_autofree Units *units = g_new0(Units, 1);
    Pmuv3 pmu = {
        .core = &arm_neoverse_n1,
        .host = &(Pmuv3Host){.unmodelled = ignore_event},
        .units = units,
        .pmcr_id = (features & 0x1f) << 11,
        .has_el2 = features & 0x20,
        .has_long_counters = features & 0x40,
    };

    retire_set_core(&units->retire, &neoverse_n1_timing, rig_map);
    pmuv3_init(&pmu);
    while (input.size > 0) {
        uint32_t choice = take(&input, 1), counter = take(&input, 1);
        Pmuv3Register reg = choice % (PMUV3_MDCR_EL2 + 1);
        unsigned el = counter / PMUV3_COUNTERS % RETIRE_LEVELS;
        uint64_t value = take(&input, 1 + choice / 32);

        counter %= PMUV3_COUNTERS;
        pmuv3_write(&pmu, el, reg, counter, choice & 16 ? ~value : value);
        pmuv3_read(&pmu, el, reg, counter);
        spend_budget(&pmu, el);
    }
    timing_destroy(&units->retire.timing);
    return 0;
}
