/*
 * Tells probe/common/translate.h what each A64 instruction is, and where the
 * block ends.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"

#include "probe/arm/translate.h"
#include "target/arm/tcg/translate-a64.h"

#include "probe/arm/hooks.h"
#include "probe/arm/opcodes.h"
#include "probe/arm/recipes.h"
#include "probe/common/spin-wait.h"
#include "probe/common/translate.h"

void probe_arm_gen_begin(DisasContext *s, CPUARMState *env, TCGv_i64 cpu_pc)
{
    ProbeGenSetup setup = {
        .key = s->base.tb->flags >> TBFLAG_PROBE_SHIFT,
        .level = s->current_el,
        .first_pc = s->base.pc_first,
        .pc = cpu_pc,
        .vcpu = env->probe,
    };

    s->probe = probe_gen_begin(&s->base, &setup);
}

void probe_arm_gen_insn_start(DisasContext *s)
{
    probe_gen_insn(s->probe);
}

/* TCG takes a prefetch for a NOP, and works out no address. */
static TCGv_i64 probe_arm_gen_prefetch_address(DisasContext *s)
{
    TCGv_i64 address = tcg_temp_new_i64();
    uint32_t insn = s->insn;

    if (a64_is(insn, A64_PRFM_REGISTER)) {
        TCGv_i64 index = cpu_reg(s, extract32(insn, A64_RM, 5));
        MemOp size = a64_bit(insn, 13) ? MO_64 : MO_32;

        tcg_gen_ext_i64(address, index,
                        size | (a64_bit(insn, 15) ? MO_SIGN : 0));
        tcg_gen_shli_i64(address, address, a64_bit(insn, 12) ? MO_64 : 0);
    } else {
        tcg_gen_movi_i64(address, a64_is(insn, A64_PRFUM)
                                      ? sextract32(insn, 12, 9)
                                      : (int)extract32(insn, 10, 12) << MO_64);
    }
    tcg_gen_add_i64(address, address,
                    cpu_reg_sp(s, extract32(insn, A64_RN, 5)));
    return address;
}

void probe_arm_gen_insn(DisasContext *s)
{
    ProbeGen *gen = s->probe;
    Recipe *recipe = probe_gen_recipe(gen);

    if (!gen) {
        return;
    }
    if (recipe) {
        a64_recipe(recipe, s->insn);
    }
    if (recipe && recipe->form & FORM_PREDICATED) {
        probe_arm_gen_sve_lanes(s);
    } else if (a64_is_pmu_access(s->insn) ||
               (recipe && a64_writes_sampled_state(s->insn))) {
        probe_gen_careful(gen);
    } else if (recipe && a64_is_prefetch(s->insn)) {
        probe_gen_prefetch(gen, probe_arm_gen_prefetch_address(s), false);
    } else if (a64_is(s->insn, A64_TLBI) || a64_writes_table_base(s->insn)) {
        probe_gen_remaps(gen);
    } else if (a64_is_store_exclusive(s->insn)) {
        probe_gen_store_only(gen);
    } else if (a64_is(s->insn, A64_DC_ZVA)) {
        probe_gen_access(gen, ACCESS_STORE, cpu_reg(s, a64_rt(s->insn)));
    } else if (a64_is(s->insn, A64_DC_CIVAC)) {
        probe_gen_flush(gen, cpu_reg(s, a64_rt(s->insn)));
    } else if (a64_is_spin_hint(s->insn) && s->current_el > 0) {
        probe_gen_spin_wait(&s->base);
    } else if (a64_indirect_branch(s->insn) == SIGNAL_FAR_BRANCH) {
        /* probe_arm_exception_return() reads the PC. */
        gen_a64_update_pc(s, 0);
    }
}

void probe_arm_gen_insn_done(DisasContext *s)
{
    const Recipe *recipe = probe_gen_recipe(s->probe);

    if (recipe && recipe->form & FORM_PREDICATED &&
        recipe->facts[1] == SIGNAL_FIRST_FAULT_LOADS) {
        probe_arm_gen_sve_cut(s);
    } else if (s->probe && a64_is_store_exclusive(s->insn)) {
        probe_gen_store_status(s->probe,
                               cpu_reg(s, extract32(s->insn, A64_RM, 5)));
    }
}

/*
 * The last instruction has set the PC, to @diff bytes past its own address if
 * it is a direct branch. @chains: what follows only goes on to the next block.
 */
static void probe_arm_gen_exit(DisasContext *s, Signal signal, int64_t diff,
                               bool chains)
{
    ProbeExit exit = {signal, (FlowKind)signal, diff - A64_INSN_SIZE, chains};

    if (signal == SIGNAL_FAR_BRANCH) {
        /* ERET's helper has told the units already. */
        exit.flow = FLOW_NONE;
    } else if (a64_is(s->insn, A64_ISB)) {
        exit.flow = FLOW_BARRIER;
    }
    probe_gen_exit(s->probe, exit);
}

void probe_arm_gen_goto_tb(DisasContext *s, int exit, int64_t diff)
{
    if (s->probe) {
        gen_a64_update_pc(s, diff);
        probe_arm_gen_exit(s, a64_direct_branch(s->insn, exit), diff,
                           !s->ss_active);
    }
}

void probe_arm_gen_stop(DisasContext *s)
{
    if (!s->probe || s->base.is_jmp == DISAS_NORETURN) {
        return;
    }
    switch (s->base.is_jmp) {
    case DISAS_JUMP:
    case DISAS_EXIT:
        probe_arm_gen_exit(s, a64_indirect_branch(s->insn), 0,
                           s->base.is_jmp == DISAS_JUMP && !s->ss_active);
        return;
    case DISAS_NEXT:
    case DISAS_TOO_MANY:
    case DISAS_WFI:
        /* These have calls of their own, unless they are single-stepped. */
        if (!s->ss_active) {
            return;
        }
        break;
    default:
        break;
    }
    gen_a64_update_pc(s, A64_INSN_SIZE);
    probe_arm_gen_exit(s, SIGNAL_NOT_BRANCH, A64_INSN_SIZE,
                       s->base.is_jmp == DISAS_UPDATE_NOCHAIN && !s->ss_active);
}

void probe_arm_gen_awake(DisasContext *s)
{
    if (s->probe) {
        probe_arm_gen_exit(s, SIGNAL_NOT_BRANCH, A64_INSN_SIZE, false);
    }
}

void probe_arm_gen_end(DisasContext *s)
{
    probe_gen_end(s->probe);
}
