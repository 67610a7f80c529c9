/*
 * Tells probe/common/translate.h what each x86 instruction is. The x86
 * translator includes this, because only the decoder's private gen_ functions
 * tell instructions apart.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "probe/common/spin-wait.h"
#include "probe/x86/registers.h"

#define HELPER_LOADS (1 << ACCESS_LOAD)
#define HELPER_STORES (1 << ACCESS_STORE)

typedef struct InsnTraits {
    X86GenFunc gen;
    Signal branch; /* when it is taken */
    LongOperation stall;
    uint8_t operand; /* what its helper does at A0 */
    uint8_t stack;   /* what its helper does at RSP */
    bool uses_units;
} InsnTraits;

static const InsnTraits insn_traits[] = {
    {gen_Jcc, SIGNAL_COND_TAKEN},
    {gen_JCXZ, SIGNAL_COND_TAKEN},
    {gen_LOOP, SIGNAL_COND_TAKEN},
    {gen_LOOPE, SIGNAL_COND_TAKEN},
    {gen_LOOPNE, SIGNAL_COND_TAKEN},
    {gen_JMP, SIGNAL_JUMP},
    {gen_JMP_m, SIGNAL_INDIRECT_JUMP},
    {gen_CALL, SIGNAL_CALL},
    {gen_CALL_m, SIGNAL_INDIRECT_CALL},
    {gen_RET, SIGNAL_RETURN},
    {gen_JMPF, SIGNAL_FAR_BRANCH, LONG_SERIALIZE},
    {gen_JMPF_m, SIGNAL_FAR_BRANCH, LONG_SERIALIZE},
    {gen_CALLF, SIGNAL_FAR_BRANCH, LONG_SERIALIZE, .stack = HELPER_STORES},
    {gen_CALLF_m, SIGNAL_FAR_BRANCH, LONG_SERIALIZE, .stack = HELPER_STORES},
    {gen_RETF, SIGNAL_FAR_BRANCH, LONG_SERIALIZE, .stack = HELPER_LOADS},
    {gen_IRET, SIGNAL_FAR_BRANCH, LONG_MICROCODE, .stack = HELPER_LOADS},
    {gen_SYSCALL, SIGNAL_FAR_BRANCH, LONG_SERIALIZE},
    {gen_SYSRET, SIGNAL_FAR_BRANCH, LONG_SERIALIZE},
    {gen_SYSENTER, SIGNAL_FAR_BRANCH, LONG_SERIALIZE},
    {gen_SYSEXIT, SIGNAL_FAR_BRANCH, LONG_SERIALIZE},
    {gen_RSM, SIGNAL_FAR_BRANCH, LONG_MICROCODE},
    {gen_INT, .stall = LONG_MICROCODE},
    {gen_INT3, .stall = LONG_MICROCODE},
    {gen_RDMSR, .stall = LONG_MICROCODE, .uses_units = true},
    {gen_WRMSR, .stall = LONG_MICROCODE, .uses_units = true},
    {gen_RDPMC, .stall = LONG_SERIALIZE, .uses_units = true},
    {gen_RDTSC, .stall = LONG_SERIALIZE},
    {gen_MFENCE, .stall = LONG_SERIALIZE},
    {gen_CPUID, .stall = LONG_MICROCODE},
    {gen_PAUSE, .stall = LONG_MICROCODE},
    {gen_MUL, .stall = LONG_MULTIPLY},
    {gen_MULX, .stall = LONG_MULTIPLY},
    {gen_IMUL, .stall = LONG_MULTIPLY},
    {gen_IMUL3, .stall = LONG_MULTIPLY},
    {gen_DIV, .stall = LONG_DIVIDE},
    {gen_IDIV, .stall = LONG_DIVIDE},
    {gen_VDIV, .stall = LONG_FP_DIVIDE},
    {gen_VSQRT, .stall = LONG_FP_DIVIDE},
    {gen_FXSAVE, .stall = LONG_MICROCODE, .operand = HELPER_STORES},
    {gen_XSAVE, .stall = LONG_MICROCODE, .operand = HELPER_STORES},
    {gen_XSAVEOPT, .stall = LONG_MICROCODE, .operand = HELPER_STORES},
    {gen_FXRSTOR, .stall = LONG_MICROCODE, .operand = HELPER_LOADS},
    {gen_XRSTOR, .stall = LONG_MICROCODE, .operand = HELPER_LOADS},
    {gen_BOUND, .operand = HELPER_LOADS},
    {gen_VPGATHERD, .operand = HELPER_LOADS},
    {gen_VPGATHERQ, .operand = HELPER_LOADS},
    {gen_MASKMOV, .operand = HELPER_STORES},
    {gen_VMASKMOVPS_st, .operand = HELPER_STORES},
    {gen_VMASKMOVPD_st, .operand = HELPER_STORES},
    {gen_VPMASKMOV_st, .operand = HELPER_STORES},
};

/* One decoder entry covers all of x87: the opcode and ModRM tell the rest. */
static InsnTraits probe_x87_traits(unsigned opcode, unsigned modrm)
{
    unsigned reg = modrm >> 3 & 7;
    bool memory = modrm >> 6 != 3;
    bool divides = opcode % 2 == 0 && reg >= 6;
    bool roots = opcode == 0xd9 && modrm == 0xfa;
    InsnTraits traits = {.stall =
                             divides || roots ? LONG_FP_DIVIDE : LONG_NONE};

    /* The environment, 80-bit and BCD forms access memory in helpers. */
    if (memory && opcode % 2 == 1 && reg >= 4) {
        traits.operand = reg >= 6 ? HELPER_STORES : HELPER_LOADS;
    }
    return traits;
}

static InsnTraits probe_x86_traits_of(DisasContext *s, X86DecodedInsn *decode)
{
    if (decode->e.gen == gen_x87) {
        return probe_x87_traits(decode->b, s->modrm);
    }
    for (size_t i = 0; i < ARRAY_SIZE(insn_traits); i++) {
        if (insn_traits[i].gen == decode->e.gen) {
            return insn_traits[i];
        }
    }
    return (InsnTraits){};
}

/* A load that replaces its own address, as in walking a list. */
static bool probe_x86_chases_pointer(X86DecodedInsn *decode)
{
    return decode->e.gen == gen_MOV && decode->op[1].has_ea &&
           decode->op[0].unit == X86_OP_INT &&
           decode->op[0].n == decode->mem.base;
}

/* CLFLUSH and CLFLUSHOPT, which TCG takes for NOPs. */
static bool probe_x86_flushes_line(DisasContext *s, X86DecodedInsn *decode)
{
    return decode->e.gen == gen_NOP && decode->b == 0xae &&
           decode->op[0].has_ea && (s->modrm >> 3 & 7) == 7;
}

/* PREFETCHNTA, T0, T1, T2 and W, which Intel counts as loads. */
static bool probe_x86_prefetches_line(DisasContext *s, X86DecodedInsn *decode)
{
    unsigned reg = s->modrm >> 3 & 7;

    return decode->e.gen == gen_NOP && decode->op[0].has_ea &&
           ((decode->b == 0x18 && reg <= 3) || (decode->b == 0x0d && reg == 1));
}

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
    probe_x86_jump(s, 0, 0);
    probe_gen_insn(s->probe.gen);
}

/* The instruction is valid, and its operand's address is in A0. */
static void probe_x86_before_emit(DisasContext *s, X86DecodedInsn *decode)
{
    InsnTraits traits;

    if (!s->probe.gen) {
        return;
    }
    traits = probe_x86_traits_of(s, decode);
    s->probe.exits[0] = traits.branch;
    if (traits.branch == SIGNAL_COND_TAKEN) {
        s->probe.exits[1] = SIGNAL_COND_NOT_TAKEN;
    }
    if (traits.uses_units) {
        probe_gen_careful(s->probe.gen);
    }
    if (s->prefix & PREFIX_LOCK) {
        probe_gen_locked(s->probe.gen);
        traits.stall = LONG_ATOMIC;
    } else if (probe_x86_chases_pointer(decode)) {
        traits.stall = LONG_DEPENDENT_LOAD;
    } else if (probe_x86_flushes_line(s, decode)) {
        probe_gen_flush(s->probe.gen, s->A0);
    } else if (probe_x86_prefetches_line(s, decode)) {
        probe_gen_prefetch(s->probe.gen, s->A0);
    } else if (decode->e.gen == gen_PAUSE && !CPL(s)) {
        probe_gen_spin_wait(&s->base);
    }
    probe_gen_stall(s->probe.gen, traits.stall);
    probe_x86_note_helper_access(s, traits.stack, cpu_regs[R_ESP]);
    s->probe.operand = traits.operand;
}

/* Some instructions work out A0 only as they are emitted. */
static void probe_x86_after_emit(DisasContext *s)
{
    if (s->probe.gen) {
        probe_x86_note_helper_access(s, s->probe.operand, s->A0);
    }
}

/* A REP prefix: exit 0 runs the instruction again. */
static void probe_x86_repeats(DisasContext *s)
{
    s->probe.exits[0] = PROBE_AGAIN;
    probe_gen_stall(s->probe.gen, LONG_STRING_START);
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
    FlowKind flow = signal == PROBE_AGAIN ? FLOW_NONE : (FlowKind)signal;

    probe_gen_exit(s->probe.gen,
                   (ProbeExit){signal, flow, s->probe.skip, may_leave});
}
