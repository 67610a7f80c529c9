/*
 * The cache against a plain queue for each set.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <glib.h>

#include "cpu-model/cache.h"

static void test_shapes(void)
{
    static const uint64_t cases[][2] = {
        {768, 12}, {512, 8}, {20480, 10}, {8, 8},    {15, 15},
        {0, 0},    {7, 0},   {17, 0},     {1000, 0},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_assert_cmpuint(cache_ways(cases[i][0]), ==, cases[i][1]);
    }
}

static void test_first_in_first_out(void)
{
    enum {
        SETS = 4,
        WAYS = 12
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree Cache *cache = g_new(Cache, 1);
    GQueue lists[SETS] = {0};

    cache_create(cache, (uint64_t)SETS * WAYS);
    for (int i = 0; i < 200000; i++) {
        /* Keys that differ by this have the same set, and mostly one tag. */
        uint64_t key =
            g_rand_int_range(random, 1, 41) + g_rand_boolean(random) * 2584;
        GQueue *list = &lists[key % SETS];
        GList *link = g_queue_find(list, GSIZE_TO_POINTER(key));

        if (link && g_rand_int_range(random, 0, 20) == 0) {
            link->data = NULL;
            cache_evict(cache, key);
            continue;
        }
        g_assert_cmpint(cache_use(cache, key), ==, link != NULL);
        if (!link) {
            g_queue_push_head(list, GSIZE_TO_POINTER(key));
        }
        if (list->length > WAYS) {
            g_queue_pop_tail(list);
        }
    }
    for (int set = 0; set < SETS; set++) {
        g_queue_clear(&lists[set]);
    }
    cache_destroy(cache);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/cache/shapes", test_shapes);
    g_test_add_func("/cache/first-in-first-out", test_first_in_first_out);
    return g_test_run();
}
