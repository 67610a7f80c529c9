/*
 * What describe.c learns of a block while it is translated, and emit.c turns
 * into code.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef PROBE_COMMON_GEN_H
#define PROBE_COMMON_GEN_H

#include "exec/helper-head.h.inc"
#include "tcg/tcg-op.h"

#include "probe/common/translate.h"

#define PROBE_MAX_EXITS 4

/* The base and offset of a member of Units, for a load or a store. */
#define PROBE_AT(member) \
    tcg_env, PROBE_OFFSET + offsetof(ProbeCpu, units.member)

/* A place in the ops where a value is at hand. */
typedef struct Site {
    TCGOp *after;
    TCGv_i64 value;
} Site;

typedef struct InsnSites {
    uint64_t pc;
    TCGOp *start;   /* its insn_start */
    TCGOp *unwinds; /* the op after which it can be unwound to */
    bool store_only;
    Site access[2];    /* by AccessKind */
    unsigned bytes[2]; /* that its ops move */
} InsnSites;

typedef struct ExitSite {
    TCGOp *after;
    ProbeExit exit;
} ExitSite;

struct ProbeGen {
    DisasContextBase *db;
    ProbeGenSetup setup;
    unsigned watch;
    bool counted, modelled, careful, lumped;
    bool steps; /* it is careful for what it does, and not for the budget */
    TCGOp *first_start; /* the insn_start of the first instruction */
    uint64_t last_pc;
    TCGv_ptr scratch; /* for code in the middle of the block */
    TCGv_i64
        before; /* for the target, from before an instruction to after it */
    int exit_count;
    ExitSite exits[PROBE_MAX_EXITS];

    /* The rest is for a block that is counted. */
    bool marks; /* it sets Retire.block while it runs */
    const Block *block;
    Recipe recipes[BLOCK_MAX_INSNS];
    InsnSites sites[BLOCK_MAX_INSNS];
};

/* Every function that generated code calls takes a pointer, and then words. */
#define PROBE_CALLEE(name_, flags_, result, words)                 \
    {                                                              \
        .name = name_, .flags = flags_,                            \
        .typemask = dh_typemask(result, 0) | dh_typemask(ptr, 1) | \
                    ((words) > 0 ? dh_typemask(i64, 2) : 0) |      \
                    ((words) > 1 ? dh_typemask(i64, 3) : 0),       \
    }

static inline TCGTemp *probe_word(uint64_t value)
{
    return tcgv_i64_temp(tcg_constant_i64(value));
}

/* As an argument: a pointer, in @temp, to the ProbeCpu's part at @offset. */
static inline TCGTemp *probe_part(TCGv_ptr temp, size_t offset)
{
    tcg_gen_addi_ptr(temp, tcg_env, PROBE_OFFSET + offset);
    return tcgv_ptr_temp(temp);
}

static inline void probe_insert_after(TCGOp *op)
{
    tcg_ctx->emit_before_op = QTAILQ_NEXT(op, link);
}

/* What a lumped block adds to Retire.account if its exit is of this @kind. */
static inline int32_t probe_lumped_charge(const ProbeGen *gen, Signal kind)
{
    return kind == PROBE_AGAIN
               ? retire_charge(gen->db->num_insns - 1, 0)
               : retire_charge(gen->db->num_insns, kind != SIGNAL_NOT_BRANCH);
}

/* Insert all of the code for a block whose description is complete. */
void probe_emit_block(ProbeGen *gen);

/* For a direct branch, under WATCH_ATOMS or WATCH_CONDITIONS. */
void probe_emit_direct_shortcut(ProbeGen *gen, const ProbeExit *exit);

/* For a return, under WATCH_RETURNS. If it applies, the code goes to @done. */
void probe_emit_return_shortcut(ProbeGen *gen, TCGLabel *done);

#endif
