/*
 * Pictures of a topology. In the terminal, trace flows from left to right: a
 * node stands one column after its first input, and on that input's row.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-coresight/topology.h"

#include <string.h>

#define ROWS (TOPOLOGY_MAX_CPUS + CS_MAX_OUTPUTS)
#define COLUMNS 8

enum {
    LEFT = 1,
    RIGHT = 2,
    UP = 4,
    DOWN = 8
};

typedef struct Place {
    unsigned row;
    unsigned column;
} Place;

typedef struct Grid {
    const char *name[ROWS][COLUMNS];
    unsigned joint[ROWS][COLUMNS]; /* the wires to the right of the name */
    int width[COLUMNS];
} Grid;

static void topology_draw_wire(Grid *grid, Place from, unsigned to_row)
{
    grid->joint[from.row][from.column] |= LEFT;
    grid->joint[to_row][from.column] |= RIGHT;
    for (unsigned row = MIN(from.row, to_row); row < MAX(from.row, to_row);
         row++) {
        grid->joint[row][from.column] |= DOWN;
        grid->joint[row + 1][from.column] |= UP;
    }
}

static void topology_lay_out(const Topology *t, Grid *grid)
{
    Place places[TOPOLOGY_MAX_NODES] = {0};

    for (unsigned i = 0; i < t->count; i++) {
        const TopologyNode *node = &t->nodes[i];
        Place here = node->inputs == 0 ? (Place){i, 0} : places[i];

        grid->name[here.row][here.column] = node->name;
        grid->width[here.column] =
            MAX(grid->width[here.column], (int)strlen(node->name));
        for (unsigned out = 0; out < node->outputs; out++) {
            Place *next = &places[node->output[out].node];

            if (node->output[out].port == 0) {
                *next = (Place){here.row + out, here.column + 1};
            }
            topology_draw_wire(grid, here, next->row);
        }
    }
}

static const char *topology_joint_text(unsigned joint)
{
    static const char *const texts[16] = {
        [LEFT | RIGHT] = "───", [LEFT | RIGHT | DOWN] = "─┬─",
        [LEFT | UP] = "─┘ ",    [LEFT | UP | DOWN] = "─┤ ",
        [RIGHT | UP] = " └─",   [UP | DOWN] = " │ ",
    };

    return texts[joint] ? texts[joint] : "   ";
}

char *topology_to_text(const Topology *topology)
{
    GString *text = g_string_new(NULL);
    Grid grid = {0};

    topology_lay_out(topology, &grid);
    for (unsigned row = 0; row < ROWS; row++) {
        g_autoptr(GString) line = g_string_new(NULL);

        for (unsigned column = 0; column < COLUMNS; column++) {
            const char *name = grid.name[row][column];

            g_string_append_printf(
                line, "%-*s %s ", grid.width[column], name ? name : "",
                topology_joint_text(grid.joint[row][column]));
        }
        if (*g_strchomp(line->str)) {
            g_string_append_printf(text, "%s\n", line->str);
        }
    }
    return g_string_free(text, false);
}

char *topology_to_dot(const Topology *topology)
{
    GString *dot = g_string_new("digraph coresight {\n"
                                "    rankdir=LR;\n"
                                "    node [shape=box];\n");

    for (unsigned i = 0; i < topology->count; i++) {
        const TopologyNode *node = &topology->nodes[i];

        if (node->inputs == 0) {
            g_string_append_printf(dot, "    cpu%u [shape=ellipse];\n", i);
            g_string_append_printf(dot, "    cpu%u -> %s;\n", i, node->name);
        }
        for (unsigned out = 0; out < node->outputs; out++) {
            g_string_append_printf(
                dot, "    %s -> %s;\n", node->name,
                topology->nodes[node->output[out].node].name);
        }
    }
    return g_string_free(g_string_append(dot, "}\n"), false);
}
