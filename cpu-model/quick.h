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
