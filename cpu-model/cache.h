/*
 * A set-associative store of keys that evicts the least recently used. Every
 * cache and TLB of the timing model is one.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef CPU_MODEL_CACHE_H
#define CPU_MODEL_CACHE_H

#include <stdbool.h>
#include <stdint.h>

#define CACHE_HINTS 2048

typedef struct CacheEntry {
    uint64_t key;
    uint64_t last_use;
} CacheEntry;

typedef struct Cache {
    CacheEntry *entries;
    uint32_t sets;
    uint32_t ways;
    uint64_t uses;
    /* Where each key was last seen. A wrong hint only costs a search. */
    CacheEntry *hints[CACHE_HINTS];
} Cache;

/* The ways (8 to 15) that give a power of two of sets, or 0 if none do. */
uint32_t cache_ways(uint64_t entries);

void cache_create(Cache *cache, uint64_t entries);
void cache_destroy(Cache *cache);
void cache_clear(Cache *cache);

/* Use @key, bringing it in if need be. Returns whether it was there. */
bool cache_use(Cache *cache, uint64_t key);

void cache_evict(Cache *cache, uint64_t key);

/* Use @key if its hint finds it. If not, nothing changes. */
static inline bool cache_use_hinted(Cache *cache, uint64_t key)
{
    CacheEntry *entry = cache->hints[key % CACHE_HINTS];

    if (entry->key != key) {
        return false;
    }
    entry->last_use = ++cache->uses;
    return true;
}

#endif
