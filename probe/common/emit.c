/*
 * The code that the probe adds to a block. In outline, for one that is counted:
 *
 *   quick                                careful
 *     if (budget too small)                block = this
 *         probe_run_renew(), leave         instruction 0
 *     instructions                         probe_run_between()
 *     tally, or quick_function()           instruction 1 ...
 *     shortcut, or probe_run_flow()        probe_run_exit()
 *
 * A block that is only watched has just the last line of the quick form. An
 * ending that no unit watches lacks that line. Since a branch always ends its
 * block and is reported as the block is left, one that is retried is never
 * reported twice.
 *
 * A lumped block has no tally. Its check of the budget counts it, or if that
 * cannot know the count, its exit charges the budget instead.
 *
 * In the model tier both forms also store the address of each access. A quick
 * block that a helper could cut short sets and clears Retire.block. Any other
 * quick block is found from its unwind data.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"

#include "cpu-model/quick.h"
#include "probe/common/gen.h"

static TCGHelperInfo renew_info = PROBE_CALLEE("probe_run_renew", 0, void, 2);
static TCGHelperInfo between_info =
    PROBE_CALLEE("probe_run_between", TCG_CALL_NO_WG, void, 0);
static TCGHelperInfo exit_info =
    PROBE_CALLEE("probe_run_exit", TCG_CALL_NO_WG, i64, 2);
static TCGHelperInfo flow_info =
    PROBE_CALLEE("probe_run_flow", TCG_CALL_NO_RWG, void, 2);
static TCGHelperInfo quick_info =
    PROBE_CALLEE("quick_function", TCG_CALL_NO_RWG, void, 2);

static bool probe_makes_atom(const ProbeGen *gen, const ProbeExit *exit)
{
    return gen->watch & WATCH_ATOMS &&
           flow_watch_bit(exit->flow) & WATCH_DIRECT;
}

static bool probe_has_shortcut(const ProbeGen *gen, const ProbeExit *exit)
{
    return !gen->careful && gen->watch & (WATCH_ATOMS | WATCH_CONDITIONS) &&
           flow_watch_bit(exit->flow) & WATCH_DIRECT;
}

/* A careful block makes a call anyway, and leaves its atom to units_flow(). */
static bool probe_makes_flow(const ProbeGen *gen, const ProbeExit *exit)
{
    return !probe_has_shortcut(gen, exit) &&
           (gen->watch & flow_watch_bit(exit->flow) ||
            probe_makes_atom(gen, exit));
}

static TCGTemp *probe_ending(const ProbeGen *gen, const ProbeExit *exit)
{
    const DisasContextBase *db = gen->db;
    uint64_t ending = FIELD_DP64(0, PROBE_ENDING, SIGNAL, exit->signal);

    if (probe_makes_flow(gen, exit)) {
        ending = FIELD_DP64(ending, PROBE_ENDING, FLOW, exit->flow);
    }
    ending = FIELD_DP64(ending, PROBE_ENDING, LEVEL, gen->setup.level);
    ending = FIELD_DP64(ending, PROBE_ENDING, MODELLED, gen->modelled);
    ending = FIELD_DP64(ending, PROBE_ENDING, LAST_LENGTH,
                        db->pc_next - gen->last_pc);
    ending = FIELD_DP64(ending, PROBE_ENDING, SIZE, db->pc_next - db->pc_first);
    return probe_word(ending);
}

static void probe_emit_careful_exit(ProbeGen *gen, const ProbeExit *exit)
{
    TCGv_i64 must_leave = tcg_temp_new_i64();

    tcg_gen_call3(probe_run_exit, &exit_info, tcgv_i64_temp(must_leave),
                  probe_part(tcg_temp_new_ptr(), 0), probe_ending(gen, exit),
                  tcgv_i64_temp(gen->setup.pc));
    if (exit->may_leave) {
        TCGLabel *stay = gen_new_label();

        /* The key may have changed, so the block must not be chained. */
        tcg_gen_brcondi_i64(TCG_COND_EQ, must_leave, 0, stay);
        tcg_gen_exit_tb(NULL, 0);
        gen_set_label(stay);
    }
}

static void probe_emit_tally(ProbeGen *gen, Signal kind)
{
    const Block *block = gen->block;
    TCGv_i64 sum = tcg_temp_new_i64();
    uint64_t tally = block->tally;

    if (kind == PROBE_AGAIN) {
        kind = SIGNAL_NOT_BRANCH;
        tally -= block_insn_tally(&block->insns[block->insn_count - 1]);
        tally -= 1 << TALLY_BLOCKS;
    }
    tcg_gen_ld_i64(sum, PROBE_AT(retire.tallies[block->level][kind]));
    tcg_gen_addi_i64(sum, sum, tally);
    tcg_gen_st_i64(sum, PROBE_AT(retire.tallies[block->level][kind]));
}

static TCGv_i32 probe_account_after(int32_t charge)
{
    TCGv_i32 account = tcg_temp_new_i32();

    tcg_gen_ld_i32(account, PROBE_AT(retire.account));
    tcg_gen_addi_i32(account, account, charge);
    return account;
}

static void probe_emit_quick_exit(ProbeGen *gen, Signal kind)
{
    if (gen->marks) {
        tcg_gen_st_ptr(tcg_constant_ptr(NULL), PROBE_AT(retire.block));
    }
    if (gen->modelled) {
        tcg_gen_call3(
            quick_function(gen->block, kind), &quick_info, NULL,
            probe_part(tcg_temp_new_ptr(), offsetof(ProbeCpu, units.retire)),
            probe_word((uintptr_t)gen->block), tcgv_i64_temp(gen->setup.pc));
    } else if (!gen->lumped) {
        probe_emit_tally(gen, kind);
    } else if (!gen->block->prepaid) {
        tcg_gen_st_i32(probe_account_after(probe_lumped_charge(gen, kind)),
                       PROBE_AT(retire.account));
    }
}

static void probe_emit_flow(ProbeGen *gen, const ProbeExit *exit)
{
    /* Only the units that collect atoms have an indirect(). */
    bool is_indirect = gen->watch & WATCH_ATOMS &&
                       flow_watch_bit(exit->flow) == WATCH_INDIRECT;
    TCGLabel *done = gen_new_label();

    if (gen->watch & WATCH_RETURNS && exit->flow == FLOW_RETURN) {
        probe_emit_return_shortcut(gen, done);
    }
    tcg_gen_call3(is_indirect ? probe_run_indirect : probe_run_flow, &flow_info,
                  NULL, probe_part(tcg_temp_new_ptr(), 0),
                  probe_ending(gen, exit), tcgv_i64_temp(gen->setup.pc));
    gen_set_label(done);
}

static void probe_emit_exit(ProbeGen *gen, const ProbeExit *exit)
{
    if (gen->careful) {
        probe_emit_careful_exit(gen, exit);
        return;
    }
    /* Units hear of a branch after the model, so that they get its time. */
    if (gen->counted) {
        probe_emit_quick_exit(gen, exit->signal);
    }
    if (probe_has_shortcut(gen, exit)) {
        probe_emit_direct_shortcut(gen, exit);
    } else if (probe_makes_flow(gen, exit)) {
        probe_emit_flow(gen, exit);
    }
}

static void probe_emit_addresses(ProbeGen *gen, int index)
{
    const BlockInsn *insn = &gen->block->insns[index];
    int access = insn->first_access;

    for (AccessKind kind = ACCESS_LOAD; kind <= ACCESS_STORE; kind++) {
        if (insn_addresses(insn->flags) & 1 << kind) {
            const Site *site = &gen->sites[index].access[kind];

            probe_insert_after(site->after);
            tcg_gen_st_i64(site->value, PROBE_AT(retire.addresses[access]));
            access++;
        }
    }
}

/* Let unwinding to this instruction find the block. */
static void probe_sign_insn(ProbeGen *gen, int index)
{
    TCGOp *start = gen->sites[index].start;

    tcg_set_insn_start_param(start, 1,
                             tcg_get_insn_start_param(start, 1) |
                                 (uint64_t)(uintptr_t)gen->block
                                     << PROBE_UNWIND_SHIFT);
}

static void probe_emit_insn(ProbeGen *gen, int index)
{
    if (gen->modelled) {
        probe_emit_addresses(gen, index);
    }
    if (!gen->marks) {
        probe_sign_insn(gen, index);
    }
    if (gen->careful && index > 0) {
        probe_insert_after(gen->sites[index].unwinds);
        tcg_gen_call1(probe_run_between, &between_info, NULL,
                      probe_part(gen->scratch, 0));
    }
}

static void probe_emit_entry(ProbeGen *gen)
{
    bool needs_pc = gen->careful || gen->modelled;

    for (int i = 0; i < gen->exit_count; i++) {
        needs_pc |= probe_makes_flow(gen, &gen->exits[i].exit);
    }
    tcg_ctx->emit_before_op = gen->first_start;
    if (gen->counted && gen->marks) {
        tcg_gen_st_ptr(tcg_constant_ptr(gen->block), PROBE_AT(retire.block));
    }
    if (needs_pc) {
        tcg_gen_st_i64(gen->setup.pc, PROBE_AT(retire.pc));
    }
}

/*
 * This goes before QEMU's own check, so that a block which declines to start
 * has not been charged to -icount. The charge comes after both.
 */
static void probe_emit_budget_check(ProbeGen *gen)
{
    const Block *block = gen->block;
    TCGLabel *renew = gen_new_label();
    TCGv_i32 account;
    uint64_t worst = 0;

    tcg_ctx->emit_before_op = QTAILQ_FIRST(&tcg_ctx->ops);
    if (gen->modelled) {
        TCGv_i64 left = tcg_temp_new_i64(), clock = tcg_temp_new_i64();

        worst = block_worst_ticks(block,
                                  &gen->setup.vcpu->units.retire.timing.core);
        tcg_gen_ld_i64(left, PROBE_AT(retire.timing.pipeline.deadline));
        tcg_gen_ld_i64(clock, PROBE_AT(retire.timing.pipeline.clock));
        tcg_gen_sub_i64(left, left, clock);
        tcg_gen_brcondi_i64(TCG_COND_LT, left, worst, renew);
    }
    account = probe_account_after(block->prepaid
                                      ?: retire_charge(block->insn_count, 0));
    tcg_gen_brcondi_i32(TCG_COND_LT, account, 0, renew);
    if (!gen->lumped || block->prepaid) {
        tcg_ctx->emit_before_op = gen->first_start;
        tcg_gen_st_i32(account, PROBE_AT(retire.account));
    }

    tcg_ctx->emit_before_op = NULL;
    gen_set_label(renew);
    tcg_gen_call3(probe_run_renew, &renew_info, NULL,
                  probe_part(tcg_temp_new_ptr(), 0),
                  probe_word(block->insn_count), probe_word(worst));
    tcg_gen_exit_tb(NULL, 0);
}

void probe_emit_block(ProbeGen *gen)
{
    /* Of two insertions after one op, the later ends up first. */
    for (int i = 0; i < gen->exit_count; i++) {
        probe_insert_after(gen->exits[i].after);
        probe_emit_exit(gen, &gen->exits[i].exit);
    }
    for (int i = 0; gen->counted && i < gen->block->insn_count; i++) {
        probe_emit_insn(gen, i);
    }
    probe_emit_entry(gen);
    if (gen->counted && !gen->careful) {
        probe_emit_budget_check(gen);
    }
    tcg_ctx->emit_before_op = NULL;
}
