/*
 * A set-associative store of keys that evicts the least recently used.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "cpu-model/cache.h"

#include <glib.h>

#define MIN_WAYS 8

/* Keys are line or page numbers, so none is all ones. */
static const CacheEntry vacant = {.key = UINT64_MAX};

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
    cache->entries = g_new(CacheEntry, entries);
    cache_clear(cache);
}

void cache_destroy(Cache *cache)
{
    g_free(cache->entries);
}

void cache_clear(Cache *cache)
{
    for (uint32_t i = 0; i < cache->sets * cache->ways; i++) {
        cache->entries[i] = vacant;
    }
    for (int i = 0; i < CACHE_HINTS; i++) {
        cache->hints[i] = cache->entries;
    }
    cache->uses = 0;
}

/* The entry that holds @key, or else the one that it would replace. */
static CacheEntry *find(Cache *cache, uint64_t key)
{
    CacheEntry *set = &cache->entries[(key & (cache->sets - 1)) * cache->ways];
    uint64_t oldest = UINT64_MAX;

    for (uint32_t way = 0; way < cache->ways; way++) {
        if (set[way].key == key) {
            return &set[way];
        }
        /* The way rides in the low bits, which spares the host a branch. */
        oldest = MIN(oldest, set[way].last_use << 4 | way);
    }
    return &set[oldest & 0xf];
}

bool cache_use(Cache *cache, uint64_t key)
{
    CacheEntry *entry = find(cache, key);
    bool hit = entry->key == key;

    *entry = (CacheEntry){key, ++cache->uses};
    cache->hints[key % CACHE_HINTS] = entry;
    return hit;
}

void cache_evict(Cache *cache, uint64_t key)
{
    CacheEntry *entry = find(cache, key);

    if (entry->key == key) {
        *entry = vacant;
    }
}
