/*
 * Instruments a block for retirement accounting. In outline:
 *
 *   quick                                careful
 *     if (budget too small) refuel         block = this
 *     instructions                         instruction 0
 *     tally, or quick_function()           retire_vcpu_between()
 *                                          instruction 1 ...
 *                                          retire_vcpu_exit()
 *
 * In the model tier either also stores the address of each access. A quick
 * block that a helper could cut short sets and clears Retire.block too. Any
 * other is found from its unwind data.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "exec/helper-head.h.inc"
#include "exec/translation-block.h"
#include "tcg/tcg-op.h"
#include "tcg/tcg-internal.h"

#include "cpu-model/quick.h"
#include "probe/common/arena.h"
#include "probe/common/translate.h"

#define MAX_EXITS 4

/* The base and offset of a member of Retire, for a load or a store. */
#define AT(field) \
    tcg_env, gen->setup.vcpu_offset + offsetof(RetireVcpu, retire.field)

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
    Site access[2]; /* by AccessKind */
} InsnSites;

typedef struct Exit {
    TCGOp *after;
    Signal kind;
    bool may_leave;
} Exit;

struct RetireGen {
    DisasContextBase *db;
    RetireGenSetup setup;
    bool careful;
    bool modelled;
    bool marks; /* it sets Retire.block while it runs */
    const Block *block;
    TCGv_ptr vcpu; /* scratch, for code in the middle of the block */
    int exit_count;
    Exit exits[MAX_EXITS];
    BlockInsn insns[BLOCK_MAX_INSNS];
    InsnSites sites[BLOCK_MAX_INSNS];
};

/* Every function that generated code calls takes a pointer, then words. */
#define CALLEE(name_, flags_, result, words)                       \
    {                                                              \
        .name = name_, .flags = flags_,                            \
        .typemask = dh_typemask(result, 0) | dh_typemask(ptr, 1) | \
                    ((words) > 0 ? dh_typemask(i64, 2) : 0) |      \
                    ((words) > 1 ? dh_typemask(i64, 3) : 0),       \
    }

static TCGHelperInfo refuel_info = CALLEE("retire_refuel", 0, void, 2);
static TCGHelperInfo between_info =
    CALLEE("retire_between", TCG_CALL_NO_WG, void, 0);
static TCGHelperInfo exit_info = CALLEE("retire_exit", TCG_CALL_NO_WG, i64, 2);
static TCGHelperInfo block_info =
    CALLEE("retire_block", TCG_CALL_NO_RWG, void, 2);
static TCGHelperInfo repeat_info =
    CALLEE("retire_repeat", TCG_CALL_NO_RWG, void, 2);
static TCGHelperInfo flush_info =
    CALLEE("retire_flush", TCG_CALL_NO_RWG, void, 1);

static TCGTemp *word(uint64_t value)
{
    return tcgv_i64_temp(tcg_constant_i64(value));
}

/* A pointer to the part of the RetireVcpu at @offset, as an argument. */
static TCGTemp *part(RetireGen *gen, TCGv_ptr temp, size_t offset)
{
    tcg_gen_addi_ptr(temp, tcg_env, gen->setup.vcpu_offset + offset);
    return tcgv_ptr_temp(temp);
}

static void insert_after(TCGOp *op)
{
    tcg_ctx->emit_before_op = QTAILQ_NEXT(op, link);
}

static int current(RetireGen *gen)
{
    return gen->db->num_insns - 1;
}

RetireGen *retire_gen_begin(DisasContextBase *db, const RetireGenSetup *setup)
{
    uint32_t cflags = tb_cflags(db->tb);
    RetireGen *gen;

    if (!setup->tier) {
        return NULL;
    }
    assert(cflags & CF_PCREL);
    db->max_insns = MIN(db->max_insns, BLOCK_MAX_INSNS);

    gen = tcg_malloc(sizeof(*gen));
    gen->db = db;
    gen->setup = *setup;
    /*
     * QEMU asks for a block of one instruction when that instruction must run
     * next, so such a block must not be one that can decline to start.
     */
    gen->careful = setup->tier & TIER_CAREFUL || (cflags & CF_COUNT_MASK) == 1;
    gen->modelled = setup->tier & TIER_MODEL;
    gen->vcpu = tcg_temp_new_ptr();
    gen->exit_count = 0;
    return gen;
}

void retire_gen_insn(RetireGen *gen)
{
    if (gen) {
        gen->insns[current(gen)] = (BlockInsn){};
        gen->sites[current(gen)] = (InsnSites){
            .pc = gen->db->pc_next,
            .start = tcg_last_op(),
            .unwinds = tcg_last_op(),
        };
    }
}

void retire_gen_stall(RetireGen *gen, unsigned cycles)
{
    if (gen) {
        gen->insns[current(gen)].stall = cycles;
    }
}

void retire_gen_locked(RetireGen *gen)
{
    if (gen) {
        gen->insns[current(gen)].flags |= INSN_LOCKED;
    }
}

void retire_gen_store_only(RetireGen *gen)
{
    if (gen) {
        gen->sites[current(gen)].store_only = true;
    }
}

/* The model sees the first load and the first store of an instruction. */
static void note_access(RetireGen *gen, int index, AccessKind kind, Site site)
{
    BlockInsn *insn = &gen->insns[index];

    if (!(insn->flags & 1 << kind)) {
        insn->flags |= 1 << kind;
        gen->sites[index].access[kind] = site;
    }
    if (insn->flags & INSN_REPEATS && gen->modelled) {
        insert_after(site.after);
        tcg_gen_call3(retire_repeat_access, &repeat_info, NULL,
                      part(gen, gen->vcpu, offsetof(RetireVcpu, retire)),
                      word(kind), tcgv_i64_temp(site.value));
    }
}

void retire_gen_access(RetireGen *gen, AccessKind kind, TCGv_i64 address)
{
    if (gen) {
        note_access(gen, current(gen), kind, (Site){tcg_last_op(), address});
    }
}

void retire_gen_prefetch(RetireGen *gen, TCGv_i64 address)
{
    if (gen) {
        gen->insns[current(gen)].flags |= INSN_LOADS | INSN_PREFETCHES;
    }
    if (gen && gen->modelled) {
        tcg_gen_st_i64(address, AT(prefetch_address));
    }
}

void retire_gen_flush(RetireGen *gen, TCGv_i64 address)
{
    if (gen && gen->modelled) {
        gen->careful = true;
        tcg_gen_call2(timing_flush, &flush_info, NULL,
                      part(gen, gen->vcpu, offsetof(RetireVcpu, retire.timing)),
                      tcgv_i64_temp(address));
    }
}

void retire_gen_careful(RetireGen *gen)
{
    if (gen) {
        gen->careful = true;
    }
}

void retire_gen_repeats(RetireGen *gen)
{
    if (gen) {
        gen->insns[current(gen)].flags |= INSN_REPEATS;
        gen->sites[current(gen)].unwinds = tcg_last_op();
        /* There is no bound on the time that it takes. */
        gen->careful |= gen->modelled;
    }
}

void retire_gen_exit(RetireGen *gen, Signal kind, bool may_leave)
{
    if (gen) {
        assert(gen->exit_count < MAX_EXITS);
        gen->exits[gen->exit_count++] = (Exit){tcg_last_op(), kind, may_leave};
    }
}

/* The INSN flags for the access that @op makes, and its address. */
static unsigned decode_access(TCGOp *op, TCGArg *address)
{
    const TCGOpDef *def = &tcg_op_defs[op->opc];

    switch (op->opc) {
    case INDEX_op_qemu_ld_i32:
    case INDEX_op_qemu_ld_i64:
    case INDEX_op_qemu_ld_i128:
        *address = op->args[def->nb_oargs];
        return INSN_LOADS;
    case INDEX_op_qemu_st8_i32:
    case INDEX_op_qemu_st_i32:
    case INDEX_op_qemu_st_i64:
    case INDEX_op_qemu_st_i128:
        *address = op->args[def->nb_iargs - 1];
        return INSN_STORES;
    case INDEX_op_call:
        if (!g_str_has_prefix(tcg_call_info(op)->name, "atomic_")) {
            return 0;
        }
        *address = op->args[TCGOP_CALLO(op) + 1];
        return INSN_LOADS | INSN_STORES;
    default:
        return 0;
    }
}

/*
 * A load or store can leave the block only by unwinding it. So can no helper
 * that leaves the globals unread, and the look-up comes after the block's end.
 */
static bool may_leave_unseen(TCGOp *op)
{
    return op->opc == INDEX_op_call &&
           !(tcg_call_flags(op) & TCG_CALL_NO_READ_GLOBALS) &&
           !g_str_equal(tcg_call_info(op)->name, "lookup_tb_ptr");
}

static void scan_ops(RetireGen *gen, int index)
{
    TCGOp *op = QTAILQ_NEXT(gen->sites[index].start, link);

    for (; op && op->opc != INDEX_op_insn_start; op = QTAILQ_NEXT(op, link)) {
        TCGArg address = 0;
        unsigned flags = decode_access(op, &address);

        gen->marks |= may_leave_unseen(op);
        if (gen->sites[index].store_only) {
            flags &= ~INSN_LOADS;
        }
        for (AccessKind kind = ACCESS_LOAD; kind <= ACCESS_STORE; kind++) {
            if (flags & 1 << kind) {
                note_access(gen, index, kind,
                            (Site){QTAILQ_PREV(op, link),
                                   temp_tcgv_i64(arg_temp(address))});
            }
        }
    }
}

static void describe_block(RetireGen *gen)
{
    int count = gen->db->num_insns;

    gen->marks = gen->careful;
    for (int i = 0; i < count; i++) {
        uint64_t end = i + 1 < count ? gen->sites[i + 1].pc : gen->db->pc_next;

        gen->insns[i].length = end - gen->sites[i].pc;
        scan_ops(gen, i);
    }
    gen->block =
        block_build(arena_alloc(block_size(count)), gen->setup.first_pc,
                    gen->setup.level, gen->modelled, gen->insns, count);
}

static void gen_careful_exit(RetireGen *gen, const Exit *exit)
{
    TCGv_i64 must_leave = tcg_temp_new_i64();

    tcg_gen_call3(retire_vcpu_exit, &exit_info, tcgv_i64_temp(must_leave),
                  part(gen, tcg_temp_new_ptr(), 0), word(exit->kind),
                  tcgv_i64_temp(gen->setup.pc));
    if (exit->may_leave) {
        TCGLabel *stay = gen_new_label();

        /* The tier may have changed, so the block must not be chained. */
        tcg_gen_brcondi_i64(TCG_COND_EQ, must_leave, 0, stay);
        tcg_gen_exit_tb(NULL, 0);
        gen_set_label(stay);
    }
}

static void gen_tally(RetireGen *gen, Signal kind)
{
    const Block *block = gen->block;
    TCGv_i64 sum = tcg_temp_new_i64();
    uint64_t tally = block->tally;

    if (kind == RETIRE_AGAIN) {
        kind = SIGNAL_NOT_BRANCH;
        tally -= block_insn_tally(&block->insns[block->insn_count - 1]);
        tally -= 1 << TALLY_BLOCKS;
    }
    tcg_gen_ld_i64(sum, AT(tallies[block->level][kind]));
    tcg_gen_addi_i64(sum, sum, tally);
    tcg_gen_st_i64(sum, AT(tallies[block->level][kind]));
}

static void gen_exit(RetireGen *gen, const Exit *exit)
{
    insert_after(exit->after);
    if (gen->careful) {
        gen_careful_exit(gen, exit);
        return;
    }
    if (gen->marks) {
        tcg_gen_st_ptr(tcg_constant_ptr(NULL), AT(block));
    }
    if (gen->modelled) {
        tcg_gen_call3(
            quick_function(gen->block, exit->kind), &block_info, NULL,
            part(gen, tcg_temp_new_ptr(), offsetof(RetireVcpu, retire)),
            word((uintptr_t)gen->block), tcgv_i64_temp(gen->setup.pc));
    } else {
        gen_tally(gen, exit->kind);
    }
}

static void gen_data_addresses(RetireGen *gen, int index)
{
    const BlockInsn *insn = &gen->block->insns[index];
    int access = insn->first_access;

    for (AccessKind kind = ACCESS_LOAD; kind <= ACCESS_STORE; kind++) {
        if (block_insn_accesses(insn) & 1 << kind) {
            const Site *site = &gen->sites[index].access[kind];

            insert_after(site->after);
            tcg_gen_st_i64(site->value, AT(addresses[access]));
            access++;
        }
    }
}

/* Let unwinding to this instruction find the block. */
static void sign_insn(RetireGen *gen, int index)
{
    TCGOp *start = gen->sites[index].start;

    tcg_set_insn_start_param(start, 1,
                             tcg_get_insn_start_param(start, 1) |
                                 (uint64_t)(uintptr_t)gen->block
                                     << RETIRE_UNWIND_SHIFT);
}

static void gen_entry(RetireGen *gen)
{
    tcg_ctx->emit_before_op = gen->sites[0].start;
    if (gen->marks) {
        tcg_gen_st_ptr(tcg_constant_ptr(gen->block), AT(block));
    }
    if (gen->careful || gen->modelled) {
        tcg_gen_st_i64(gen->setup.pc, AT(pc));
    }
}

/*
 * This goes before QEMU's own check, so that a block which declines to start
 * has not been charged to -icount.
 */
static void gen_budget_check(RetireGen *gen)
{
    const Block *block = gen->block;
    TCGLabel *refuel = gen_new_label();
    TCGv_i64 left = tcg_temp_new_i64();
    uint64_t slots = 0;

    tcg_ctx->emit_before_op = QTAILQ_FIRST(&tcg_ctx->ops);
    if (gen->modelled) {
        slots = block_worst_slots(block, gen->setup.vcpu->retire.timing.width);
        tcg_gen_ld_i64(left, AT(timing.slots_left));
        tcg_gen_brcondi_i64(TCG_COND_LT, left, slots, refuel);
    }
    tcg_gen_ld_i64(left, AT(fuel));
    tcg_gen_subi_i64(left, left, block->insn_count);
    tcg_gen_brcondi_i64(TCG_COND_LT, left, 0, refuel);
    tcg_gen_st_i64(left, AT(fuel));

    tcg_ctx->emit_before_op = NULL;
    gen_set_label(refuel);
    tcg_gen_call3(retire_vcpu_refuel, &refuel_info, NULL,
                  part(gen, tcg_temp_new_ptr(), 0), word(block->insn_count),
                  word(slots));
    tcg_gen_exit_tb(NULL, 0);
}

void retire_gen_end(RetireGen *gen)
{
    if (!gen) {
        return;
    }
    describe_block(gen);

    /* Of two insertions after one op, the later ends up first. */
    for (int i = 0; i < gen->exit_count; i++) {
        gen_exit(gen, &gen->exits[i]);
    }
    for (int i = 0; i < gen->block->insn_count; i++) {
        if (gen->modelled) {
            gen_data_addresses(gen, i);
        }
        if (!gen->marks) {
            sign_insn(gen, i);
        }
        if (gen->careful && i > 0) {
            insert_after(gen->sites[i].unwinds);
            tcg_gen_call1(retire_vcpu_between, &between_info, NULL,
                          part(gen, gen->vcpu, 0));
        }
    }

    gen_entry(gen);
    if (!gen->careful) {
        gen_budget_check(gen);
    }
    tcg_ctx->emit_before_op = NULL;
}
