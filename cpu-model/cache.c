/*
 * A set-associative store of keys, whose sets evict their oldest.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "cpu-model/cache.h"

#include <glib.h>
#include <string.h>

#define MIN_WAYS 8

uint32_t cache_ways(uint64_t entries)
{
    while (entries / 2 >= MIN_WAYS) {
        if (entries % 2) {
            return 0;
        }
        entries /= 2;
    }
    return entries >= MIN_WAYS ? entries : 0;
}

void cache_create(Cache *cache, uint64_t entries)
{
    cache->ways = cache_ways(entries);
    g_assert(cache->ways);
    cache->sets = entries / cache->ways;
    cache->keys = g_new(uint64_t, entries);
    cache->tags = g_new(CacheSet, cache->sets);
    cache_clear(cache);
}

void cache_destroy(Cache *cache)
{
    g_free(cache->keys);
    g_free(cache->tags);
}

void cache_clear(Cache *cache)
{
    for (size_t i = 0; i < (size_t)cache->sets * cache->ways; i++) {
        cache_put(&cache->keys[i], CACHE_VACANT);
    }
    memset(cache->tags, 0, sizeof(CacheSet) * cache->sets);
}

uint64_t cache_evict(Cache *cache, uint64_t key)
{
    uint64_t *way = cache_find(cache, key);
    uint64_t held = way ? *way : CACHE_VACANT;

    if (way) {
        cache_put(way, CACHE_VACANT);
    }
    return held;
}

uint64_t cache_peek(const Cache *cache, uint64_t key)
{
    const uint64_t *set = &cache->keys[cache_set(cache, key) * cache->ways];

    for (uint32_t i = 0; i < cache->ways; i++) {
        uint64_t held = __atomic_load_n(&set[i], __ATOMIC_RELAXED);

        if ((held & CACHE_KEY) == key) {
            return held;
        }
    }
    return CACHE_VACANT;
}
