/*
 * Instruments a block for retirement accounting, on any target whose blocks
 * are CF_PCREL.
 *
 * The target's translator says where instructions start and where the block
 * can end. Loads, stores and atomics are found in the ops that it generated.
 * Code is inserted only at the end, when the whole block is known. Each
 * function does nothing if @gen is NULL.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef PROBE_COMMON_TRANSLATE_H
#define PROBE_COMMON_TRANSLATE_H

#include "exec/translator.h"
#include "tcg/tcg.h"

#include "probe/common/vcpu.h"

typedef struct RetireGen RetireGen;

typedef struct RetireGenSetup {
    unsigned tier;        /* from the block's flags */
    unsigned level;       /* below RETIRE_LEVELS */
    uint64_t first_pc;    /* the value of @pc as the block starts */
    TCGv_i64 pc;          /* the target's program counter */
    intptr_t vcpu_offset; /* of the RetireVcpu, which lies in the CPU state */
    const RetireVcpu *vcpu;
} RetireGenSetup;

/* From init_disas_context. Returns NULL if the tier is 0. */
RetireGen *retire_gen_begin(DisasContextBase *db, const RetireGenSetup *setup);

/* From insn_start, after tcg_gen_insn_start(). */
void retire_gen_insn(RetireGen *gen);

/* The instruction is a long operation that stalls for up to 255 @cycles. */
void retire_gen_stall(RetireGen *gen, unsigned cycles);

/* The instruction is atomic. */
void retire_gen_locked(RetireGen *gen);

/* The instruction is only a store, though its ops read memory too. */
void retire_gen_store_only(RetireGen *gen);

/* A helper of the instruction accesses memory at what @address holds now. */
void retire_gen_access(RetireGen *gen, AccessKind kind, TCGv_i64 address);

/* The instruction prefetches @address, and counts as a load. */
void retire_gen_prefetch(RetireGen *gen, TCGv_i64 address);

/* The instruction drops the line at @address from the caches. */
void retire_gen_flush(RetireGen *gen, TCGv_i64 address);

/*
 * The instruction reads or writes the PMU, so all before it must have been
 * accounted for when it runs. This makes the block careful.
 */
void retire_gen_careful(RetireGen *gen);

/*
 * The instruction is a string operation that loops, and ends the block. It can
 * be unwound to from here on, and has had no effect yet.
 */
void retire_gen_repeats(RetireGen *gen);

/*
 * The block ends here, by an instruction of this @kind (a branch signal,
 * SIGNAL_NOT_BRANCH or RETIRE_AGAIN). The CPU state, with the program counter,
 * must be up to date. @may_leave says that all that follows is goto_tb,
 * goto_ptr or exit_tb, which a return to the main loop can stand in for. If it
 * is false, the code that follows must itself return there.
 *
 * A path that raises an exception needs no call.
 */
void retire_gen_exit(RetireGen *gen, Signal kind, bool may_leave);

/* Last of all in tb_stop. */
void retire_gen_end(RetireGen *gen);

#endif
