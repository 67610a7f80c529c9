/*
 * Instruments an A64 block. Counting is left to probe/common. A waypoint
 * always ends its block and is traced as it leaves, so an instruction that is
 * retried is never traced twice.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"

#include "probe/arm/translate.h"
#include "target/arm/tcg/translate-a64.h"

#include "hw-coresight/etm/etm.h"
#include "probe/arm/opcodes.h"
#include "probe/arm/probe.h"
#include "probe/common/spin-wait.h"
#include "probe/common/translate.h"

#define HELPER_H "probe/arm/helper.h"
#include "exec/helper-proto.h.inc"
#include "exec/helper-gen.h.inc"
#include "exec/helper-info.c.inc"
#undef HELPER_H

typedef struct ProbeGen {
    RetireGen *retire; /* or NULL */
    EtmWatch watch;
    bool modelled;
    TCGv_i64 pc;
    TCGv_i64 branch_pc; /* of an indirect branch, which overwrites the PC */
} ProbeGen;

void probe_gen_begin(DisasContext *s, CPUARMState *env, TCGv_i64 cpu_pc)
{
    uint32_t flags = s->base.tb->flags;
    RetireGenSetup setup = {
        .tier = FIELD_EX32(flags, PROBE, TIER),
        .level = s->current_el,
        .first_pc = s->base.pc_first,
        .pc = cpu_pc,
        .vcpu_offset = offsetof(CPUARMState, probe.space),
        .vcpu = env->probe.retire,
    };

    if (flags & (R_PROBE_TIER_MASK | R_PROBE_WATCH_MASK)) {
        s->probe = tcg_malloc(sizeof(ProbeGen));
        *s->probe = (ProbeGen){
            .retire = retire_gen_begin(&s->base, &setup),
            .watch = FIELD_EX32(flags, PROBE, WATCH),
            .modelled = setup.tier & TIER_MODEL,
            .pc = cpu_pc,
        };
    }
}

void probe_gen_insn_start(DisasContext *s)
{
    if (s->probe) {
        retire_gen_insn(s->probe->retire);
    }
}

static void describe_insn(DisasContext *s, RetireGen *retire)
{
    retire_gen_stall(retire, a64_stall(s->insn));
    if (a64_is_pmu_access(s->insn)) {
        retire_gen_careful(retire);
    } else if (a64_is_store_exclusive(s->insn)) {
        retire_gen_store_only(retire);
    } else if (a64_is_dc_zva(s->insn)) {
        retire_gen_access(retire, ACCESS_STORE, cpu_reg(s, s->insn % 32));
    } else if (a64_is_dc_civac(s->insn)) {
        retire_gen_flush(retire, cpu_reg(s, s->insn % 32));
    }
}

void probe_gen_insn(DisasContext *s)
{
    ProbeGen *gen = s->probe;

    if (gen && gen->retire) {
        describe_insn(s, gen->retire);
    }
    if (gen && s->current_el > 0 && a64_is_spin_hint(s->insn)) {
        spin_wait_gen(&s->base);
    }
    if (gen && gen->watch && a64_indirect_branch(s->insn)) {
        /* probe_exception_return() reads the PC too. */
        gen_a64_update_pc(s, 0);
        gen->branch_pc = tcg_temp_new_i64();
        tcg_gen_mov_i64(gen->branch_pc, gen->pc);
    }
}

static void gen_inline_atom(ProbeGen *gen, bool taken, int64_t diff)
{
    TCGv_ptr etm = tcg_temp_new_ptr();
    TCGv_i64 value = tcg_temp_new_i64();
    TCGLabel *has_room = gen_new_label();

    tcg_gen_ld_ptr(etm, tcg_env, offsetof(CPUARMState, probe.etm));
    if (diff != 4) {
        tcg_gen_ld_i64(value, etm, offsetof(Etm, run_start));
        tcg_gen_addi_i64(value, value, diff - 4);
        tcg_gen_st_i64(value, etm, offsetof(Etm, run_start));
    }
    tcg_gen_ld_i64(value, etm, offsetof(Etm, atoms));
    tcg_gen_add_i64(value, value, value);
    tcg_gen_addi_i64(value, value, taken);
    tcg_gen_st_i64(value, etm, offsetof(Etm, atoms));
    tcg_gen_brcondi_i64(TCG_COND_GE, value, 0, has_room);
    gen_helper_probe_atoms_full(tcg_env, gen->pc);
    gen_set_label(has_room);
}

/* The last instruction, of this @kind, has set the PC. */
static void gen_trace(DisasContext *s, Signal kind, int64_t diff)
{
    ProbeGen *gen = s->probe;
    bool taken = kind != SIGNAL_COND_NOT_TAKEN;
    TCGv_i64 from;

    switch (kind) {
    case SIGNAL_NOT_BRANCH:
        if (a64_is_isb(s->insn)) {
            gen_helper_probe_isb(tcg_env, gen->pc);
        }
        break;
    case SIGNAL_FAR_BRANCH:
        /* ERET's helper has told the ETM. */
        break;
    case SIGNAL_INDIRECT_JUMP:
    case SIGNAL_INDIRECT_CALL:
    case SIGNAL_RETURN:
        gen_helper_probe_branch(tcg_env, tcg_constant_i32(ETM_INDIRECT),
                                gen->branch_pc, gen->pc);
        break;
    default:
        if (gen->watch == ETM_WATCH_ATOMS) {
            gen_inline_atom(gen, taken, diff);
            break;
        }
        from = tcg_temp_new_i64();
        tcg_gen_subi_i64(from, gen->pc, diff);
        gen_helper_probe_branch(
            tcg_env, tcg_constant_i32(taken ? ETM_DIRECT : ETM_NOT_TAKEN), from,
            gen->pc);
    }
}

/* @chains: what follows only goes on to the next block. */
static void gen_exit(DisasContext *s, Signal kind, int64_t diff, bool chains)
{
    ProbeGen *gen = s->probe;

    if (gen->watch == ETM_WATCH_WAYPOINTS && gen->modelled) {
        /*
         * A cycle count must include this block, so it is traced last. Retiring
         * it may change the tier, which only a fresh lookup will notice.
         */
        retire_gen_exit(gen->retire, kind, false);
        gen_trace(s, kind, diff);
        if (chains) {
            tcg_gen_lookup_and_goto_ptr();
        }
        return;
    }
    if (gen->watch) {
        gen_trace(s, kind, diff);
    }
    retire_gen_exit(gen->retire, kind, chains);
}

void probe_gen_goto_tb(DisasContext *s, int exit, int64_t diff)
{
    if (s->probe) {
        gen_a64_update_pc(s, diff);
        gen_exit(s, a64_direct_branch(s->insn, exit), diff, !s->ss_active);
    }
}

void probe_gen_stop(DisasContext *s)
{
    if (!s->probe || s->base.is_jmp == DISAS_NORETURN) {
        return;
    }
    switch (s->base.is_jmp) {
    case DISAS_JUMP:
    case DISAS_EXIT:
        gen_exit(s, a64_indirect_branch(s->insn), 0,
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
    gen_a64_update_pc(s, 4);
    gen_exit(s, SIGNAL_NOT_BRANCH, 4,
             s->base.is_jmp == DISAS_UPDATE_NOCHAIN && !s->ss_active);
}

void probe_gen_awake(DisasContext *s)
{
    if (s->probe) {
        gen_exit(s, SIGNAL_NOT_BRANCH, 4, false);
    }
}

void probe_gen_end(DisasContext *s)
{
    if (s->probe) {
        retire_gen_end(s->probe->retire);
    }
}
