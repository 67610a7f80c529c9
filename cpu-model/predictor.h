/*
 * The branch predictor: two-bit counters indexed by address and recent
 * directions, a table of indirect targets indexed by address and recent
 * targets, and a return stack. Direct targets are always known.
 *
 * It runs for every branch, so it is all inline. Zeroes are its reset state.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef CPU_MODEL_PREDICTOR_H
#define CPU_MODEL_PREDICTOR_H

#include <stdbool.h>

#include "cpu-model/signals.h"

#define PREDICTOR_COUNTERS 16384
#define PREDICTOR_DIRECTIONS 12
#define PREDICTOR_TARGETS 2048
#define PREDICTOR_RETURNS 32

typedef struct Predictor {
    uint32_t directions;
    uint32_t path;
    uint32_t depth;
    uint64_t returns[PREDICTOR_RETURNS];
    uint64_t targets[PREDICTOR_TARGETS];
    int8_t counters[PREDICTOR_COUNTERS]; /* -2 to 1; negative is not taken */
} Predictor;

static inline uint32_t predictor_hash(uint64_t address)
{
    return (address * UINT64_C(0x9e3779b97f4a7c15)) >> 40;
}

/* Each of these learns the outcome, and returns whether it was foreseen. */

static inline bool predictor_direction(Predictor *p, uint64_t pc, bool taken)
{
    uint32_t history = p->directions % (1 << PREDICTOR_DIRECTIONS);
    int8_t *counter =
        &p->counters[(predictor_hash(pc) ^ history) % PREDICTOR_COUNTERS];
    int8_t old = *counter;

    *counter = (int8_t)(taken ? old + (old < 1) : old - (old > -2));
    p->directions = history << 1 | taken;
    return (old >= 0) == taken;
}

static inline bool predictor_target(Predictor *p, uint64_t pc, uint64_t target)
{
    uint64_t *entry =
        &p->targets[(predictor_hash(pc) ^ p->path) % PREDICTOR_TARGETS];
    bool foreseen = *entry == target;

    *entry = target;
    /* After three more targets this one has left the index. */
    p->path = p->path << 4 ^ predictor_hash(target);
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
