/*
 * What the translator learns about a block of guest code, in the form in
 * which retirement accounting reads it.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef CPU_MODEL_BLOCK_H
#define CPU_MODEL_BLOCK_H

#include <stddef.h>

#include "cpu-model/timing.h"

/* A block is shorter than this, and may be mapped at any multiple of it. */
#define BLOCK_SPAN 1024
#define BLOCK_MAX_INSNS 64

/* An instruction has at most one load and one store that the model sees. */
#define BLOCK_MAX_ACCESSES (2 * BLOCK_MAX_INSNS)

enum {
    INSN_LOADS = 1 << ACCESS_LOAD,
    INSN_STORES = 1 << ACCESS_STORE,
    INSN_LOCKED = 1 << 2,
    /* A string operation, whose accesses come by retire_repeat_access(). */
    INSN_REPEATS = 1 << 3,
    /* Its load is a software prefetch, which the model takes for an L1 hit. */
    INSN_PREFETCHES = 1 << 4,
};

typedef struct BlockInsn {
    uint16_t offset; /* from the block's first byte */
    uint8_t length;
    uint8_t flags;
    uint8_t stall;        /* cycles that a long operation takes */
    uint8_t first_access; /* its load, then its store, in Retire.addresses */
} BlockInsn;

/* Four 16-bit sums in one word, so that one addition accounts for a block. */
enum {
    TALLY_BLOCKS = 0,
    TALLY_INSNS = 16,
    TALLY_LOADS = 32,
    TALLY_STORES = 48,
};

static inline uint64_t block_insn_tally(const BlockInsn *insn)
{
    uint64_t loads = !!(insn->flags & INSN_LOADS);
    uint64_t stores = !!(insn->flags & INSN_STORES);

    return 1 << TALLY_INSNS | loads << TALLY_LOADS | stores << TALLY_STORES;
}

/* The INSN_LOADS and INSN_STORES that leave an address in Retire.addresses. */
static inline unsigned block_insn_accesses(const BlockInsn *insn)
{
    return insn->flags & (INSN_REPEATS | INSN_PREFETCHES)
               ? 0
               : insn->flags & (INSN_LOADS | INSN_STORES);
}

typedef struct Block {
    uint64_t tally;
    uint16_t start; /* its address, modulo BLOCK_SPAN */
    uint16_t last_offset;
    uint16_t size;
    uint16_t stall;
    uint8_t level;
    bool modelled;
    uint8_t insn_count;
    uint8_t access_count;
    uint8_t line_count; /* the cache lines that its code touches */
    uint8_t store_bits[BLOCK_MAX_ACCESSES / 8];
    BlockInsn insns[];
} Block;

/* The bytes that block_build() needs for @insn_count instructions. */
size_t block_size(size_t insn_count);

/*
 * Describe, in @memory, the block at @pc. Of each of @insns it reads the
 * length, flags and stall.
 */
const Block *block_build(void *memory, uint64_t pc, unsigned level,
                         bool modelled, const BlockInsn *insns,
                         size_t insn_count);

/* Whether the last byte of @insn is the block's first in a later line. */
static inline bool block_insn_enters_line(const Block *block,
                                          const BlockInsn *insn)
{
    unsigned first = block->start + insn->offset;

    return (first + insn->length - 1) >> TIMING_LINE_BITS !=
           (first - (insn->offset > 0)) >> TIMING_LINE_BITS;
}

static inline AccessKind block_access_kind(const Block *block, size_t access)
{
    return block->store_bits[access / 8] >> access % 8 & 1;
}

/* The most slots that a modelled @block can take. */
static inline uint64_t block_worst_slots(const Block *block,
                                         const CoreTiming *core)
{
    return timing_worst_slots(core, block->insn_count,
                              block->access_count + block->line_count,
                              block->stall);
}

#endif
