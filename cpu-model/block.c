/*
 * Lays out the description of a block.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "cpu-model/block.h"

#include <stdalign.h>

size_t block_size(size_t insn_count)
{
    size_t size = offsetof(Block, insns) + insn_count * sizeof(BlockInsn);

    return (size + alignof(Block) - 1) & -alignof(Block);
}

static void block_add_accesses(Block *block, BlockInsn *insn)
{
    insn->first_access = block->access_count;
    block->access_count += !!(block_insn_accesses(insn) & INSN_LOADS);
    if (block_insn_accesses(insn) & INSN_STORES) {
        unsigned store = block->access_count++;

        block->store_bits[store / 8] |= 1 << store % 8;
    }
}

const Block *block_build(void *memory, uint64_t pc, unsigned level,
                         bool modelled, const BlockInsn *insns,
                         size_t insn_count)
{
    Block *block = memory;

    *block = (Block){
        .tally = 1 << TALLY_BLOCKS,
        .start = pc % BLOCK_SPAN,
        .level = level,
        .modelled = modelled,
        .insn_count = insn_count,
    };
    for (size_t i = 0; i < insn_count; i++) {
        BlockInsn *insn = &block->insns[i];

        *insn = insns[i];
        insn->offset = block->last_offset = block->size;
        block_add_accesses(block, insn);
        block->size += insn->length;
        block->stall += insn->stall;
        block->tally += block_insn_tally(insn);
    }
    block->line_count = ((block->start + block->size - 1) >> TIMING_LINE_BITS) -
                        (block->start >> TIMING_LINE_BITS) + 1;
    return block;
}
