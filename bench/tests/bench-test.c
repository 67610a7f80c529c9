/*
 * The benchmark runs and gives every figure. Their values are not tested.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <json-glib/json-glib.h>
#include <math.h>

#include "tests/drive.h"

#define BOARDS 3
#define BENCH(...) DRIVE(bench, __VA_ARGS__)

static char *bench;

static void assert_medians(JsonNode *figures, const char *path, guint count)
{
    g_autofree char *query = g_strconcat(path, ".median", NULL);
    g_autoptr(JsonNode) found = json_path_query(query, figures, NULL);
    JsonArray *medians = json_node_get_array(found);

    g_assert_cmpuint(json_array_get_length(medians), ==, count);
    for (guint i = 0; i < count; i++) {
        double median = json_array_get_double_element(medians, i);

        g_assert_true(isfinite(median) && median > 0);
    }
}

static void test_json(void)
{
    g_autoptr(Ran) ran = BENCH("--json", "--rounds", "1", "--work", "1");
    g_autoptr(JsonNode) figures = NULL;

    ASSERT_STATUS(ran, 0);
    figures = json_from_string(ran->out, NULL);
    g_assert_nonnull(figures);
    assert_medians(figures, "$.*['time against plain'].idle.worst", BOARDS);
    /* Those of ours, and on two boards three plugins and -icount. */
    assert_medians(figures, "$.*['time against idle'].*.mean",
                   6 + 4 + 5 + 2 * 4);
    assert_medians(figures, "$.*['time against plain'].count.gzip", BOARDS);
    assert_medians(figures, "$.*['start to exit against idle'].*.worst",
                   5 + 3 + 5);
    assert_medians(figures, "$.*['throughput of two vCPUs against one'].*.gzip",
                   7 + 6 + 7);
    assert_medians(figures, "$..ratio", 2 * BOARDS);
    assert_medians(figures, "$.*['trace size'].gzip.*", BOARDS);
}

static void test_text(void)
{
    g_autoptr(Ran) ran =
        BENCH("--board", "coresight", "--only", "idle", "--workloads",
              "perl,sort", "--rounds", "2", "--work", "1");

    ASSERT_STATUS(ran, 0);
    ASSERT_MATCH(ran->out, "against plain\n +perl +sort +mean +worst +spread\n"
                           "idle( +[0-9.]+){4} +[0-9]+%\n");
}

static void test_usage(void)
{
    g_autoptr(Ran) ran = BENCH("--only", "idle,nonesuch");
    g_autoptr(Ran) workload = BENCH("--workloads", "sort,nonesuch");

    ASSERT_STATUS(ran, 2);
    ASSERT_MATCH(ran->err, "no case is called 'nonesuch'");
    ASSERT_STATUS(workload, 2);
    ASSERT_MATCH(workload->err, "no workload is called 'nonesuch'");
}

int main(int argc, char **argv)
{
    drive_init(&argc, &argv);
    bench = built("bench/bench");
    g_test_add_func("/bench/json", test_json);
    g_test_add_func("/bench/text", test_text);
    g_test_add_func("/bench/usage", test_usage);
    return g_test_run();
}
