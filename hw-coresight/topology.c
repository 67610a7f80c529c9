/*
 * The three topologies: one ETR for all CPUs, for each two, or for each one.
 * ETEs can also do without any, and feed their TRBEs.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-coresight/topology.h"

#define CLUSTER_CPUS 2

static unsigned topology_add(Topology *t, NodeKind kind)
{
    static const char *const prefixes[] = {
        [NODE_ETM] = "etm",
        [NODE_FUNNEL] = "funnel",
        [NODE_REPLICATOR] = "replicator",
        [NODE_ETF] = "tmc_etf",
        [NODE_ETB] = "tmc_etb",
        [NODE_ETR] = "tmc_etr",
        [NODE_ETE] = "ete",
        [NODE_TRBE] = "trbe",
    };
    TopologyNode *node = &t->nodes[t->count];
    unsigned index = 0;

    g_assert(t->count < TOPOLOGY_MAX_NODES);
    for (unsigned i = 0; i < t->count; i++) {
        index += t->nodes[i].kind == kind;
    }
    node->kind = kind;
    g_snprintf(node->name, sizeof(node->name), "%s%u", prefixes[kind], index);
    return t->count++;
}

/* Add a node that is fed by @count nodes, starting at @first. */
static unsigned topology_add_after(Topology *t, NodeKind kind, unsigned first,
                                   unsigned count)
{
    unsigned to = topology_add(t, kind);

    for (unsigned i = 0; i < count; i++) {
        TopologyNode *from = &t->nodes[first + i];

        from->output[from->outputs].node = to;
        from->output[from->outputs++].port = t->nodes[to].inputs++;
    }
    return to;
}

static void topology_wire_shared(Topology *t, unsigned cpus)
{
    unsigned last = 0;

    for (unsigned cpu = 0; cpu < cpus; cpu += CS_MAX_INPUTS) {
        last = topology_add_after(t, NODE_FUNNEL, cpu,
                                  MIN(CS_MAX_INPUTS, cpus - cpu));
    }
    if (cpus > CS_MAX_INPUTS) {
        last = topology_add_after(t, NODE_FUNNEL, cpus, t->count - cpus);
    }
    last = topology_add_after(t, NODE_ETF, last, 1);
    last = topology_add_after(t, NODE_REPLICATOR, last, 1);
    topology_add_after(t, NODE_ETR, last, 1);
    topology_add_after(t, NODE_ETB, last, 1);
}

static void topology_wire_cluster(Topology *t, unsigned cpus)
{
    for (unsigned cpu = 0; cpu < cpus; cpu += CLUSTER_CPUS) {
        unsigned funnel = topology_add_after(t, NODE_FUNNEL, cpu,
                                             MIN(CLUSTER_CPUS, cpus - cpu));

        topology_add_after(t, NODE_ETR, funnel, 1);
    }
}

static void topology_wire_percpu(Topology *t, unsigned cpus)
{
    for (unsigned cpu = 0; cpu < cpus; cpu++) {
        topology_add_after(t, NODE_ETR, cpu, 1);
    }
}

static void topology_wire_trbes(Topology *t, unsigned cpus)
{
    for (unsigned cpu = 0; cpu < cpus; cpu++) {
        topology_add_after(t, NODE_TRBE, cpu, 1);
    }
}

const char *const topology_names[] = {
    [TOPOLOGY_SHARED] = "shared",
    [TOPOLOGY_CLUSTER] = "cluster",
    [TOPOLOGY_PERCPU] = "percpu",
    [TOPOLOGY_KINDS] = NULL,
};

static int topology_find(const char *name, GError **error)
{
    for (int kind = 0; kind < TOPOLOGY_KINDS; kind++) {
        if (g_str_equal(name, topology_names[kind])) {
            return kind;
        }
    }
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                "there is no topology '%s': use shared, cluster or percpu",
                name);
    return -1;
}

static Topology *topology_build(NodeKind source, const char *name,
                                unsigned cpus, GError **error)
{
    static void (*const wire[TOPOLOGY_KINDS])(Topology * t, unsigned cpus) = {
        [TOPOLOGY_SHARED] = topology_wire_shared,
        [TOPOLOGY_CLUSTER] = topology_wire_cluster,
        [TOPOLOGY_PERCPU] = topology_wire_percpu,
    };
    int kind = name ? topology_find(name, error) : 0;
    Topology *t;

    if (kind < 0) {
        return NULL;
    }
    if (cpus < 1 || cpus > TOPOLOGY_MAX_CPUS) {
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                    "CoreSight serves 1 to %d CPUs, not %u", TOPOLOGY_MAX_CPUS,
                    cpus);
        return NULL;
    }
    t = g_new0(Topology, 1);
    for (unsigned cpu = 0; cpu < cpus; cpu++) {
        topology_add(t, source);
    }
    (name ? wire[kind] : topology_wire_trbes)(t, cpus);
    return t;
}

Topology *topology_new(const char *name, unsigned cpus, GError **error)
{
    return topology_build(NODE_ETM, name, cpus, error);
}

Topology *topology_new_armv9(const char *name, unsigned cpus, GError **error)
{
    return topology_build(NODE_ETE, name, cpus, error);
}
