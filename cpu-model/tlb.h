/*
 * The TLBs. An entry is tagged by its virtual page and by the physical one, so
 * it is never stale and no flush needs to reach it. That is much as on a core
 * that tags entries by address space.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef CPU_MODEL_TLB_H
#define CPU_MODEL_TLB_H

#include "cpu-model/cache.h"
#include "cpu-model/core.h"

#define PAGE_BITS 12
#define KNOWN_PAGES 512
#define TLB_OUTCOMES (SIGNAL_STORE_STLB - SIGNAL_LOAD_STLB)

typedef struct Timing Timing;

typedef struct Mapping {
    uint64_t physical;  /* of the address that was asked for */
    unsigned page_bits; /* PAGE_BITS, or more for a huge page */
} Mapping;

/* Says how @address is mapped now, if it is. The guest must not notice. */
typedef bool MapFunction(Timing *t, uint64_t address, bool code,
                         Mapping *mapping);

/*
 * Some of the small pages that a first-level TLB covers, by their low bits.
 * First in, first out means that a hit changes nothing, so these answer most
 * accesses.
 */
typedef struct KnownPages {
    struct KnownPage {
        uint64_t page;
        uint64_t offset; /* from a virtual address to the physical one */
    } pages[KNOWN_PAGES];
    uint64_t keys[KNOWN_PAGES]; /* of their entries in the TLB */
} KnownPages;

typedef struct Tlbs {
    KnownPages known[2]; /* data, code */
    bool any_known;
    MapFunction *map;
    Cache first[2], second;
} Tlbs;

typedef struct Translation {
    uint64_t physical;
    uint32_t cycles;
    bool walked;
} Translation;

void tlbs_init(Tlbs *tlbs, const CoreTiming *core, MapFunction *map);
void tlbs_destroy(Tlbs *tlbs);
void tlbs_reset(Tlbs *tlbs);

/* The mapping of the small page at @address, or of any, may have changed. */
void tlbs_forget_page(Tlbs *tlbs, uint64_t address);
void tlbs_forget_all(Tlbs *tlbs);

/* For an access that begins at @start. Returns false if it is not mapped. */
bool tlbs_translate(Timing *t, AccessKind kind, uint64_t address,
                    uint64_t start, Translation *translation);

/*
 * 0 if the page is known, and then @physical is true. It is a word and not a
 * bool, so that several can be ORed together.
 */
static inline uint64_t tlbs_unknown(const Tlbs *tlbs, bool code,
                                    uint64_t address, uint64_t *physical)
{
    uint64_t page = address >> PAGE_BITS;
    const struct KnownPage *known =
        &tlbs->known[code].pages[page % KNOWN_PAGES];

    *physical = address + known->offset;
    return known->page ^ page;
}

#endif
