/*
 * What a miss of the TLBs costs. Pages of every size share each TLB.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "cpu-model/tlb.h"

#include <string.h>

#include "cpu-model/timing.h"

#define NO_PAGE UINT64_MAX
#define GIANT_PAGE_BITS 30

/* A key is the low bits of the virtual page, a hash of the rest, and this. */
#define KEY_PAGE_BITS 20
#define KEY_HUGE (UINT64_C(1) << 60)

void tlbs_init(Tlbs *tlbs, const CoreTiming *core, MapFunction *map)
{
    tlbs->map = map;
    cache_create(&tlbs->first[0], core->size[TIMING_DTLB]);
    cache_create(&tlbs->first[1], core->size[TIMING_ITLB]);
    cache_create(&tlbs->second, core->size[TIMING_STLB]);
}

void tlbs_destroy(Tlbs *tlbs)
{
    cache_destroy(&tlbs->first[0]);
    cache_destroy(&tlbs->first[1]);
    cache_destroy(&tlbs->second);
}

void tlbs_reset(Tlbs *tlbs)
{
    cache_clear(&tlbs->first[0]);
    cache_clear(&tlbs->first[1]);
    cache_clear(&tlbs->second);
    tlbs->any_known = true;
    tlbs_forget_all(tlbs);
}

void tlbs_forget_page(Tlbs *tlbs, uint64_t address)
{
    size_t place = (address >> PAGE_BITS) % KNOWN_PAGES;

    tlbs->known[0].pages[place].page = NO_PAGE;
    tlbs->known[1].pages[place].page = NO_PAGE;
}

void tlbs_forget_all(Tlbs *tlbs)
{
    if (tlbs->any_known) {
        memset(tlbs->known[0].pages, 0xff, sizeof(tlbs->known[0].pages));
        memset(tlbs->known[1].pages, 0xff, sizeof(tlbs->known[1].pages));
        tlbs->any_known = false;
    }
}

static uint64_t tlbs_key(uint64_t address, const Mapping *mapping)
{
    uint64_t page = address >> mapping->page_bits;
    uint64_t frame = mapping->physical >> mapping->page_bits;
    uint64_t hash = hash_word(hash_word(page) ^ frame) >> 24;

    return page % (1 << KEY_PAGE_BITS) | hash << KEY_PAGE_BITS |
           (mapping->page_bits > PAGE_BITS ? KEY_HUGE : 0);
}

static void tlbs_forget_entry(KnownPages *known, uint64_t key)
{
    bool huge = key & KEY_HUGE;
    size_t first = huge ? 0 : key % KNOWN_PAGES;

    if (key == CACHE_VACANT) {
        return;
    }
    for (size_t i = first; i < (huge ? KNOWN_PAGES : first + 1); i++) {
        if (known->keys[i] == key) {
            known->pages[i].page = NO_PAGE;
        }
    }
}

static void tlbs_miss(Timing *t, AccessKind kind, uint64_t key,
                      unsigned page_bits, uint64_t start,
                      Translation *translation)
{
    AccessKind side = kind == ACCESS_PREFETCH ? ACCESS_LOAD : kind;
    Signal outcome = SIGNAL_LOAD_STLB;

    translation->walked = !cache_use(&t->tlbs.second, key);
    translation->cycles = t->core.stlb_latency;
    if (translation->walked) {
        translation->cycles = t->core.walk_latency;
        outcome = page_bits >= GIANT_PAGE_BITS ? SIGNAL_LOAD_WALK_1G
                  : page_bits > PAGE_BITS      ? SIGNAL_LOAD_WALK_2M
                                               : SIGNAL_LOAD_WALK_4K;
        timeline_mark(&t->timeline, GAUGE_LOAD_WALKS + side, start,
                      start + ticks(translation->cycles));
    }
    t->counts[outcome + side * TLB_OUTCOMES]++;
}

bool tlbs_translate(Timing *t, AccessKind kind, uint64_t address,
                    uint64_t start, Translation *translation)
{
    bool code = kind == ACCESS_FETCH;
    KnownPages *known = &t->tlbs.known[code];
    Cache *first = &t->tlbs.first[code];
    uint64_t page = address >> PAGE_BITS, key;
    Mapping mapping;

    *translation = (Translation){0};
    if (!tlbs_unknown(&t->tlbs, code, address, &translation->physical)) {
        return true;
    }
    if (!t->tlbs.map(t, address, code, &mapping)) {
        return false;
    }
    translation->physical =
        mapping.physical % (UINT64_C(1) << (LLC_LINE_BITS + LINE_BITS));
    key = tlbs_key(address, &mapping);
    if (!cache_find(first, key)) {
        tlbs_forget_entry(known, cache_add(first, key, 0));
        tlbs_miss(t, kind, key, mapping.page_bits, start, translation);
    }
    known->pages[page % KNOWN_PAGES] =
        (struct KnownPage){page, translation->physical - address};
    known->keys[page % KNOWN_PAGES] = key;
    t->tlbs.any_known = true;
    return true;
}
