/*
 * The table that ends `perfboard test --controls`, whose runs take hours.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "launcher/suite/report.h"

/* Boards of one architecture share their catalogue, and so their tests. */
static void test_each_board_has_its_own_passes(void)
{
    static const Test test = {.name = "race"};
    static const Board one = {.name = "one"}, two = {.name = "two"};
    Trial trials[] = {
        {.board = &one, .kernel = "patched", .rounds = 20},
        {.board = &two, .kernel = "patched", .rounds = 17},
        {.board = &one, .kernel = "control", .lacks = "fix", .rounds = 19},
        {.board = &two, .kernel = "control", .lacks = "fix", .rounds = 18},
    };
    g_autoptr(GPtrArray) plan = g_ptr_array_new();

    for (size_t i = 0; i < G_N_ELEMENTS(trials); i++) {
        trials[i].test = &test;
        g_ptr_array_add(plan, &trials[i]);
    }
    if (g_test_subprocess()) {
        report_matrix(plan, 20);
        return;
    }
    g_test_trap_subprocess(NULL, 0, 0);
    g_test_trap_assert_passed();
    g_test_trap_assert_stdout("*20/20     19/20     one/race\n"
                              "*17/20     18/20     two/race\n*");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/report/matrix", test_each_board_has_its_own_passes);
    return g_test_run();
}
