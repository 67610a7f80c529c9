/*
 * Each core's table has every event of perf's list for that core, and the
 * manual has the table.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <glib.h>
#include <stdlib.h>

#include "hw-pmu/arm/pmuv3.h"
#include "hw-pmu/intel/core.h"

typedef struct Subject {
    const Core *core;
    const char *page;
    const char *list; /* as perf-events beside this file writes it */
    const Core *base; /* whose rows the page leaves to that core's page */
} Subject;

static char *contents(const char *variable, const char *name)
{
    g_autofree char *path = g_build_filename(g_getenv(variable), name, NULL);
    char *text = NULL;

    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static void test_manual(const void *data)
{
    const Subject *subject = data;
    g_autofree char *page = contents("PERFBOARD_SOURCE", subject->page);
    g_autoptr(GString) table = g_string_new("|---|---|---|---|\n");

    for (const PmuEvent *event = subject->core->events; event->name; event++) {
        const PmuEvent *known =
            subject->base ? core_find_event(subject->base, event->code) : NULL;

        if (known && g_str_equal(known->source, event->source)) {
            continue;
        }
        g_string_append_printf(table, "| `%#06x` | `%s` | %s | %s |\n",
                               event->code, event->name, pmu_event_kind(event),
                               event->source);
    }
    if (!g_str_has_suffix(page, table->str)) {
        g_printerr("%s", table->str);
        g_test_fail_printf("%s must end with the table above", subject->page);
    }
}

static void test_rows(const void *data)
{
    const Core *core = ((const Subject *)data)->core;

    for (const PmuEvent *event = core->events; event->name; event++) {
        g_assert_true(core_find_event(core, event->code) == event);
        g_assert_cmpint(__builtin_popcountll(event->signals >> BANK_SIZE), ==,
                        signals_count(event->signals) > 0);
    }
}

/* The manual names each of these as not modelled. */
static bool is_left_out(const char *name)
{
    return g_strv_contains((const char *[]){"sw_incr", "hw_interrupts.masked",
                                            "hw_interrupts.pending_and_masked",
                                            "ld_head.dtlb_miss",
                                            "ld_head.dtlb_miss_at_ret", NULL},
                           name);
}

static void test_perf_list(const void *data)
{
    const Subject *subject = data;
    g_autofree char *text = contents("PERFBOARD_BUILD", subject->list);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);

    g_assert_cmpuint(g_strv_length(lines), >, 100);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) words = g_strsplit(*line, " ", -1);
        uint32_t code = 0;

        for (int i = 0; i < 5; i++) {
            static const int shifts[] = {0, 8, 18, 23, 24};

            code |= strtoul(words[i], NULL, 0) << shifts[i];
        }
        if (!core_find_event(subject->core, code) && !is_left_out(words[5])) {
            g_test_fail_printf("%s, %#x, has no row", words[5], code);
        }
    }
}

int main(int argc, char **argv)
{
    static const Subject subjects[] = {
        {&intel_icelake.core, "docs/icelake-events.md",
         "hw-pmu/tests/icelake.txt", NULL},
        {&intel_sapphirerapids.core, "docs/golden-cove-events.md",
         "hw-pmu/tests/sapphirerapids.txt", &intel_icelake.core},
        {&intel_alderlake.core, "docs/golden-cove-events.md",
         "hw-pmu/tests/alderlake-cpu_core.txt", &intel_icelake.core},
        {&intel_gracemont.core, "docs/gracemont-events.md",
         "hw-pmu/tests/alderlake-cpu_atom.txt", NULL},
        {&arm_neoverse_n1, "docs/arm-events.md", "hw-pmu/tests/neoverse-n1.txt",
         NULL},
        {&arm_neoverse_n2, "docs/armv9-events.md",
         "hw-pmu/tests/neoverse-n2-v2.txt", &arm_neoverse_n1},
    };
    static const struct {
        const char *name;
        GTestDataFunc run;
    } tests[] = {
        {"manual", test_manual},
        {"rows", test_rows},
        {"perf-list", test_perf_list},
    };

    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(subjects); i++) {
        for (size_t j = 0; j < G_N_ELEMENTS(tests); j++) {
            g_autofree char *list = g_path_get_basename(subjects[i].list);
            g_autofree char *path =
                g_strdup_printf("/events/%s/%s", list, tests[j].name);

            g_test_add_data_func(path, &subjects[i], tests[j].run);
        }
    }
    return g_test_run();
}
