/*
 * Units that share one budget are each served on their own instruction.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <glib.h>

#include "cpu-model/tests/rig.h"
#include "cpu-model/unit.h"

#define INSTRUCTIONS 1000

typedef struct Sampler {
    Unit unit;
    uint64_t period, left, samples;
    Meter meter;
} Sampler;

static uint64_t retired;

static bool sampler_plan(Unit *unit, Retire *r)
{
    Sampler *sampler = (Sampler *)unit;
    uint64_t taken = meter_take(&sampler->meter, r);

    g_assert_cmpuint(taken, <=, sampler->left);
    sampler->left -= taken;
    budget_add(r, &sampler->meter, MAX(sampler->left, 1));
    return sampler->left == 0;
}

static void sampler_serve(Unit *unit)
{
    Sampler *sampler = (Sampler *)unit;

    g_assert_cmpuint(retired, ==, ++sampler->samples * sampler->period);
    sampler->left = sampler->period;
}

static void test_shared_budget(void)
{
    static const UnitOps ops = {.plan = sampler_plan, .serve = sampler_serve};
    Sampler samplers[] = {{.period = 7}, {.period = 11}, {.period = 77}};
    g_autofree Units *units = g_new0(Units, 1);
    Retire *r = &units->retire;

    for (size_t i = 0; i < G_N_ELEMENTS(samplers); i++) {
        samplers[i].unit.ops = &ops;
        samplers[i].left = samplers[i].period;
        meter_start(&samplers[i].meter, r, SIGNALS(INSTRUCTIONS), 1);
        units_add(units, &samplers[i].unit);
    }
    units_replan(units);
    for (retired = 1; retired <= INSTRUCTIONS; retired++) {
        r->block = rig_block(0, 0, NULL, &(Recipe){.length = 4}, 1);
        retire_insn(r, SIGNAL_NOT_BRANCH, 4);
        retire_leave(r);
        if (budget_is_spent(r) && units_update(units)) {
            units_serve(units);
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(samplers); i++) {
        g_assert_cmpuint(samplers[i].samples, ==,
                         INSTRUCTIONS / samplers[i].period);
    }
}

static void test_sets_of_later_banks(void)
{
    Signals set = SIGNALS(CYCLES) | SIGNALS(BACKEND_SLOTS);

    g_assert_cmpuint(signals_count(set), ==, 2);
    g_assert_cmpuint(signals_bank(set), ==, BANK_TIME);
    g_assert_cmpuint(signals_first(set), ==, SIGNAL_BACKEND_SLOTS);
    g_assert_cmpuint(signals_first(SIGNALS_ONLY(SIGNAL_COUNT - 1)), ==,
                     SIGNAL_COUNT - 1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/units/shared-budget", test_shared_budget);
    g_test_add_func("/units/later-banks", test_sets_of_later_banks);
    return g_test_run();
}
