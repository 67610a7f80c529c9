/*
 * Tells probe/common/translate.h what each x86 instruction is. The x86
 * translator includes this, because only the decoder's private gen_ functions
 * tell instructions apart.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "probe/common/spin-wait.h"
#include "probe/x86/registers.h"

#include "probe/x86/traits.c.inc"

#include "probe/x86/recipes.c.inc"

static void probe_x86_note_helper_access(DisasContext *s, unsigned access,
                                         TCGv address)
{
    if (access) {
        probe_gen_access(s->probe.gen, ctz32(access), address);
    }
}

static void probe_x86_begin_block(DisasContext *s, CPUX86State *env)
{
    ProbeGenSetup setup = {
        .key = s->base.tb->cs_base >> CS_BASE_PROBE_SHIFT,
        .level = CPL(s) ? LEVEL_USER : LEVEL_KERNEL,
        .first_pc = s->base.pc_first - s->cs_base,
        .pc = cpu_eip,
        .vcpu = env->probe,
    };

    s->probe.gen = probe_gen_begin(&s->base, &setup);
}

static void probe_x86_begin_insn(DisasContext *s)
{
    s->probe.exits[0] = s->probe.exits[1] = SIGNAL_NOT_BRANCH;
    s->probe.writes_cr3 = false;
    probe_x86_jump(s, 0, 0);
    probe_gen_insn(s->probe.gen);
}

/* QEMU raises the exception of INT1 with no sign of where it came from. */
static void probe_x86_note_int1(DisasContext *s)
{
    tcg_gen_st8_i32(cur_insn_len_i32(s), tcg_env,
                    PROBE_OFFSET + offsetof(ProbeCpu, x86_int1_length));
}

/* The instruction is valid, and its operand's address is in A0. */
static void probe_x86_before_emit(DisasContext *s, X86DecodedInsn *decode)
{
    Recipe *recipe = probe_gen_recipe(s->probe.gen);
    InsnTraits traits;

    if (!s->probe.gen) {
        return;
    }
    traits = probe_x86_traits_of(s, decode);
    if (recipe) {
        probe_x86_recipe(recipe, s, decode, &traits);
    }
    s->probe.decode = decode;
    s->probe.operand = traits.operand;
    s->probe.writes_cr3 =
        decode->op[0].unit == X86_OP_CR && decode->op[0].n == 3;
    s->probe.exits[0] = traits.branch;
    if (traits.branch == SIGNAL_COND_TAKEN) {
        s->probe.exits[1] = SIGNAL_COND_NOT_TAKEN;
    }
    if (traits.kind & USES_UNITS) {
        probe_gen_careful(s->probe.gen);
    } else if (probe_x86_flushes_line(s, decode)) {
        probe_gen_flush(s->probe.gen, s->A0);
    } else if (probe_x86_prefetch(s, decode)) {
        /* Intel counts these as loads. */
        probe_gen_prefetch(s->probe.gen, s->A0, true);
    } else if (probe_x86_flushes_tlb(s, decode)) {
        probe_gen_remaps(s->probe.gen);
    } else if (decode->e.gen == gen_PAUSE && !CPL(s)) {
        probe_gen_spin_wait(&s->base);
    } else if (decode->e.gen == gen_INT1) {
        probe_x86_note_int1(s);
    }
    probe_x86_note_helper_access(s, traits.stack, cpu_regs[R_ESP]);
}

/* Some instructions work out A0 only as they are emitted, and all their flags.
 */
static void probe_x86_after_emit(DisasContext *s)
{
    Recipe *recipe = probe_gen_recipe(s->probe.gen);

    if (s->probe.gen) {
        probe_x86_note_helper_access(s, s->probe.operand, s->A0);
    }
    if (recipe && s->probe.decode->cc_op != -1) {
        recipe_write(recipe, OPERAND_FLAGS);
    }
    if (recipe && recipe->flags & INSN_REPEATS) {
        recipe->operation = OP_STRING;
    }
}

/* A REP prefix: exit 0 runs the instruction again. */
static void probe_x86_repeats(DisasContext *s)
{
    s->probe.exits[0] = PROBE_AGAIN;
    probe_gen_repeats(s->probe.gen);
}

/*
 * A conditional branch leaves by exit 0 if it is taken, and else by exit 1. The
 * test probe/branches checks that QEMU still numbers them so.
 */
static void probe_x86_jump(DisasContext *s, int exit, int skip)
{
    s->probe.exit = exit;
    s->probe.skip = skip;
}

static void probe_x86_exit(DisasContext *s, bool may_leave)
{
    Signal signal = s->probe.exits[s->probe.exit];
    FlowKind flow = s->probe.writes_cr3     ? FLOW_BARRIER
                    : signal == PROBE_AGAIN ? FLOW_NONE
                                            : (FlowKind)signal;

    probe_gen_exit(s->probe.gen,
                   (ProbeExit){signal, flow, s->probe.skip, may_leave});
}
