/*
 * Accounts for a whole quick block of the model tier. Generated code does the
 * same by itself for a block that is only counted.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef CPU_MODEL_QUICK_H
#define CPU_MODEL_QUICK_H

#include "cpu-model/retire.h"

/* @block has run, left its addresses in @r, and goes on to @next_pc. */
typedef void QuickFunction(Retire *r, const Block *block, uint64_t next_pc);

/* The one for @block when it ends by an instruction of this @kind. */
QuickFunction *quick_function(const Block *block, Signal kind);

/* 0 if a block_is_compact() one at @pc is known to be decoded. */
static inline uint64_t quick_code_unknown(const Timing *t, const Block *block,
                                          uint64_t pc)
{
    uint64_t physical, unknown = tlbs_unknown(&t->tlbs, true, pc, &physical);

    return unknown | frontend_unknown(&t->frontend, physical) |
           frontend_unknown(&t->frontend, physical + block->size - 1);
}

/* Each QuickFunction starts with this, and is done unless it returns true. */
static inline bool quick_tally(Retire *r, const Block *block, uint64_t next_pc,
                               Signal kind)
{
    if (__builtin_expect(retire_looks_into(r, block), 0)) {
        retire_by_steps(r, block, next_pc, kind);
        return false;
    }
    r->until_look -= block->insn_count;
    r->tallies[block->level][kind] += block->tally;
    return true;
}

#define FOR_EACH_BRANCH(X) \
    X(COND_NOT_TAKEN)      \
    X(COND_TAKEN)          \
    X(JUMP)                \
    X(CALL)                \
    X(INDIRECT_JUMP)       \
    X(INDIRECT_CALL)       \
    X(RETURN)              \
    X(FAR_BRANCH)

#endif
