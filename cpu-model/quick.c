/*
 * Takes a whole block through the timing model. There is a function for each
 * kind of branch, for the usual block: one whose code is known to be decoded,
 * at the level of the block before it. Any other goes in parts.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "cpu-model/quick.h"

#include "cpu-model/execute.h"
#include "cpu-model/in-order/model.h"

static void quick_observe(Retire *r, const Block *block, uint64_t next_pc,
                          Signal kind)
{
    for (size_t i = 0; i < block->insn_count; i++) {
        r->mispredicted = observe_insn(
            &r->timing, block, &block->insns[i], r->pc, r->addresses,
            i + 1 < block->insn_count ? SIGNAL_NOT_BRANCH : kind, next_pc);
    }
}

/* Execute the lines of the block in turn. Returns when its end is ready. */
static uint64_t quick_execute_lines(Retire *r, const Block *block)
{
    const BlockInsn *insn = block->insns, *end = insn + block->insn_count;
    Timing *t = &r->timing;
    uint64_t ready;

    frontend_fetch(t, r->pc);
    do {
        const BlockInsn *first = insn;

        if (block->line_count == 1) {
            insn = end;
        } else {
            if (block_insn_enters_line(block, insn)) {
                frontend_fetch(t, (r->pc + insn->offset + insn->length - 1) &
                                      -LINE_BYTES);
            }
            do {
                insn++;
            } while (insn < end && !block_insn_enters_line(block, insn));
        }
        ready = execute(t, &block_uops(block)[first->first_uop],
                        (insn < end ? insn->first_uop : block->uop_count) -
                            first->first_uop,
                        &r->addresses[first->first_access], NULL);
    } while (insn < end);
    return ready;
}

__attribute__((noinline)) static void
quick_in_parts(Retire *r, const Block *block, uint64_t next_pc, Signal kind)
{
    Timing *t = &r->timing;
    uint64_t ready;

    retire_enter_level(r, block->level);
    if (t->plain_level == TIMING_NO_LEVEL || t->observed_decoding) {
        quick_observe(r, block, next_pc, kind);
        return;
    }
    t->pipeline.retired += block->slots;
    t->pipeline.heavy += block->heavy;
    ready = quick_execute_lines(r, block);
    timing_set_leads(t, block->insns[block->insn_count - 1].flags & INSN_LEADS);
    r->mispredicted = kind != SIGNAL_NOT_BRANCH &&
                      execute_branch(t, kind, r->pc + block->last_offset,
                                     r->pc + block->size, next_pc, ready);
}

/* The block is compact, and has no microcode. */
ALWAYS_INLINE void quick_whole(Retire *r, const Block *block, uint64_t next_pc,
                               Signal kind)
{
    Timing *t = &r->timing;
    uint64_t ready;

    if (quick_code_unknown(t, block, r->pc) | (t->plain_level ^ block->level)) {
        quick_in_parts(r, block, next_pc, kind);
        return;
    }
    t->pipeline.retired += block->slots;
    t->pipeline.heavy += block->heavy;
    ready = execute(t, block_uops(block), block->uop_count, r->addresses, NULL);
    r->mispredicted = execute_branch(t, kind, r->pc + block->last_offset,
                                     r->pc + block->size, next_pc, ready);
}

#define DEFINE_FORM(kind, form)                                                \
    static void kind##_##form(Retire *r, const Block *block, uint64_t next_pc) \
    {                                                                          \
        if (quick_tally(r, block, next_pc, SIGNAL_##kind)) {                   \
            quick_##form(r, block, next_pc, SIGNAL_##kind);                    \
        }                                                                      \
    }

#define DEFINE_KIND(kind) DEFINE_FORM(kind, whole) DEFINE_FORM(kind, in_parts)
#define LIST_KIND(kind) [SIGNAL_##kind] = {kind##_whole, kind##_in_parts},

FOR_EACH_BRANCH(DEFINE_KIND)
DEFINE_FORM(NOT_BRANCH, in_parts)

QuickFunction *quick_function(const Block *block, Signal kind)
{
    static QuickFunction *const functions[BRANCH_KINDS][2] = {
        {NOT_BRANCH_in_parts, NOT_BRANCH_in_parts}, FOR_EACH_BRANCH(LIST_KIND)};

    if (block->in_order) {
        return in_order_quick_function(block, kind);
    }
    return functions[kind][!block_is_compact(block) || block->microcoded];
}
