/*
 * A set-associative store of keys, whose sets evict their oldest.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "cpu-model/cache.h"

#include <glib.h>
#include <string.h>

#define MIN_WAYS 8

/* Keys are line or page numbers, so none is all ones. */
#define VACANT UINT64_MAX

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
    cache->oldest = g_new(uint8_t, cache->sets);
    cache_clear(cache);
}

void cache_destroy(Cache *cache)
{
    g_free(cache->keys);
    g_free(cache->oldest);
}

void cache_clear(Cache *cache)
{
    memset(cache->known, 0xff, sizeof(cache->known));
    memset(cache->keys, 0xff, sizeof(uint64_t) * cache->sets * cache->ways);
    memset(cache->oldest, 0, cache->sets);
}

static void replace(Cache *cache, uint64_t *way, uint64_t key)
{
    uint64_t *known = &cache->known[*way % CACHE_KNOWN];

    *known |= -(uint64_t)(*known == *way);
    *way = key;
}

void cache_evict(Cache *cache, uint64_t key)
{
    uint64_t *set = &cache->keys[(key & (cache->sets - 1)) * cache->ways];

    for (uint32_t way = 0; way < cache->ways; way++) {
        if (set[way] == key) {
            replace(cache, &set[way], VACANT);
        }
    }
}

/* The loops never stop early, since the host could not predict where. */
bool cache_search(Cache *cache, uint64_t key)
{
    uint64_t index = key & (cache->sets - 1);
    uint64_t *set = &cache->keys[index * cache->ways];
    bool hit = false;

#pragma GCC unroll 8
    for (uint32_t way = 0; way < MIN_WAYS; way++) {
        hit |= set[way] == key;
    }
    for (uint32_t way = MIN_WAYS; way < cache->ways; way++) {
        hit |= set[way] == key;
    }
    if (!hit) {
        uint32_t oldest = cache->oldest[index];

        cache->oldest[index] = (oldest + 1) * (oldest + 1 < cache->ways);
        replace(cache, &set[oldest], key);
    }
    cache->known[key % CACHE_KNOWN] = key;
    return hit;
}
