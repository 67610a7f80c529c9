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

/* An instruction has at most one load, one store and one new line of code. */
#define BLOCK_MAX_STEPS (3 * BLOCK_MAX_INSNS + 1)

enum {
    INSN_LOADS = 1 << ACCESS_LOAD,
    INSN_STORES = 1 << ACCESS_STORE,
    INSN_LOCKED = 1 << 2,
    /* A string operation, whose accesses come by retire_repeat_access(). */
    INSN_REPEATS = 1 << 3,
};

typedef struct BlockInsn {
    uint16_t offset; /* from the block's first byte */
    uint8_t length;
    uint8_t flags;
    uint8_t stall; /* cycles that a long operation takes */
    uint8_t first_step;
    uint8_t steps;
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

typedef struct Block {
    uint64_t tally;
    const BlockInsn *insns;
    uint16_t start; /* its address, modulo BLOCK_SPAN */
    uint16_t last_offset;
    uint16_t size;
    uint16_t stall;
    uint8_t level;
    bool modelled;
    uint8_t insn_count;
    /*
     * The AccessKind of each access that the timing model sees, in order. The
     * block leaves their addresses in Retire.addresses, and the first is its
     * own.
     */
    uint8_t step_count;
    uint8_t steps[];
} Block;

/* The bytes that block_build() may need for @insn_count instructions. */
size_t block_size(size_t insn_count);

/*
 * Describe, in @memory, the block at @pc. Of each of @insns it reads the
 * length, flags and stall. An instruction's fetches are its first steps, then
 * comes its load, then its store.
 */
const Block *block_build(void *memory, uint64_t pc, unsigned level,
                         bool modelled, const BlockInsn *insns,
                         size_t insn_count);

#endif
