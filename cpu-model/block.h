/*
 * What the translator learns about a block of guest code, in the form in
 * which retirement accounting reads it.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef CPU_MODEL_BLOCK_H
#define CPU_MODEL_BLOCK_H

#include "cpu-model/uop.h"

/* A block is shorter than this, and may be mapped at any multiple of it. */
#define BLOCK_SPAN 1024
#define BLOCK_MAX_INSNS 64
#define BLOCK_MAX_UOPS (UOPS_PER_INSN * BLOCK_MAX_INSNS)

/* An instruction has at most one load and one store that the model sees. */
#define BLOCK_MAX_ACCESSES (2 * BLOCK_MAX_INSNS)

/* An instruction of more slots than this comes from microcode. */
#define MAX_DECODED_SLOTS 4

typedef struct BlockInsn {
    uint16_t offset; /* from the block's first byte */
    uint8_t length;
    uint8_t flags;
    uint8_t form, element, flops;
    uint8_t first_access; /* its load, then its store, in Retire.addresses */
    uint8_t first_uop;
    uint8_t uop_count;
    uint8_t slots;
    uint8_t stall; /* of the in-order core, in cycles */
    uint8_t alignment;
    uint8_t facts[RECIPE_FACTS];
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

/* A modelled block's operations lie just before it in memory. */
typedef struct Block {
    uint64_t tally;
    uint32_t hit_ticks; /* the most that it takes if nothing misses */
    int32_t prepaid;    /* what it counts as it starts, by Retire.account */
    uint16_t start;     /* its address, modulo BLOCK_SPAN */
    uint16_t last_offset;
    uint16_t size;
    uint16_t uop_count;
    uint16_t slots; /* those of all its operations, in ticks */
    uint16_t heavy; /* in slots, those of the instructions that take several */
    uint16_t stall;
    uint8_t level;
    bool modelled, in_order;
    bool may_coast;
    bool microcoded; /* some instruction has more than MAX_DECODED_SLOTS */
    uint8_t insn_count;
    uint8_t access_count;
    uint8_t line_count; /* the cache lines that its code touches */
    BlockInsn insns[];
} Block;

typedef struct BlockSetup {
    void *(*allocate)(size_t size);
    uint64_t pc;
    unsigned level;
    const CoreTiming *core; /* NULL unless the block is to be modelled */
    int32_t prepaid;
    bool steps; /* it must retire one instruction at a time, come what may */
} BlockSetup;

const Block *block_build(const BlockSetup *setup, const Recipe *recipes,
                         size_t insn_count);

/* The most that a modelled @block can add to the clock. */
uint64_t block_worst_ticks(const Block *block, const CoreTiming *core);

static inline const Uop *block_uops(const Block *block)
{
    return (const Uop *)(const void *)block - block->uop_count;
}

/* Whether the block lies in one page, and in two lines at most. */
static inline bool block_is_compact(const Block *block)
{
    return block->line_count <= 2 && block->start + block->size <= BLOCK_SPAN;
}

/* Whether the last byte of @insn is the block's first in a later line. */
static inline bool block_insn_enters_line(const Block *block,
                                          const BlockInsn *insn)
{
    unsigned first = block->start + insn->offset;

    return (first + insn->length - 1) >> LINE_BITS !=
           (first - (insn->offset > 0)) >> LINE_BITS;
}

#endif
