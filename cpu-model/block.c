/*
 * Lays out the description of a block.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "cpu-model/block.h"

#include <stdalign.h>

static size_t round_up(size_t size)
{
    return (size + alignof(Block) - 1) & -alignof(Block);
}

static size_t insns_offset(size_t insn_count)
{
    return round_up(sizeof(Block) + 3 * insn_count + 1);
}

size_t block_size(size_t insn_count)
{
    return round_up(insns_offset(insn_count) + insn_count * sizeof(BlockInsn));
}

static void add_steps(Block *block, BlockInsn *insn)
{
    unsigned first_byte = block->start + insn->offset;
    unsigned last_line = (first_byte + insn->length - 1) >> TIMING_LINE_BITS;
    unsigned known_line = (first_byte - (insn->offset > 0)) >> TIMING_LINE_BITS;
    unsigned accesses = insn->flags & INSN_REPEATS ? 0 : insn->flags;

    if (insn->offset == 0) {
        block->steps[block->step_count++] = ACCESS_FETCH;
    }
    if (last_line != known_line) {
        block->steps[block->step_count++] = ACCESS_FETCH;
    }
    if (accesses & INSN_LOADS) {
        block->steps[block->step_count++] = ACCESS_LOAD;
    }
    if (accesses & INSN_STORES) {
        block->steps[block->step_count++] = ACCESS_STORE;
    }
}

const Block *block_build(void *memory, uint64_t pc, unsigned level,
                         bool modelled, const BlockInsn *insns,
                         size_t insn_count)
{
    BlockInsn *insn = (BlockInsn *)((char *)memory + insns_offset(insn_count));
    Block *block = memory;

    *block = (Block){
        .tally = 1 << TALLY_BLOCKS,
        .insns = insn,
        .start = pc % BLOCK_SPAN,
        .level = level,
        .modelled = modelled,
        .insn_count = insn_count,
    };
    for (size_t i = 0; i < insn_count; i++, insn++) {
        *insn = insns[i];
        insn->offset = block->last_offset = block->size;
        insn->first_step = block->step_count;
        if (modelled) {
            add_steps(block, insn);
        }
        insn->steps = block->step_count - insn->first_step;
        block->size += insn->length;
        block->stall += insn->stall;
        block->tally += block_insn_tally(insn);
    }
    return block;
}
