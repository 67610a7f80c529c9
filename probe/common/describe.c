/*
 * Learning what a block does: from the target's translator, and from the TCG
 * ops that it generated.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "exec/helper-proto-common.h"
#include "exec/translation-block.h"
#include "tcg/tcg-op.h"
#include "tcg/tcg-internal.h"

#include "probe/common/arena.h"
#include "probe/common/gen.h"

static TCGHelperInfo repeat_info =
    PROBE_CALLEE("retire_repeat_access", TCG_CALL_NO_RWG, void, 2);
static TCGHelperInfo flush_info =
    PROBE_CALLEE("retire_flush", TCG_CALL_NO_RWG, void, 1);

static bool probe_counts(const ProbeGen *gen)
{
    return gen && gen->counted;
}

static int probe_current(const ProbeGen *gen)
{
    return gen->db->num_insns - 1;
}

ProbeGen *probe_gen_begin(DisasContextBase *db, const ProbeGenSetup *setup)
{
    unsigned tier = FIELD_EX32(setup->key, PROBE_KEY, TIER);
    unsigned watch = FIELD_EX32(setup->key, PROBE_KEY, WATCH);
    uint32_t cflags = tb_cflags(db->tb);
    ProbeGen *gen;

    if (!tier && !watch) {
        return NULL;
    }
    assert(cflags & CF_PCREL);
    if (tier) {
        db->max_insns = MIN(db->max_insns, BLOCK_MAX_INSNS);
    }

    gen = tcg_malloc(sizeof(*gen));
    gen->db = db;
    gen->setup = *setup;
    gen->watch = watch;
    gen->counted = tier;
    gen->modelled = tier & TIER_MODEL;
    gen->lumped = tier & TIER_LUMPED;
    /*
     * QEMU asks for a block of a given length when that block must run next, as
     * before a deadline of -icount. It asks only once, so the block must not be
     * one that can decline to start.
     */
    gen->careful = tier & TIER_CAREFUL || (tier && cflags & CF_COUNT_MASK);
    gen->steps = false;
    gen->scratch = tcg_temp_new_ptr();
    gen->exit_count = 0;
    return gen;
}

void probe_gen_insn(ProbeGen *gen)
{
    if (gen) {
        gen->last_pc = gen->db->pc_next;
    }
    if (gen && probe_current(gen) == 0) {
        gen->first_start = tcg_last_op();
    }
    if (probe_counts(gen)) {
        gen->recipes[probe_current(gen)] = (Recipe){};
        gen->sites[probe_current(gen)] = (InsnSites){
            .pc = gen->db->pc_next,
            .start = tcg_last_op(),
            .unwinds = tcg_last_op(),
        };
    }
}

Recipe *probe_gen_recipe(ProbeGen *gen)
{
    return gen && gen->modelled ? &gen->recipes[probe_current(gen)] : NULL;
}

void probe_gen_store_only(ProbeGen *gen)
{
    if (probe_counts(gen)) {
        gen->sites[probe_current(gen)].store_only = true;
    }
}

/* The model sees the first load and the first store of an instruction. */
static void probe_note_access(ProbeGen *gen, int index, AccessKind kind,
                              Site site)
{
    Recipe *insn = &gen->recipes[index];

    if (!(insn->flags & 1 << kind)) {
        insn->flags |= 1 << kind;
        gen->sites[index].access[kind] = site;
    }
    if (insn->flags & INSN_REPEATS && gen->modelled) {
        probe_insert_after(site.after);
        tcg_gen_call3(
            retire_repeat_access, &repeat_info, NULL,
            probe_part(gen->scratch, offsetof(ProbeCpu, units.retire)),
            probe_word(kind), tcgv_i64_temp(site.value));
    }
}

void probe_gen_access(ProbeGen *gen, AccessKind kind, TCGv_i64 address)
{
    if (probe_counts(gen)) {
        probe_note_access(gen, probe_current(gen), kind,
                          (Site){tcg_last_op(), address});
    }
}

void probe_gen_prefetch(ProbeGen *gen, TCGv_i64 address, bool loads)
{
    if (probe_counts(gen)) {
        gen->recipes[probe_current(gen)].flags |=
            INSN_PREFETCHES | (loads ? INSN_LOADS : 0);
        gen->sites[probe_current(gen)].access[ACCESS_LOAD] =
            (Site){tcg_last_op(), address};
    }
}

void probe_gen_store_status(ProbeGen *gen, TCGv_i64 status)
{
    if (gen && gen->modelled) {
        gen->steps = true;
        tcg_gen_st_i64(status, PROBE_AT(retire.timing.observer.store_failed));
    }
}

void probe_gen_remaps(ProbeGen *gen)
{
    if (gen && gen->modelled) {
        gen->steps = true;
    }
}

void probe_gen_flush(ProbeGen *gen, TCGv_i64 address)
{
    if (gen && gen->modelled) {
        gen->steps = true;
        tcg_gen_call2(
            retire_flush, &flush_info, NULL,
            probe_part(gen->scratch, offsetof(ProbeCpu, units.retire)),
            tcgv_i64_temp(address));
    }
}

void probe_gen_careful(ProbeGen *gen)
{
    if (probe_counts(gen)) {
        gen->steps = true;
    }
}

void probe_gen_repeats(ProbeGen *gen)
{
    if (probe_counts(gen)) {
        gen->recipes[probe_current(gen)].flags |= INSN_REPEATS;
        gen->sites[probe_current(gen)].unwinds = tcg_last_op();
        /* There is no bound on the time that it takes. */
        gen->steps |= gen->modelled;
    }
}

void probe_gen_exit(ProbeGen *gen, ProbeExit exit)
{
    if (gen) {
        assert(gen->exit_count < PROBE_MAX_EXITS);
        gen->exits[gen->exit_count++] = (ExitSite){tcg_last_op(), exit};
    }
}

/* An atomic helper's last argument, which is a constant. */
static MemOpIdx probe_atomic_kind(TCGOp *op)
{
    return arg_temp(op->args[TCGOP_CALLO(op) + TCGOP_CALLI(op) - 1])->val;
}

/* The INSN flags for the access that @op makes, its address and its kind. */
static unsigned probe_decode_access(TCGOp *op, TCGArg *address, MemOpIdx *oi)
{
    const TCGOpDef *def = &tcg_op_defs[op->opc];

    switch (op->opc) {
    case INDEX_op_qemu_ld_i32:
    case INDEX_op_qemu_ld_i64:
    case INDEX_op_qemu_ld_i128:
        *address = op->args[def->nb_oargs];
        *oi = op->args[def->nb_oargs + def->nb_iargs];
        return INSN_LOADS;
    case INDEX_op_qemu_st8_i32:
    case INDEX_op_qemu_st_i32:
    case INDEX_op_qemu_st_i64:
    case INDEX_op_qemu_st_i128:
        *address = op->args[def->nb_iargs - 1];
        *oi = op->args[def->nb_iargs];
        return INSN_STORES;
    case INDEX_op_call:
        /* Only their names tell these apart. The test probe/atomics checks. */
        if (!g_str_has_prefix(tcg_call_info(op)->name, "atomic_")) {
            return 0;
        }
        *address = op->args[TCGOP_CALLO(op) + 1];
        *oi = probe_atomic_kind(op);
        return INSN_LOADS | INSN_STORES;
    default:
        return 0;
    }
}

/*
 * Whether @op can leave the block without unwinding it. A load or store cannot.
 * Nor can a helper that reads no globals. The lookup of the next block comes
 * after this one has been accounted for.
 */
static bool probe_may_leave_unseen(TCGOp *op)
{
    return op->opc == INDEX_op_call &&
           !(tcg_call_flags(op) & TCG_CALL_NO_READ_GLOBALS) &&
           tcg_call_func(op) != (void *)helper_lookup_tb_ptr;
}

static void probe_scan_ops(ProbeGen *gen, int index)
{
    TCGOp *op = QTAILQ_NEXT(gen->sites[index].start, link);

    for (; op && op->opc != INDEX_op_insn_start; op = QTAILQ_NEXT(op, link)) {
        TCGArg address = 0;
        MemOpIdx oi = 0;
        unsigned flags = probe_decode_access(op, &address, &oi);

        gen->marks |= probe_may_leave_unseen(op);
        if (gen->sites[index].store_only) {
            flags &= ~INSN_LOADS;
        }
        for (AccessKind kind = ACCESS_LOAD; kind <= ACCESS_STORE; kind++) {
            if (flags & 1 << kind) {
                gen->sites[index].bytes[kind] += memop_size(get_memop(oi));
                probe_note_access(gen, index, kind,
                                  (Site){QTAILQ_PREV(op, link),
                                         temp_tcgv_i64(arg_temp(address))});
            }
        }
    }
}

/*
 * A lumped block is counted by its check of the budget, if every way out of it
 * counts the same or else unwinds it.
 */
static int32_t probe_prepayment(const ProbeGen *gen)
{
    int32_t charge = 0;

    if (!gen->lumped || gen->marks) {
        return 0;
    }
    for (int i = 0; i < gen->exit_count; i++) {
        int32_t own = probe_lumped_charge(gen, gen->exits[i].exit.signal);

        if (gen->exits[i].exit.signal == PROBE_AGAIN || (i && own != charge)) {
            return 0;
        }
        charge = own;
    }
    return charge;
}

static void probe_describe_block(ProbeGen *gen)
{
    int count = gen->db->num_insns;
    BlockSetup setup = {
        .allocate = probe_arena_alloc,
        .pc = gen->setup.first_pc,
        .level = gen->setup.level,
        .core =
            gen->modelled ? &gen->setup.vcpu->units.retire.timing.core : NULL,
        .steps = gen->steps,
    };

    gen->careful |= gen->steps;
    gen->marks = gen->careful;
    for (int i = 0; i < count; i++) {
        uint64_t end = i + 1 < count ? gen->sites[i + 1].pc : gen->db->pc_next;
        Recipe *recipe = &gen->recipes[i];

        recipe->length = end - gen->sites[i].pc;
        probe_scan_ops(gen, i);
        for (AccessKind kind = ACCESS_LOAD; kind <= ACCESS_STORE; kind++) {
            recipe->size[kind] =
                recipe->size[kind]
                    ?: MIN(gen->sites[i].bytes[kind], LINE_BYTES);
        }
    }
    setup.prepaid = probe_prepayment(gen);
    gen->block = block_build(&setup, gen->recipes, count);
}

void probe_gen_end(ProbeGen *gen)
{
    if (probe_counts(gen)) {
        probe_describe_block(gen);
    }
    if (gen) {
        probe_emit_block(gen);
    }
}
