/*
 * Units that share one budget are each served on their own instruction.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <glib.h>

#include "cpu-model/tests/rig.h"
#include "cpu-model/unit.h"

#define INSTRUCTIONS 10000

typedef struct Sampler {
    Unit unit;
    Signal signal;
    uint64_t period, left, samples, plans;
    Meter meter;
} Sampler;

static bool sampler_plan(Unit *unit, Retire *r)
{
    Sampler *sampler = (Sampler *)unit;
    uint64_t taken = meter_take(&sampler->meter, r);

    g_assert_cmpuint(taken, <=, sampler->left);
    sampler->left -= taken;
    sampler->plans++;
    budget_add(r, &sampler->meter, MAX(sampler->left, 1));
    return sampler->left == 0;
}

static void sampler_serve(Unit *unit)
{
    Sampler *sampler = (Sampler *)unit;

    sampler->samples++;
    sampler->left = sampler->period;
}

/* Every 100th instruction loads, and every 37th stores. */
static void run_samplers(Sampler *samplers, size_t count)
{
    static const UnitOps ops = {.plan = sampler_plan, .serve = sampler_serve};
    g_autofree Units *units = g_new0(Units, 1);
    Retire *r = &units->retire;

    for (Sampler *s = samplers; s < samplers + count; s++) {
        s->unit.ops = &ops;
        s->left = s->period;
        meter_start(&s->meter, r, SIGNALS_ONLY(s->signal), 1);
        units_add(units, &s->unit);
    }
    units_replan(units);
    for (uint64_t i = 1; i <= INSTRUCTIONS; i++) {
        Recipe recipe = {
            .length = 4,
            .flags = (i % 100 ? 0 : INSN_LOADS) | (i % 37 ? 0 : INSN_STORES),
        };
        const uint64_t retired[] = {[SIGNAL_INSTRUCTIONS] = i,
                                    [SIGNAL_LOADS] = i / 100,
                                    [SIGNAL_STORES] = i / 37};

        r->block = rig_block(0, 0, NULL, &recipe, 1);
        retire_insn(r, SIGNAL_NOT_BRANCH, 4);
        retire_leave(r);
        if (budget_is_spent(r) && units_update(units)) {
            units_serve(units);
        }
        for (Sampler *s = samplers; s < samplers + count; s++) {
            g_assert_cmpuint(s->samples, ==, retired[s->signal] / s->period);
        }
    }
}

static void test_shared_budget(void)
{
    Sampler samplers[] = {
        {.signal = SIGNAL_INSTRUCTIONS, .period = 7},
        {.signal = SIGNAL_INSTRUCTIONS, .period = 11},
        {.signal = SIGNAL_INSTRUCTIONS, .period = 77},
    };

    run_samplers(samplers, G_N_ELEMENTS(samplers));
}

/* Any instruction might be the next load, but few need an update. */
static void test_rare_events(void)
{
    Sampler samplers[] = {
        {.signal = SIGNAL_STORES, .period = 50},
        {.signal = SIGNAL_LOADS, .period = 1},
        {.signal = SIGNAL_INSTRUCTIONS, .period = 333},
    };

    run_samplers(samplers, G_N_ELEMENTS(samplers));
    g_assert_cmpuint(samplers[0].plans, <, INSTRUCTIONS / 4);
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
    g_test_add_func("/units/rare-events", test_rare_events);
    g_test_add_func("/units/later-banks", test_sets_of_later_banks);
    return g_test_run();
}
