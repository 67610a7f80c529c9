/*
 * The topologies and their pictures.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <string.h>

#include "hw-coresight/topology.h"

static void expect_text(const char *name, unsigned cpus, const char *expected)
{
    g_autofree Topology *topology = topology_new(name, cpus, NULL);
    g_autofree char *text = topology_to_text(topology);

    g_assert_cmpstr(text, ==, expected);
}

static void test_text(void)
{
    expect_text("shared", 3,
                "etm0 ─┬─ funnel0 ─── tmc_etf0 ─── replicator0 ─┬─ tmc_etr0\n"
                "etm1 ─┤                                        └─ tmc_etb0\n"
                "etm2 ─┘\n");
    expect_text("cluster", 3,
                "etm0 ─┬─ funnel0 ─── tmc_etr0\n"
                "etm1 ─┘\n"
                "etm2 ─── funnel1 ─── tmc_etr1\n");
    expect_text("percpu", 1, "etm0 ─── tmc_etr0\n");
}

static void test_dot(void)
{
    g_autofree Topology *topology = topology_new("shared", 9, NULL);
    g_autofree char *dot = topology_to_dot(topology);

    g_assert_nonnull(strstr(dot, "cpu8 -> etm8;\n    etm8 -> funnel1;\n"));
    g_assert_nonnull(
        strstr(dot, "funnel0 -> funnel2;\n    funnel1 -> funnel2;"));
}

static const TopologyNode *etr_of(const Topology *topology, unsigned cpu)
{
    const TopologyNode *node = &topology->nodes[cpu];

    while (node->outputs) {
        g_assert_cmpuint(node->output[0].port, <, CS_MAX_INPUTS);
        node = &topology->nodes[node->output[0].node];
    }
    return node;
}

static void test_every_size(void)
{
    static const struct {
        const char *name;
        unsigned cpus_per_etr;
    } cases[] = {{"shared", 16}, {"cluster", 2}, {"percpu", 1}};

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        for (unsigned cpus = 1; cpus <= 16; cpus++) {
            g_autofree Topology *t = topology_new(cases[i].name, cpus, NULL);
            g_autofree char *text = topology_to_text(t);

            for (unsigned cpu = 0; cpu < cpus; cpu++) {
                g_autofree char *etr =
                    g_strdup_printf("tmc_etr%u", cpu / cases[i].cpus_per_etr);

                g_assert_cmpstr(etr_of(t, cpu)->name, ==, etr);
                g_assert_nonnull(strstr(text, etr));
            }
        }
    }
}

static void test_errors(void)
{
    g_autoptr(GError) name = NULL;
    g_autoptr(GError) cpus = NULL;

    g_assert_null(topology_new("ring", 2, &name));
    g_assert_nonnull(strstr(name->message, "'ring'"));
    g_assert_null(topology_new("shared", 17, &cpus));
    g_assert_nonnull(strstr(cpus->message, "1 to 16"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/topology/text", test_text);
    g_test_add_func("/topology/dot", test_dot);
    g_test_add_func("/topology/every-size", test_every_size);
    g_test_add_func("/topology/errors", test_errors);
    return g_test_run();
}
