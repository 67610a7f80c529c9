/*
 * The model tier's hot path.
 *
 * A quick block assumes the usual case: each instruction takes one slot, a
 * taken branch takes its fixed slots, and each access hits L1. retire_settle()
 * works all that out later from the tally, so only misses need work here.
 *
 * There is a function for each kind of ending and each common shape of block,
 * so that a block which hits runs straight through. Misses are handled by tail
 * calls, which spares the common case a stack frame.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "cpu-model/quick.h"

#define INLINE __attribute__((always_inline)) static inline
#define APART __attribute__((noinline)) static

/* A plain block's shape is the number of its accesses, if it is this small. */
enum {
    SHAPE_MANY = 3,
    SHAPE_ODD, /* code in three lines or two pages, or a long operation */
    SHAPES
};

INLINE void quick_finish(Retire *r, const Block *block, uint64_t next_pc,
                         Signal kind)
{
    Timing *t = &r->timing;
    size_t level = block->level;
    int64_t slots = block->insn_count + timing_branch_slots(t, kind);
    bool missed;

    r->tallies[level][kind] += block->tally;
    missed =
        !predictor_foresees(&t->predictor, kind, r->pc + block->last_offset,
                            r->pc + block->size, next_pc);
    r->mispredictions[level][kind] += missed;
    r->mispredicted = missed;
    t->slots_left -= slots + (-(int64_t)missed & t->misprediction_slots);
}

/* Model the data accesses from @access up to @end. */
INLINE void quick_model_data(Retire *r, const Block *block, size_t access,
                             size_t end)
{
    uint64_t *counts = r->counts[block->level];

    for (; access < end; access++) {
        if (timing_unknown(&r->timing, ACCESS_LOAD, r->addresses[access])) {
            AccessKind kind = block_access_kind(block, access);

            counts[SIGNAL_LOAD_L1 + kind * ACCESS_SOURCES]--;
            timing_access(&r->timing, counts, kind, r->addresses[access]);
        }
    }
}

/* Code and data share the lower levels, so their misses must keep order. */
APART void quick_model_in_order(Retire *r, const Block *block)
{
    uint64_t *counts = r->counts[block->level];
    size_t access = 0;

    timing_access(&r->timing, counts, ACCESS_FETCH, r->pc);
    for (size_t i = 0; i < block->insn_count && block->line_count > 1; i++) {
        const BlockInsn *insn = &block->insns[i];

        if (block_insn_enters_line(block, insn)) {
            quick_model_data(r, block, access, insn->first_access);
            access = insn->first_access;
            timing_access(&r->timing, counts, ACCESS_FETCH,
                          r->pc + insn->offset + insn->length - 1);
        }
    }
    quick_model_data(r, block, access, block->access_count);
}

INLINE uint64_t quick_code_unknown(const Retire *r, const Block *block,
                                   int shape)
{
    const Known *code = &r->timing.known[1];
    uint64_t last = r->pc + block->size - 1;
    uint64_t unknown = timing_unknown(&r->timing, ACCESS_FETCH, r->pc) |
                       timing_line_unknown(code, last);

    if (shape == SHAPE_ODD) {
        unknown |= timing_page_unknown(code, last);
        for (uint64_t line = 1; line + 1 < block->line_count; line++) {
            unknown |=
                timing_line_unknown(code, r->pc + (line << TIMING_LINE_BITS));
        }
    }
    return unknown;
}

INLINE uint64_t quick_data_unknown(const Retire *r, const Block *block,
                                   int shape)
{
    size_t count = shape < SHAPE_MANY ? (size_t)shape : block->access_count;
    uint64_t unknown = 0;

#pragma GCC unroll 2
    for (size_t i = 0; i < count; i++) {
        unknown |= timing_unknown(&r->timing, ACCESS_LOAD, r->addresses[i]);
    }
    return unknown;
}

#define DEFINE_SHAPE(kind, name, shape)                                        \
    static void kind##_##name(Retire *r, const Block *block, uint64_t next_pc) \
    {                                                                          \
        if ((shape) == SHAPE_ODD) {                                            \
            timing_stall(&r->timing, r->counts[block->level], block->stall);   \
        }                                                                      \
        if (quick_code_unknown(r, block, shape)) {                             \
            kind##_code_misses(r, block, next_pc);                             \
        } else if (quick_data_unknown(r, block, shape)) {                      \
            kind##_data_misses(r, block, next_pc);                             \
        } else {                                                               \
            quick_finish(r, block, next_pc, SIGNAL_##kind);                    \
        }                                                                      \
    }

#define DEFINE_KIND(kind)                                        \
    APART void kind##_code_misses(Retire *r, const Block *block, \
                                  uint64_t next_pc)              \
    {                                                            \
        quick_model_in_order(r, block);                          \
        quick_finish(r, block, next_pc, SIGNAL_##kind);          \
    }                                                            \
                                                                 \
    APART void kind##_data_misses(Retire *r, const Block *block, \
                                  uint64_t next_pc)              \
    {                                                            \
        quick_model_data(r, block, 0, block->access_count);      \
        quick_finish(r, block, next_pc, SIGNAL_##kind);          \
    }                                                            \
                                                                 \
    DEFINE_SHAPE(kind, 0, 0)                                     \
    DEFINE_SHAPE(kind, 1, 1)                                     \
    DEFINE_SHAPE(kind, 2, 2)                                     \
    DEFINE_SHAPE(kind, many, SHAPE_MANY)                         \
    DEFINE_SHAPE(kind, odd, SHAPE_ODD)

#define LIST_KIND(kind) \
    [SIGNAL_##kind] = {kind##_0, kind##_1, kind##_2, kind##_many, kind##_odd},

#define FOR_EACH_KIND(X) \
    X(NOT_BRANCH)        \
    X(COND_NOT_TAKEN)    \
    X(COND_TAKEN)        \
    X(JUMP)              \
    X(CALL)              \
    X(INDIRECT_JUMP)     \
    X(INDIRECT_CALL)     \
    X(RETURN)            \
    X(FAR_BRANCH)

FOR_EACH_KIND(DEFINE_KIND)

QuickFunction *quick_function(const Block *block, Signal kind)
{
    static QuickFunction *const functions[BRANCH_KINDS][SHAPES] = {
        FOR_EACH_KIND(LIST_KIND)};

    if (block->line_count > 2 || block->start + block->size > BLOCK_SPAN ||
        block->stall) {
        return functions[kind][SHAPE_ODD];
    }
    return functions[kind][block->access_count < SHAPE_MANY
                               ? block->access_count
                               : SHAPE_MANY];
}
