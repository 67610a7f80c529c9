/*
 * The branch predictor, after Seznec's TAGE and ITTAGE: tagged tables that are
 * indexed by ever longer histories, of which the longest that is sure decides.
 * There is a return stack too. Zeroes are its reset state.
 *
 * Most branches always go one way. Only their own entry is read, inline.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef CPU_MODEL_PREDICTOR_H
#define CPU_MODEL_PREDICTOR_H

#include "cpu-model/signals.h"

#define PREDICTOR_BRANCH_BITS 13
#define PREDICTOR_PATTERN_BITS 12
#define PREDICTOR_TARGET_BITS 12
#define PREDICTOR_TABLES 3
#define PREDICTOR_RETURNS 32

typedef struct Predictor {
    uint64_t directions; /* of conditional branches, the latest lowest */
    uint64_t path;       /* a few bits of each indirect target */
    uint32_t depth;      /* of calls */
    uint32_t additions;  /* to the tagged tables */
    uint64_t returns[PREDICTOR_RETURNS];
    uint16_t branches[1 << PREDICTOR_BRANCH_BITS];
    uint16_t patterns[PREDICTOR_TABLES][1 << PREDICTOR_PATTERN_BITS];
    uint32_t targets[PREDICTOR_TABLES][1 << PREDICTOR_TARGET_BITS];
    uint16_t taken[1 << PREDICTOR_PATTERN_BITS]; /* tags of known branches */
} Predictor;

/* The upper bits are the well mixed ones. */
static inline uint64_t hash_word(uint64_t word)
{
    return word * UINT64_C(0x9e3779b97f4a7c15);
}

static inline Signal predictor_miss_signal(Signal kind)
{
    return kind <= SIGNAL_COND_TAKEN
               ? SIGNAL_MISSED_NOT_TAKEN + (kind - SIGNAL_COND_NOT_TAKEN)
               : SIGNAL_MISSED_INDIRECT_JUMP + (kind - SIGNAL_INDIRECT_JUMP);
}

/* The entry of a branch that has gone only this way of late. */
static inline uint16_t predictor_steady(bool taken)
{
    return 1 + taken;
}

/* Each of these learns the outcome, and returns whether it was foreseen. */

bool predictor_pattern(Predictor *p, uint16_t *entry, uint64_t pc, bool taken);
bool predictor_target(Predictor *p, uint64_t pc, uint64_t target);

/* That there is a taken branch at @pc at all. */
bool predictor_knows(Predictor *p, uint64_t pc);

static inline bool predictor_direction(Predictor *p, uint64_t pc, bool taken)
{
    uint16_t *entry = &p->branches[(pc ^ pc >> PREDICTOR_BRANCH_BITS) %
                                   (1 << PREDICTOR_BRANCH_BITS)];
    bool foreseen = *entry == predictor_steady(taken) ||
                    predictor_pattern(p, entry, pc, taken);

    p->directions = p->directions << 1 | taken;
    return foreseen;
}

/* An instruction of this @kind at @pc, followed in memory by @next. */
static inline bool predictor_foresees(Predictor *p, Signal kind, uint64_t pc,
                                      uint64_t next, uint64_t target)
{
    if (kind == SIGNAL_CALL || kind == SIGNAL_INDIRECT_CALL) {
        p->returns[p->depth++ % PREDICTOR_RETURNS] = next;
    }
    switch (kind) {
    case SIGNAL_COND_NOT_TAKEN:
    case SIGNAL_COND_TAKEN:
        return predictor_direction(p, pc, kind == SIGNAL_COND_TAKEN);
    case SIGNAL_INDIRECT_JUMP:
    case SIGNAL_INDIRECT_CALL:
        return predictor_target(p, pc, target);
    case SIGNAL_RETURN:
        return p->returns[--p->depth % PREDICTOR_RETURNS] == target;
    default:
        return true;
    }
}

#endif
