/*
 * The in-order model's hot path. A block whose code and data are all known to
 * hit runs straight through a function for its kind of ending and its number of
 * accesses. Any other goes by instructions.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "cpu-model/in-order/model.h"

/* A plain block's shape is the number of its accesses, if it is this small. */
enum {
    SHAPE_MANY = 3,
    SHAPE_ODD, /* code in three lines, or a long operation */
    SHAPES
};

__attribute__((noinline)) static void
in_order_slowly(Retire *r, const Block *block, uint64_t next_pc, Signal kind)
{
    const BlockInsn *end = &block->insns[block->insn_count];
    Timing *t = &r->timing;

    retire_enter_level(r, block->level);
    for (const BlockInsn *insn = block->insns; insn < end; insn++) {
        if (insn->offset == 0 || insn_addresses(insn->flags) ||
            block_insn_enters_line(block, insn)) {
            in_order_accesses(t, block, insn, r->pc, r->addresses);
        }
        if (t->observed) {
            observe_retirement(t, block, insn, r->addresses);
        }
    }
    in_order_retire(t, block->insn_count, block->stall);
    r->mispredicted = in_order_branch(t, kind, r->pc + block->last_offset,
                                      r->pc + block->size, next_pc);
}

__attribute__((always_inline)) static inline void
in_order_quickly(Retire *r, const Block *block, uint64_t next_pc, Signal kind,
                 int shape)
{
    Timing *t = &r->timing;
    const InOrderKnown *data = &t->in_order->known[0], *code = data + 1;
    size_t count = shape < SHAPE_MANY ? (size_t)shape : block->access_count;
    uint64_t unknown = (t->plain_level ^ block->level) |
                       in_order_unknown(code, r->pc) |
                       in_order_unknown(code, r->pc + block->size - 1);

    if (!quick_tally(r, block, next_pc, kind)) {
        return;
    }
    for (uint64_t i = 1; shape == SHAPE_ODD && i + 1 < block->line_count; i++) {
        unknown |= in_order_unknown(code, r->pc + i * LINE_BYTES);
    }
#pragma GCC unroll 2
    for (size_t i = 0; i < count; i++) {
        unknown |= in_order_unknown(data, r->addresses[i]);
    }
    if (unknown) {
        in_order_slowly(r, block, next_pc, kind);
        return;
    }
    in_order_retire(t, block->insn_count,
                    shape == SHAPE_ODD ? block->stall : 0);
    r->mispredicted = in_order_branch(t, kind, r->pc + block->last_offset,
                                      r->pc + block->size, next_pc);
}

#define DEFINE_SHAPE(kind, name, shape)                                        \
    static void kind##_##name(Retire *r, const Block *block, uint64_t next_pc) \
    {                                                                          \
        in_order_quickly(r, block, next_pc, SIGNAL_##kind, shape);             \
    }

#define DEFINE_KIND(kind)                \
    DEFINE_SHAPE(kind, 0, 0)             \
    DEFINE_SHAPE(kind, 1, 1)             \
    DEFINE_SHAPE(kind, 2, 2)             \
    DEFINE_SHAPE(kind, many, SHAPE_MANY) \
    DEFINE_SHAPE(kind, odd, SHAPE_ODD)

#define LIST_KIND(kind) \
    [SIGNAL_##kind] = {kind##_0, kind##_1, kind##_2, kind##_many, kind##_odd},

DEFINE_KIND(NOT_BRANCH)
FOR_EACH_BRANCH(DEFINE_KIND)

QuickFunction *in_order_quick_function(const Block *block, Signal kind)
{
    static QuickFunction *const functions[BRANCH_KINDS][SHAPES] = {
        LIST_KIND(NOT_BRANCH) FOR_EACH_BRANCH(LIST_KIND)};

    return functions[kind][block->line_count > 2 || block->stall
                               ? SHAPE_ODD
                               : MIN(block->access_count, SHAPE_MANY)];
}
