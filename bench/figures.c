/*
 * The benchmark's results, as text and as JSON.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "bench/figures.h"

#include <json-glib/json-glib.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define ROW_WIDTH 15
#define CELL_WIDTH 7

enum {
    BOARD,
    TABLE,
    ROW,
    COLUMN,
    DEPTH
};

/* The first sample adds a node at each depth. A leaf's data is its samples. */
typedef struct Named {
    const char *name;
    GArray *samples;
} Named;

static GNode root;

static Named *named(const GNode *node)
{
    return node->data;
}

static GNode *find(const GNode *parent, const char *name)
{
    GNode *node = parent ? parent->children : NULL;

    while (node && !g_str_equal(named(node)->name, name)) {
        node = node->next;
    }
    return node;
}

static GNode *find_or_add(GNode *parent, const char *name)
{
    GNode *found = find(parent, name);
    Named added = {name, NULL};

    if (found) {
        return found;
    }
    added.samples = g_array_new(false, false, sizeof(double));
    return g_node_append_data(parent, g_memdup2(&added, sizeof(added)));
}

static int compare(const void *a, const void *b)
{
    double left = *(const double *)a, right = *(const double *)b;

    return (left > right) - (left < right);
}

void figures_add(const char *board, const char *table, const char *row,
                 const char *column, double sample)
{
    const char *path[DEPTH] = {board, table, row, column};
    GNode *node = &root;

    for (int depth = BOARD; depth < DEPTH; depth++) {
        node = find_or_add(node, path[depth]);
    }
    g_array_append_val(named(node)->samples, sample);
}

static double quantile(const GNode *leaf, double fraction)
{
    g_autoptr(GArray) samples = g_array_copy(named(leaf)->samples);
    double place = fraction * (samples->len - 1), below, above;

    g_array_sort(samples, compare);
    below = g_array_index(samples, double, (guint)floor(place));
    above = g_array_index(samples, double, (guint)ceil(place));
    return below + (above - below) * (place - floor(place));
}

static void sum_up_row(GNode *row, Worst worst)
{
    guint columns = g_node_n_children(row);
    GNode *chosen = row->children;
    g_autoptr(GArray) means = g_array_new(false, true, sizeof(double));

    g_array_set_size(means, named(chosen)->samples->len);
    for (GNode *cell = row->children; cell; cell = cell->next) {
        for (guint i = 0; i < means->len; i++) {
            g_array_index(means, double, i) +=
                log(g_array_index(named(cell)->samples, double, i)) / columns;
        }
        if (worst * (quantile(cell, 0.5) - quantile(chosen, 0.5)) > 0) {
            chosen = cell;
        }
    }
    for (guint i = 0; i < means->len; i++) {
        double mean = exp(g_array_index(means, double, i));

        g_array_append_val(named(find_or_add(row, "mean"))->samples, mean);
    }
    g_array_append_vals(named(find_or_add(row, "worst"))->samples,
                        named(chosen)->samples->data, means->len);
}

void figures_sum_up(const char *board, const char *table, Worst worst)
{
    GNode *found = find(find(&root, board), table);

    for (GNode *row = found ? found->children : NULL; row; row = row->next) {
        sum_up_row(row, worst);
    }
}

static int cell_width(const GNode *cell)
{
    return MAX((int)strlen(named(cell)->name), CELL_WIDTH);
}

static void print_row(const GNode *row)
{
    double spread = 0;

    printf("%-*s", ROW_WIDTH, named(row)->name);
    for (GNode *cell = row->children; cell; cell = cell->next) {
        double median = quantile(cell, 0.5);
        double furthest =
            MAX(median - quantile(cell, 0.25), quantile(cell, 0.75) - median);

        printf(" %*.2f", cell_width(cell), median);
        spread = MAX(spread, furthest / fabs(median));
    }
    printf(" %*.0f%%\n", CELL_WIDTH - 1, 100 * spread);
}

static void print_table(const GNode *table)
{
    printf("\n%s: %s\n%*s", named(table->parent)->name, named(table)->name,
           ROW_WIDTH, "");
    for (GNode *cell = table->children->children; cell; cell = cell->next) {
        printf(" %*s", cell_width(cell), named(cell)->name);
    }
    printf(" %*s\n", CELL_WIDTH, "spread");
    for (GNode *row = table->children; row; row = row->next) {
        print_row(row);
    }
}

void figures_print_text(void)
{
    printf("Medians. A row's spread is the furthest that a quartile lies from "
           "its median.\n");
    for (GNode *board = root.children; board; board = board->next) {
        for (GNode *table = board->children; table; table = table->next) {
            print_table(table);
        }
    }
}

static JsonObject *leaf_to_json(const GNode *leaf)
{
    JsonObject *object = json_object_new();

    json_object_set_double_member(object, "median", quantile(leaf, 0.5));
    json_object_set_double_member(object, "q1", quantile(leaf, 0.25));
    json_object_set_double_member(object, "q3", quantile(leaf, 0.75));
    json_object_set_int_member(object, "samples", named(leaf)->samples->len);
    return object;
}

static JsonObject *to_json(const GNode *parent)
{
    JsonObject *object = json_object_new();

    for (GNode *node = parent->children; node; node = node->next) {
        json_object_set_object_member(object, named(node)->name,
                                      node->children ? to_json(node)
                                                     : leaf_to_json(node));
    }
    return object;
}

void figures_print_json(void)
{
    g_autoptr(JsonNode) top = json_node_new(JSON_NODE_OBJECT);
    g_autofree char *text = NULL;

    json_node_take_object(top, to_json(&root));
    text = json_to_string(top, true);
    printf("%s\n", text);
}
