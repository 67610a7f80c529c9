/*
 * The tagged tables of the branch predictor. The host cannot foresee which of
 * them match, so what runs for every branch avoids branching on that.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "cpu-model/predictor.h"

/*
 * The entry of a branch that is not steady: a two-bit counter, its latest
 * direction, and how often in a row it has gone that way. That run is part of
 * the longer histories, and so tells where a loop ends.
 */
#define BRANCH_COUNTER 0x3
#define BRANCH_LATEST 0x4
#define BRANCH_RUN_SHIFT 3
#define BRANCH_MAX_RUN 0xff
#define BRANCH_VARIES 0x8000

/* A pattern is a tag above a three-bit counter, which is sure unless 3 or 4. */
#define PATTERN_COUNTER 0x7
#define PATTERN_UNSURE 3

/* A target is a tag, a hash of the address, and whether it was right lately. */
#define TARGET_TAG 0xffff0000
#define TARGET_ADDRESS 0xfffe
#define TARGET_SURE 0x1
#define PATH_BITS 5

static unsigned predictor_count(unsigned counter, unsigned most, bool up)
{
    return counter + (up & (counter < most)) - (!up & (counter > 0));
}

static bool predictor_is_sure(uint16_t pattern)
{
    return (unsigned)(pattern & PATTERN_COUNTER) - PATTERN_UNSURE > 1;
}

static uint16_t predictor_next_entry(uint16_t entry, bool taken)
{
    unsigned run = entry >> BRANCH_RUN_SHIFT & BRANCH_MAX_RUN;

    run = (run + 1) & -(unsigned)(!!(entry & BRANCH_LATEST) == taken);
    if (run > BRANCH_MAX_RUN) {
        return predictor_steady(taken);
    }
    return BRANCH_VARIES | run << BRANCH_RUN_SHIFT | taken * BRANCH_LATEST |
           predictor_count(entry & BRANCH_COUNTER, BRANCH_COUNTER, taken);
}

/* Now and then a new entry skips a table, or two could fight for ever. */
static bool predictor_skips(Predictor *p)
{
    return hash_word(++p->additions) >> 62 == 0;
}

/* Take over a place in one of the tables from @first on, or make one unsure. */
static void predictor_add_pattern(uint16_t **places, const uint16_t *tags,
                                  int first, bool taken)
{
    for (int i = first; i < PREDICTOR_TABLES; i++) {
        uint16_t old = *places[i];

        if ((old & ~PATTERN_COUNTER) == tags[i]) {
            continue;
        }
        if (!old || !predictor_is_sure(old)) {
            *places[i] = tags[i] | (PATTERN_UNSURE + taken);
            return;
        }
        *places[i] += (old & PATTERN_COUNTER) < PATTERN_UNSURE ? 1 : -1;
    }
}

static bool predictor_consult(Predictor *p, uint16_t entry, uint64_t pc,
                              bool taken)
{
    uint64_t branch = hash_word(pc), run = entry & ~BRANCH_COUNTER;
    const uint64_t histories[PREDICTOR_TABLES] = {
        p->directions % (1 << 10),
        p->directions % (1 << 24) | run << 24,
        p->directions + hash_word(run),
    };
    uint16_t *places[PREDICTOR_TABLES], tags[PREDICTOR_TABLES];
    bool guess = (entry & BRANCH_COUNTER) > 1;
    int decided = 0;

#pragma GCC unroll 3
    for (int i = 0; i < PREDICTOR_TABLES; i++) {
        uint64_t hash = hash_word(histories[i] ^ branch);
        uint16_t *place =
            &p->patterns[i][hash >> (64 - PREDICTOR_PATTERN_BITS)];
        uint16_t tag = hash >> (48 - PREDICTOR_PATTERN_BITS) & ~PATTERN_COUNTER;
        unsigned counter = *place ^ tag;
        bool matches = counter <= PATTERN_COUNTER;
        bool decides = matches & predictor_is_sure(counter);

        guess ^= decides & (guess ^ (counter > PATTERN_UNSURE));
        decided += -(int)decides & (i + 1 - decided);
        *place += -(unsigned)matches &
                  (predictor_count(counter, PATTERN_COUNTER, taken) - counter);
        places[i] = place;
        tags[i] = tag;
    }
    if (guess != taken) {
        predictor_add_pattern(places, tags, decided + predictor_skips(p),
                              taken);
    }
    return guess == taken;
}

bool predictor_pattern(Predictor *p, uint16_t *entry, uint64_t pc, bool taken)
{
    uint16_t old = *entry;

    if (old & BRANCH_VARIES) {
        *entry = predictor_next_entry(old, taken);
        return predictor_consult(p, old, pc, taken);
    }
    /* A branch that was never seen is expected to fall through. */
    if (!old) {
        *entry = predictor_steady(taken);
        return !taken;
    }
    *entry = BRANCH_VARIES | (taken ? BRANCH_LATEST | 1 : 2);
    return false;
}

/* A place that was right lately gets a second chance. */
static bool predictor_replace_target(uint32_t *place, uint32_t target)
{
    bool replaces = !(*place & TARGET_SURE);

    *place = replaces ? target : *place & ~TARGET_SURE;
    return replaces;
}

bool predictor_target(Predictor *p, uint64_t pc, uint64_t target)
{
    uint64_t branch = hash_word(pc), mixed = hash_word(target);
    const uint64_t histories[PREDICTOR_TABLES] = {
        0,
        p->path % (1 << 3 * PATH_BITS) | p->directions % (1 << 4) << 16,
        p->path << 14 | p->directions % (1 << 14),
    };
    uint32_t address = mixed >> 48 & TARGET_ADDRESS;
    uint32_t *places[PREDICTOR_TABLES], right[PREDICTOR_TABLES];
    int decided = 0;

#pragma GCC unroll 3
    for (int i = 0; i < PREDICTOR_TABLES; i++) {
        uint64_t hash = hash_word(histories[i] ^ branch);

        places[i] = &p->targets[i][hash >> (64 - PREDICTOR_TARGET_BITS)];
        right[i] =
            (hash >> (32 - PREDICTOR_TARGET_BITS) & TARGET_TAG) | address;
        decided = (*places[i] ^ right[i]) & TARGET_TAG ? decided : i;
    }
    p->path = p->path << PATH_BITS | mixed >> (64 - PATH_BITS);
    if ((*places[decided] & ~TARGET_SURE) == right[decided]) {
        *places[decided] |= TARGET_SURE;
        return true;
    }
    predictor_replace_target(places[decided], right[decided]);
    for (int i = decided + 1 + predictor_skips(p); i < PREDICTOR_TABLES; i++) {
        if (predictor_replace_target(places[i], right[i])) {
            break;
        }
    }
    return false;
}

bool predictor_knows(Predictor *p, uint64_t pc)
{
    uint64_t hash = hash_word(pc);
    uint16_t *place = &p->taken[hash >> (64 - PREDICTOR_PATTERN_BITS)];
    uint16_t tag = hash >> 32, old = *place;

    *place = tag;
    return old == tag;
}
