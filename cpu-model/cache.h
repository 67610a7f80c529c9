/*
 * A set-associative store of keys, whose sets evict their oldest. Every cache
 * and TLB of the timing model is one.
 *
 * First in, first out means that a hit changes nothing, so that a small table
 * of keys known to be present can answer most look-ups with one comparison.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef CPU_MODEL_CACHE_H
#define CPU_MODEL_CACHE_H

#include <stdbool.h>
#include <stdint.h>

#define CACHE_KNOWN 2048

typedef struct Cache {
    uint64_t known[CACHE_KNOWN]; /* some of the keys, by their low bits */
    uint64_t *keys;
    uint8_t *oldest; /* the way that each set replaces next */
    uint32_t sets;
    uint32_t ways;
} Cache;

/* The ways (8 to 15) that give a power of two of sets, or 0 if none do. */
uint32_t cache_ways(uint64_t entries);

void cache_create(Cache *cache, uint64_t entries);
void cache_destroy(Cache *cache);
void cache_clear(Cache *cache);

/* Drop @key. Its way stays empty until its turn comes. */
void cache_evict(Cache *cache, uint64_t key);

/* The slow half of cache_use(). */
bool cache_search(Cache *cache, uint64_t key);

/* True only if @key is there, but not whenever it is. */
static inline bool cache_knows(const Cache *cache, uint64_t key)
{
    return cache->known[key % CACHE_KNOWN] == key;
}

/* Bring @key in if need be. Returns whether it was there. */
static inline bool cache_use(Cache *cache, uint64_t key)
{
    return cache_knows(cache, key) || cache_search(cache, key);
}

#endif
