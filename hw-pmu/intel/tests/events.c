/*
 * The manual lists the events of the table: all of them, and no others.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <glib.h>
#include <string.h>

#include "hw-pmu/intel/core.h"

static void test_manual(void)
{
    g_autofree char *path = g_build_filename(g_getenv("PERFBOARD_SOURCE"),
                                             "docs/icelake-events.md", NULL);
    g_autoptr(GString) table = g_string_new("|---|---|---|---|\n");
    g_autofree char *page = NULL;

    for (const PmuEvent *event = intel_icelake.core.events; event->name;
         event++) {
        g_string_append_printf(
            table, "| `%#06x` | `%s` | %s | %s |\n", event->code, event->name,
            pmu_event_is_exact(event) ? "exact" : "modelled", event->source);
    }
    g_assert_true(g_file_get_contents(path, &page, NULL, NULL));
    if (!g_str_has_suffix(page, table->str)) {
        g_printerr("%s", table->str);
        g_test_fail_printf("%s must end with the table above", path);
    }
}

static void test_codes_are_unique(void)
{
    for (const PmuEvent *event = intel_icelake.core.events; event->name;
         event++) {
        g_assert_true(core_find_event(&intel_icelake.core, event->code) ==
                      event);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/icelake-events/manual", test_manual);
    g_test_add_func("/icelake-events/unique", test_codes_are_unique);
    return g_test_run();
}
