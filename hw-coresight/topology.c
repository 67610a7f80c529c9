/*
 * The three topologies: one ETR for all CPUs, for each two, or for each one.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-coresight/topology.h"

#define CLUSTER_CPUS 2

static unsigned add(Topology *t, NodeKind kind)
{
    static const char *const prefixes[] = {
        [NODE_ETM] = "etm",
        [NODE_FUNNEL] = "funnel",
        [NODE_REPLICATOR] = "replicator",
        [NODE_ETF] = "tmc_etf",
        [NODE_ETB] = "tmc_etb",
        [NODE_ETR] = "tmc_etr",
    };
    TopologyNode *node = &t->nodes[t->count];
    unsigned index = 0;

    for (unsigned i = 0; i < t->count; i++) {
        index += t->nodes[i].kind == kind;
    }
    node->kind = kind;
    g_snprintf(node->name, sizeof(node->name), "%s%u", prefixes[kind], index);
    return t->count++;
}

/* Add a node that is fed by @count nodes, starting at @first. */
static unsigned add_after(Topology *t, NodeKind kind, unsigned first,
                          unsigned count)
{
    unsigned to = add(t, kind);

    for (unsigned i = 0; i < count; i++) {
        TopologyNode *from = &t->nodes[first + i];

        from->output[from->outputs].node = to;
        from->output[from->outputs++].port = t->nodes[to].inputs++;
    }
    return to;
}

static void wire_shared(Topology *t, unsigned cpus)
{
    unsigned last = 0;

    for (unsigned cpu = 0; cpu < cpus; cpu += CS_MAX_INPUTS) {
        last = add_after(t, NODE_FUNNEL, cpu, MIN(CS_MAX_INPUTS, cpus - cpu));
    }
    if (cpus > CS_MAX_INPUTS) {
        last = add_after(t, NODE_FUNNEL, cpus, t->count - cpus);
    }
    last = add_after(t, NODE_ETF, last, 1);
    last = add_after(t, NODE_REPLICATOR, last, 1);
    add_after(t, NODE_ETR, last, 1);
    add_after(t, NODE_ETB, last, 1);
}

static void wire_cluster(Topology *t, unsigned cpus)
{
    for (unsigned cpu = 0; cpu < cpus; cpu += CLUSTER_CPUS) {
        unsigned funnel =
            add_after(t, NODE_FUNNEL, cpu, MIN(CLUSTER_CPUS, cpus - cpu));

        add_after(t, NODE_ETR, funnel, 1);
    }
}

static void wire_percpu(Topology *t, unsigned cpus)
{
    for (unsigned cpu = 0; cpu < cpus; cpu++) {
        add_after(t, NODE_ETR, cpu, 1);
    }
}

Topology *topology_new(const char *name, unsigned cpus, GError **error)
{
    static const struct {
        const char *name;
        void (*wire)(Topology *t, unsigned cpus);
    } choices[] = {
        {"shared", wire_shared},
        {"cluster", wire_cluster},
        {"percpu", wire_percpu},
    };

    if (cpus < 1 || cpus > TOPOLOGY_MAX_CPUS) {
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                    "CoreSight serves 1 to %d CPUs, not %u", TOPOLOGY_MAX_CPUS,
                    cpus);
        return NULL;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(choices); i++) {
        if (g_str_equal(name, choices[i].name)) {
            Topology *t = g_new0(Topology, 1);

            for (unsigned cpu = 0; cpu < cpus; cpu++) {
                add(t, NODE_ETM);
            }
            choices[i].wire(t, cpus);
            return t;
        }
    }
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                "there is no topology '%s': use shared, cluster or percpu",
                name);
    return NULL;
}
