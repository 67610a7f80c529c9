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

static GNode *find_or_add(GNode *parent, const char *name)
{
    Named added = {name, NULL};

    for (GNode *node = parent->children; node; node = node->next) {
        if (g_str_equal(named(node)->name, name)) {
            return node;
        }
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
    g_array_sort(named(node)->samples, compare);
}

static double quantile(const GNode *leaf, double fraction)
{
    const GArray *samples = named(leaf)->samples;
    double place = fraction * (samples->len - 1);
    double below = g_array_index(samples, double, (guint)floor(place));
    double above = g_array_index(samples, double, (guint)ceil(place));

    return below + (above - below) * (place - floor(place));
}

static void print_table(const GNode *table)
{
    printf("\n%s: %s\n%-15s", named(table->parent)->name, named(table)->name,
           "");
    for (GNode *cell = table->children->children; cell; cell = cell->next) {
        printf(" %19s", named(cell)->name);
    }
    for (GNode *row = table->children; row; row = row->next) {
        printf("\n%-15s", named(row)->name);
        for (GNode *cell = row->children; cell; cell = cell->next) {
            g_autofree char *text =
                g_strdup_printf("%.2f (%.2f-%.2f)", quantile(cell, 0.5),
                                quantile(cell, 0.25), quantile(cell, 0.75));

            printf(" %19s", text);
        }
    }
    printf("\n");
}

void figures_print_text(void)
{
    printf("Medians, with the quartiles in brackets.\n");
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
