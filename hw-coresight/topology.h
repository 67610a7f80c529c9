/*
 * The ways in which a board can wire its CoreSight components, as plain data.
 * QEMU builds devices from it, and the launcher draws it.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_CORESIGHT_TOPOLOGY_H
#define HW_CORESIGHT_TOPOLOGY_H

#include "hw-coresight/component.h"

#define TOPOLOGY_MAX_CPUS 16
#define TOPOLOGY_MAX_NODES (2 * TOPOLOGY_MAX_CPUS)

typedef enum TopologyKind {
    TOPOLOGY_SHARED, /* the default */
    TOPOLOGY_CLUSTER,
    TOPOLOGY_PERCPU,
    TOPOLOGY_KINDS
} TopologyKind;

/* By TopologyKind, and then NULL. */
extern const char *const topology_names[];

typedef enum NodeKind {
    NODE_ETM,
    NODE_FUNNEL,
    NODE_REPLICATOR,
    NODE_ETF,
    NODE_ETB,
    NODE_ETR,
    NODE_ETE,
    NODE_TRBE,
} NodeKind;

typedef struct TopologyNode {
    NodeKind kind;
    char name[24]; /* as in /sys/bus/coresight/devices */
    unsigned inputs;
    unsigned outputs;
    struct {
        unsigned node;
        unsigned port;
    } output[CS_MAX_OUTPUTS];
} TopologyNode;

/* Node n is the trace unit of CPU n. Every node comes after those that feed it.
 */
typedef struct Topology {
    unsigned count;
    TopologyNode nodes[TOPOLOGY_MAX_NODES];
} Topology;

/* @name is one of topology_names. Free the result with g_free(). */
Topology *topology_new(const char *name, unsigned cpus, GError **error);

/* The same with ETEs. If @name is NULL, each feeds its CPU's own TRBE. */
Topology *topology_new_armv9(const char *name, unsigned cpus, GError **error);

/* Lines of UTF-8 for a terminal, and a Graphviz graph. The caller frees. */
char *topology_to_text(const Topology *topology);
char *topology_to_dot(const Topology *topology);

#endif
