/*
 * The model tier's hot path.
 *
 * A quick block takes its instructions to issue, its taken branch to cost its
 * slots and its accesses to hit, and retire_settle() works all that out from
 * the tally. There is a function for each kind of ending and each common shape
 * of block, so that one which hits runs straight through. The exceptions are
 * tail calls, and so cost the common case no stack frame.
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

APART void observe(Retire *r, const Block *block, uint64_t next_pc, Signal kind,
                   bool missed)
{
    r->branch_observer(r->observer_opaque,
                       &(RetiredBranch){r->pc + block->last_offset,
                                        r->pc + block->size, next_pc, kind,
                                        missed});
}

INLINE void finish(Retire *r, const Block *block, uint64_t next_pc, Signal kind)
{
    Timing *t = &r->timing;
    size_t level = block->level;
    int64_t slots = block->insn_count + timing_branch_slots(kind);
    bool missed;

    r->tallies[level][kind] += block->tally;
    missed =
        !predictor_foresees(&t->predictor, kind, r->pc + block->last_offset,
                            r->pc + block->size, next_pc);
    r->mispredictions[level][kind] += missed;
    t->slots_left -= slots + (-(int64_t)missed & timing_misprediction_slots(t));
    if (kind >= SIGNAL_COND_TAKEN && r->branch_observer) {
        observe(r, block, next_pc, kind, missed);
    }
}

/* Model the data accesses from @access up to @end. */
INLINE void model_data(Retire *r, const Block *block, size_t access, size_t end)
{
    uint64_t *counts = r->counts[block->level];

    for (; access < end; access++) {
        if (timing_doubt(&r->timing, ACCESS_LOAD, r->addresses[access])) {
            AccessKind kind = block_access_kind(block, access);

            counts[SIGNAL_LOAD_L1 + kind * ACCESS_SOURCES]--;
            timing_access(&r->timing, counts, kind, r->addresses[access]);
        }
    }
}

/* Code and data share the lower levels, so their misses must keep order. */
APART void model_in_order(Retire *r, const Block *block)
{
    uint64_t *counts = r->counts[block->level];
    size_t access = 0;

    timing_access(&r->timing, counts, ACCESS_FETCH, r->pc);
    for (size_t i = 0; i < block->insn_count && block->line_count > 1; i++) {
        const BlockInsn *insn = &block->insns[i];

        if (block_insn_enters_line(block, insn)) {
            model_data(r, block, access, insn->first_access);
            access = insn->first_access;
            timing_access(&r->timing, counts, ACCESS_FETCH,
                          r->pc + insn->offset + insn->length - 1);
        }
    }
    model_data(r, block, access, block->access_count);
}

INLINE uint64_t code_doubt(const Retire *r, const Block *block, int shape)
{
    const Known *code = &r->timing.known[1];
    uint64_t last = r->pc + block->size - 1;
    uint64_t doubt = timing_doubt(&r->timing, ACCESS_FETCH, r->pc) |
                     timing_line_doubt(code, last);

    if (shape == SHAPE_ODD) {
        doubt |= timing_page_doubt(code, last);
        for (uint64_t line = 1; line + 1 < block->line_count; line++) {
            doubt |=
                timing_line_doubt(code, r->pc + (line << TIMING_LINE_BITS));
        }
    }
    return doubt;
}

INLINE uint64_t data_doubt(const Retire *r, const Block *block, int shape)
{
    size_t count = shape < SHAPE_MANY ? (size_t)shape : block->access_count;
    uint64_t doubt = 0;

#pragma GCC unroll 2
    for (size_t i = 0; i < count; i++) {
        doubt |= timing_doubt(&r->timing, ACCESS_LOAD, r->addresses[i]);
    }
    return doubt;
}

#define DEFINE_SHAPE(kind, name, shape)                                        \
    static void kind##_##name(Retire *r, const Block *block, uint64_t next_pc) \
    {                                                                          \
        if ((shape) == SHAPE_ODD) {                                            \
            timing_stall(&r->timing, r->counts[block->level], block->stall);   \
        }                                                                      \
        if (code_doubt(r, block, shape)) {                                     \
            kind##_code_misses(r, block, next_pc);                             \
        } else if (data_doubt(r, block, shape)) {                              \
            kind##_data_misses(r, block, next_pc);                             \
        } else {                                                               \
            finish(r, block, next_pc, SIGNAL_##kind);                          \
        }                                                                      \
    }

#define DEFINE_KIND(kind)                                        \
    APART void kind##_code_misses(Retire *r, const Block *block, \
                                  uint64_t next_pc)              \
    {                                                            \
        model_in_order(r, block);                                \
        finish(r, block, next_pc, SIGNAL_##kind);                \
    }                                                            \
                                                                 \
    APART void kind##_data_misses(Retire *r, const Block *block, \
                                  uint64_t next_pc)              \
    {                                                            \
        model_data(r, block, 0, block->access_count);            \
        finish(r, block, next_pc, SIGNAL_##kind);                \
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
