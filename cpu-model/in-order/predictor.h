/*
 * The in-order core's branch predictor: two-bit counters indexed by address and
 * recent directions, a table of indirect targets indexed by address and recent
 * targets, and a return stack. Direct targets are always known.
 *
 * It runs for every branch, so it is all inline. Zeroes are its reset state.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef CPU_MODEL_IN_ORDER_PREDICTOR_H
#define CPU_MODEL_IN_ORDER_PREDICTOR_H

#include "cpu-model/predictor.h"

#define SIMPLE_COUNTERS 16384
#define SIMPLE_DIRECTIONS 12
#define SIMPLE_TARGETS 2048

typedef struct SimplePredictor {
    uint32_t directions;
    uint32_t path;
    uint32_t depth;
    uint64_t returns[PREDICTOR_RETURNS];
    uint64_t targets[SIMPLE_TARGETS];
    int8_t counters[SIMPLE_COUNTERS]; /* -2 to 1; negative is not taken */
} SimplePredictor;

static inline uint32_t simple_hash(uint64_t address)
{
    return hash_word(address) >> 40;
}

/* Each of these learns the outcome, and returns whether it was foreseen. */

static inline bool simple_direction(SimplePredictor *p, uint64_t pc, bool taken)
{
    uint32_t history = p->directions % (1 << SIMPLE_DIRECTIONS);
    int8_t *counter =
        &p->counters[(simple_hash(pc) ^ history) % SIMPLE_COUNTERS];
    int8_t old = *counter;

    *counter = (int8_t)(taken ? old + (old < 1) : old - (old > -2));
    p->directions = history << 1 | taken;
    return (old >= 0) == taken;
}

static inline bool simple_target(SimplePredictor *p, uint64_t pc,
                                 uint64_t target)
{
    uint64_t *entry = &p->targets[(simple_hash(pc) ^ p->path) % SIMPLE_TARGETS];
    bool foreseen = *entry == target;

    *entry = target;
    /* After three more targets this one has left the index. */
    p->path = p->path << 4 ^ simple_hash(target);
    return foreseen;
}

/* An instruction of this @kind at @pc, followed in memory by @next. */
static inline bool simple_foresees(SimplePredictor *p, Signal kind, uint64_t pc,
                                   uint64_t next, uint64_t target)
{
    if (kind == SIGNAL_CALL || kind == SIGNAL_INDIRECT_CALL) {
        p->returns[p->depth++ % PREDICTOR_RETURNS] = next;
    }
    switch (kind) {
    case SIGNAL_COND_NOT_TAKEN:
    case SIGNAL_COND_TAKEN:
        return simple_direction(p, pc, kind == SIGNAL_COND_TAKEN);
    case SIGNAL_INDIRECT_JUMP:
    case SIGNAL_INDIRECT_CALL:
        return simple_target(p, pc, target);
    case SIGNAL_RETURN:
        return p->returns[--p->depth % PREDICTOR_RETURNS] == target;
    default:
        return true;
    }
}

#endif
