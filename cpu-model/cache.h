/*
 * A set-associative store of keys, whose sets evict their oldest. Each of a
 * CPU's own caches and TLBs is one.
 *
 * A set keeps a byte of each key's hash in one vector, so that a single
 * comparison rules out most of its ways, and a miss reads no key.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef CPU_MODEL_CACHE_H
#define CPU_MODEL_CACHE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A way holds a key, which is never all ones, and above it these marks. */
#define CACHE_WRITABLE (UINT64_C(1) << 63)
#define CACHE_DIRTY (UINT64_C(1) << 62)
#define CACHE_KEY (CACHE_DIRTY - 1)
#define CACHE_VACANT CACHE_KEY
#define CACHE_MAX_WAYS 15

/* The tag of each way, or 0; and last, the way to be replaced next. */
typedef uint8_t CacheSet __attribute__((vector_size(CACHE_MAX_WAYS + 1)));

typedef struct Cache {
    CacheSet *tags;
    uint64_t *keys;
    uint32_t sets;
    uint32_t ways;
} Cache;

/* The ways (8 to 15) that give a power of two of sets, or 0 if none do. */
uint32_t cache_ways(uint64_t entries);

void cache_create(Cache *cache, uint64_t entries);
void cache_destroy(Cache *cache);
void cache_clear(Cache *cache);

/*
 * Drop @key, and return what its way held, or CACHE_VACANT. The way stays empty
 * until its turn comes.
 */
uint64_t cache_evict(Cache *cache, uint64_t key);

/* For another thread: what the way of @key holds, or CACHE_VACANT. */
uint64_t cache_peek(const Cache *cache, uint64_t key);

/* Every change to a way goes through this, since cache_peek() takes no lock. */
static inline void cache_put(uint64_t *way, uint64_t marked_key)
{
    __atomic_store_n(way, marked_key, __ATOMIC_RELAXED);
}

static inline size_t cache_set(const Cache *cache, uint64_t key)
{
    return key & (cache->sets - 1);
}

/* Above any way's number, which is the set's last byte. */
static inline uint8_t cache_tag(uint64_t key)
{
    uint8_t hash = (key * UINT64_C(0x9e3779b97f4a7c15)) >> 56;

    return hash < CACHE_MAX_WAYS ? hash + CACHE_MAX_WAYS : hash;
}

/* The place of @key among the keys, or NULL. */
static inline uint64_t *cache_find(const Cache *cache, uint64_t key)
{
    typedef uint64_t Halves __attribute__((vector_size(sizeof(CacheSet))));
    size_t set = cache_set(cache, key);
    uint64_t ones = UINT64_MAX / UINT8_MAX, tags = cache_tag(key) * ones;
    Halves same = (Halves)(cache->tags[set] == (CacheSet)(Halves){tags, tags});
    /* Bit 0 of each byte stands for a way of one half, bit 1 of the other. */
    uint64_t likely = (same[0] & ones) | (same[1] & ones << 1);

    for (; likely; likely &= likely - 1) {
        size_t bit = __builtin_ctzll(likely);
        uint64_t *way = &cache->keys[set * cache->ways + bit % 2 * 8 + bit / 8];

        if ((*way & CACHE_KEY) == key) {
            return way;
        }
    }
    return NULL;
}

/* Bring in @key, which is not there. Returns what its way held before. */
static inline uint64_t cache_add(Cache *cache, uint64_t key, uint64_t marks)
{
    size_t set = cache_set(cache, key);
    uint8_t *tags = (uint8_t *)&cache->tags[set];
    uint32_t oldest = tags[CACHE_MAX_WAYS];
    uint64_t *way = &cache->keys[set * cache->ways + oldest];
    uint64_t replaced = *way;

    tags[CACHE_MAX_WAYS] = oldest + 1 < cache->ways ? oldest + 1 : 0;
    tags[oldest] = cache_tag(key);
    cache_put(way, key | marks);
    return replaced;
}

/* Bring @key in if need be. Returns whether it was there. */
static inline bool cache_use(Cache *cache, uint64_t key)
{
    if (cache_find(cache, key)) {
        return true;
    }
    cache_add(cache, key, 0);
    return false;
}

#endif
