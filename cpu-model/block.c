/*
 * Lays out the description of a block.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "cpu-model/block.h"

#include <stdalign.h>
#include <string.h>

static size_t block_round_up(size_t size)
{
    return (size + alignof(Block) - 1) & -alignof(Block);
}

static BlockInsn block_add_insn(Block *block, const Recipe *recipe)
{
    BlockInsn insn = {
        .offset = block->size,
        .length = recipe->length,
        .flags = recipe->flags,
        .form = recipe->form,
        .element = recipe->element,
        .flops = recipe->flops,
        .first_access = block->access_count,
        .first_uop = block->uop_count,
        .alignment = recipe->alignment,
    };

    memcpy(insn.facts, recipe->facts, sizeof(insn.facts));
    block->last_offset = block->size;
    block->size += insn.length;
    block->access_count += __builtin_popcount(insn_addresses(insn.flags));
    block->tally += block_insn_tally(&insn);
    return insn;
}

/* Of the instructions that only load, one waits if it replaces its address. */
static unsigned block_stall(const Recipe *recipe, const CoreTiming *core)
{
    bool chases = recipe->results[0] &&
                  recipe->results[0] == recipe->address[ACCESS_LOAD][0];

    return recipe->operation || chases
               ? core->in_order_stalls[recipe->operation]
               : 0;
}

static void block_add_uops(Block *block, BlockInsn *insn, Uop *uops,
                           const Recipe *recipe, const CoreTiming *core)
{
    unsigned slots = 0;

    insn->uop_count = uops_from_recipe(uops, recipe, core);
    if (insn->offset > 0 && recipe[-1].flags & INSN_LEADS &&
        recipe->flags & INSN_FOLLOWS) {
        uop_fuse(uops);
    }
    for (int i = 0; i < insn->uop_count; i++) {
        slots += uops[i].slots;
    }
    insn->slots = slots * core->width / TICKS_PER_CYCLE;
    insn->stall = core->in_order ? block_stall(recipe, core) : 0;
    block->uop_count += insn->uop_count;
    block->slots += slots;
    block->heavy += insn->slots > 1 ? insn->slots : 0;
    block->stall += insn->stall;
    block->microcoded |= insn->slots > MAX_DECODED_SLOTS;
}

static Block *block_store(const BlockSetup *setup, const Block *head,
                          const BlockInsn *insns, const Uop *uops)
{
    size_t uop_bytes = head->uop_count * sizeof(*uops);
    size_t insn_bytes = head->insn_count * sizeof(*insns);
    size_t before = block_round_up(uop_bytes);
    char *memory =
        setup->allocate(before + block_round_up(sizeof(Block) + insn_bytes));
    Block *block = (Block *)(memory + before);

    memcpy(memory + before - uop_bytes, uops, uop_bytes);
    *block = *head;
    memcpy(block->insns, insns, insn_bytes);
    return block;
}

/* Its branch may cause two restarts. */
static uint32_t block_hit_ticks(const Block *block, const Uop *uops,
                                const CoreTiming *core)
{
    uint64_t line = core->decoder_switch + LINE_BYTES / core->decode_bytes;
    uint64_t most =
        ticks(block->line_count * line + 2 * (core->recovery + core->refetch) +
              core->unknown_branch + 1 + block->stall);

    for (size_t i = 0; i < block->uop_count; i++) {
        most += uop_hit_ticks(&uops[i], core);
    }
    return most;
}

const Block *block_build(const BlockSetup *setup, const Recipe *recipes,
                         size_t insn_count)
{
    BlockInsn insns[BLOCK_MAX_INSNS];
    Uop uops[BLOCK_MAX_UOPS];
    Block head = {
        .tally = 1 << TALLY_BLOCKS,
        .prepaid = setup->prepaid,
        .start = setup->pc % BLOCK_SPAN,
        .level = setup->level,
        .modelled = setup->core,
        .in_order = setup->core && setup->core->in_order,
        .insn_count = insn_count,
    };

    for (size_t i = 0; i < insn_count; i++) {
        insns[i] = block_add_insn(&head, &recipes[i]);
        if (setup->core) {
            block_add_uops(&head, &insns[i], &uops[head.uop_count], &recipes[i],
                           setup->core);
        }
    }
    head.line_count = ((head.start + head.size - 1) >> LINE_BITS) -
                      (head.start >> LINE_BITS) + 1;
    if (setup->core) {
        head.hit_ticks = block_hit_ticks(&head, uops, setup->core);
        head.may_coast = !setup->steps && !head.in_order;
    }
    return block_store(setup, &head, insns, uops);
}

/* Earlier stores and prefetches may still be waiting for their lines. */
uint64_t block_worst_ticks(const Block *block, const CoreTiming *core)
{
    return block->hit_ticks + (2 + block->line_count + block->access_count) *
                                  worst_miss_ticks(core);
}
