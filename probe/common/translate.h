/*
 * Instruments a block, on any target whose blocks are CF_PCREL.
 *
 * The target's translator says where instructions start and where the block can
 * end. Loads, stores and atomics are found in the ops that it generated. Code
 * is inserted only at the end, when the whole block is known.
 *
 * Each function does nothing if @gen is NULL, and those that describe an
 * instruction do nothing unless the block is counted.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef PROBE_COMMON_TRANSLATE_H
#define PROBE_COMMON_TRANSLATE_H

#include "exec/translator.h"
#include "tcg/tcg.h"

#include "probe/common/vcpu.h"

typedef struct ProbeGen ProbeGen;

typedef struct ProbeGenSetup {
    uint32_t key;      /* the block's PROBE_KEY */
    unsigned level;    /* below RETIRE_LEVELS */
    uint64_t first_pc; /* the value of @pc as the block starts */
    TCGv_i64 pc;       /* the target's program counter */
    const ProbeCpu *vcpu;
} ProbeGenSetup;

/* One way in which a block can end. */
typedef struct ProbeExit {
    Signal signal; /* a kind of branch, SIGNAL_NOT_BRANCH or PROBE_AGAIN */
    FlowKind flow;
    int64_t skip; /* of a direct branch: its target less the address after it */
    /*
     * All that follows is goto_tb, goto_ptr or exit_tb, so a return to the main
     * loop can stand in for it. If not, what follows must itself return there.
     */
    bool may_leave;
} ProbeExit;

/* From init_disas_context. Returns NULL if the key asks for no code. */
ProbeGen *probe_gen_begin(DisasContextBase *db, const ProbeGenSetup *setup);

/* From insn_start, after tcg_gen_insn_start(). */
void probe_gen_insn(ProbeGen *gen);

/*
 * For the target to fill in, if the block is modelled; else NULL. The length,
 * the accesses, and their sizes unless it gives them, are added for it.
 */
Recipe *probe_gen_recipe(ProbeGen *gen);

/* The instruction is only a store, though its ops read memory too. */
void probe_gen_store_only(ProbeGen *gen);

/* A helper of the instruction accesses memory at what @address holds now. */
void probe_gen_access(ProbeGen *gen, AccessKind kind, TCGv_i64 address);

/* The instruction prefetches @address, and may count as a load. */
void probe_gen_prefetch(ProbeGen *gen, TCGv_i64 address, bool loads);

/* After the code of an exclusive store: it passed if @status is now 0. */
void probe_gen_store_status(ProbeGen *gen, TCGv_i64 status);

/*
 * The instruction changes how addresses are mapped, so the model must have seen
 * those before it when it runs.
 */
void probe_gen_remaps(ProbeGen *gen);

/* The instruction drops the line at @address from the caches. */
void probe_gen_flush(ProbeGen *gen, TCGv_i64 address);

/*
 * The instruction reads or writes a unit's register, so all before it must have
 * been accounted for when it runs. This makes the block careful.
 */
void probe_gen_careful(ProbeGen *gen);

/*
 * The instruction is a string operation that loops, and ends the block. It can
 * be unwound to from here on, and has had no effect yet.
 */
void probe_gen_repeats(ProbeGen *gen);

/*
 * The block ends here. The CPU state, with the program counter, must be up to
 * date. A path that raises an exception needs no call.
 */
void probe_gen_exit(ProbeGen *gen, ProbeExit exit);

/* Last of all in tb_stop. */
void probe_gen_end(ProbeGen *gen);

#endif
