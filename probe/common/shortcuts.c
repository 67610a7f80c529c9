/*
 * The code that records a branch without a call. Each piece does the same as a
 * function of cpu-model/flow.h.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"

#include "probe/common/gen.h"

/* As an offset from what probe_top_entry() returns. */
#define TOP_ENTRY (PROBE_OFFSET + offsetof(ProbeCpu, units.returns.entries))

static TCGHelperInfo atoms_info =
    PROBE_CALLEE("units_atoms_full", TCG_CALL_NO_RWG, void, 2);

static void probe_emit_atom(ProbeGen *gen, bool taken, int64_t skip)
{
    TCGv_ptr atoms = tcg_temp_new_ptr();
    TCGv_i64 value = tcg_temp_new_i64();
    TCGLabel *has_room = gen_new_label();

    tcg_gen_ld_ptr(atoms, PROBE_AT(atoms[gen->setup.level]));
    if (skip) {
        tcg_gen_ld_i64(value, atoms, offsetof(Atoms, run_start));
        tcg_gen_addi_i64(value, value, skip);
        tcg_gen_st_i64(value, atoms, offsetof(Atoms, run_start));
    }
    tcg_gen_ld_i64(value, atoms, offsetof(Atoms, bits));
    tcg_gen_add_i64(value, value, value);
    tcg_gen_addi_i64(value, value, taken);
    tcg_gen_st_i64(value, atoms, offsetof(Atoms, bits));
    tcg_gen_brcondi_i64(TCG_COND_GE, value, 0, has_room);
    tcg_gen_call3(units_atoms_full, &atoms_info, NULL,
                  probe_part(tcg_temp_new_ptr(), offsetof(ProbeCpu, units)),
                  probe_word(gen->setup.level), tcgv_i64_temp(gen->setup.pc));
    gen_set_label(has_room);
}

static TCGv_i64 probe_load_top(void)
{
    TCGv_i64 top = tcg_temp_new_i64();

    tcg_gen_ld_i64(top, PROBE_AT(returns.top));
    return top;
}

static void probe_move_top(TCGv_i64 top, int step)
{
    tcg_gen_addi_i64(top, top, step);
    tcg_gen_andi_i64(top, top, RETURN_STACK_DEPTH - 1);
    tcg_gen_st_i64(top, PROBE_AT(returns.top));
}

static TCGv_ptr probe_top_entry(TCGv_i64 top)
{
    TCGv_i64 offset = tcg_temp_new_i64();
    TCGv_ptr entry = tcg_temp_new_ptr();

    tcg_gen_muli_i64(offset, top, sizeof(uint64_t));
    tcg_gen_trunc_i64_ptr(entry, offset);
    tcg_gen_add_ptr(entry, entry, tcg_env);
    return entry;
}

static void probe_emit_push(ProbeGen *gen, int64_t skip)
{
    TCGv_i64 top = probe_load_top(), next = tcg_temp_new_i64();

    probe_move_top(top, 1);
    tcg_gen_subi_i64(next, gen->setup.pc, skip);
    tcg_gen_st_i64(next, probe_top_entry(top), TOP_ENTRY);
}

void probe_emit_direct_shortcut(ProbeGen *gen, const ProbeExit *exit)
{
    bool taken = exit->flow != FLOW_COND_NOT_TAKEN;

    if (gen->watch & WATCH_ATOMS) {
        probe_emit_atom(gen, taken, exit->skip);
    } else if (exit->flow == FLOW_COND_TAKEN || !taken) {
        probe_emit_atom(gen, taken, 0);
    } else if (gen->watch & WATCH_RETURNS && exit->flow == FLOW_CALL &&
               exit->skip) {
        probe_emit_push(gen, exit->skip);
    }
}

void probe_emit_return_shortcut(ProbeGen *gen, TCGLabel *done)
{
    TCGv_i64 top = probe_load_top(), foretold = tcg_temp_new_i64();
    TCGv_ptr entry = probe_top_entry(top);
    TCGLabel *astray = gen_new_label();

    tcg_gen_ld_i64(foretold, entry, TOP_ENTRY);
    tcg_gen_brcond_i64(TCG_COND_NE, foretold, gen->setup.pc, astray);
    tcg_gen_st_i64(tcg_constant_i64(NO_RETURN), entry, TOP_ENTRY);
    probe_move_top(top, -1);
    probe_emit_atom(gen, true, 0);
    tcg_gen_br(done);
    gen_set_label(astray);
}
