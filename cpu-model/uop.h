/*
 * An operation as the pipeline runs it. An instruction has up to three: its
 * load, its work and its store, or one that steps its address.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef CPU_MODEL_UOP_H
#define CPU_MODEL_UOP_H

#include "cpu-model/core.h"

#define UOPS_PER_INSN 4

typedef enum UopKind {
    UOP_SIMPLE, /* two sources, and at most a port that any sum could use */
    UOP_LOAD,
    UOP_STORE,
    UOP_GENERAL,
    UOP_PREFETCH,
} UopKind;

/* Times are in ticks. */
typedef struct Uop {
    uint16_t latency;
    uint8_t kind;
    union {
        uint8_t operation;
        uint8_t last_byte; /* of a load or store: its size less one */
        uint8_t for_store; /* of a prefetch */
    };
    uint8_t slots;
    uint8_t busy; /* its share of the ports for sums, for loads or for stores */
    uint8_t sources[RECIPE_SOURCES]; /* an address comes first, in two */
    uint8_t results[RECIPE_RESULTS];
} Uop;

/* Fill @uops with those of @recipe on this @core. Returns how many. */
size_t uops_from_recipe(Uop *uops, const Recipe *recipe,
                        const CoreTiming *core);

/* The access by which a string operation moves on to another line. */
Uop uop_of_string(AccessKind kind, const CoreTiming *core);

/* The most that @uop can add to the clock, unless it misses. */
uint64_t uop_hit_ticks(const Uop *uop, const CoreTiming *core);

/* The most that one line can take to arrive. */
static inline uint64_t worst_miss_ticks(const CoreTiming *core)
{
    return ticks(core->walk_latency + core->latency[SOURCE_MEMORY] +
                 2 * core->memory_pace);
}

/* Make a branch part of the comparison before it. */
static inline void uop_fuse(Uop *uop)
{
    uop->operation = OP_NOP;
    uop->latency = uop->slots = uop->busy = 0;
}

#endif
