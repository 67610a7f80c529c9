/*
 * Tells probe/common/translate.h what each x86 instruction is. The x86
 * translator includes this, because only the decoder's private gen_ functions
 * tell instructions apart.
 *
 * The stalls are those that docs/timing-model.md lists.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/device.h"
#include "probe/common/spin-wait.h"

enum {
    STALL_DEPENDENT_LOAD = TIMING_L1_LATENCY - 1,
    STALL_MULTIPLY = 1,
    STALL_DIVIDE = 12,
    STALL_STRING_START = 10,
    STALL_ATOMIC = 18,
    STALL_SERIALIZE = 30,
    STALL_MICROCODE = 100,
};

#define HELPER_LOADS (1 << ACCESS_LOAD)
#define HELPER_STORES (1 << ACCESS_STORE)

typedef struct InsnTraits {
    X86GenFunc gen;
    Signal branch; /* when it is taken */
    uint8_t stall;
    uint8_t operand; /* what its helper does at A0 */
    uint8_t stack;   /* what its helper does at RSP */
    bool uses_pmu;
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
    {gen_JMPF, SIGNAL_FAR_BRANCH, STALL_SERIALIZE},
    {gen_JMPF_m, SIGNAL_FAR_BRANCH, STALL_SERIALIZE},
    {gen_CALLF, SIGNAL_FAR_BRANCH, STALL_SERIALIZE, .stack = HELPER_STORES},
    {gen_CALLF_m, SIGNAL_FAR_BRANCH, STALL_SERIALIZE, .stack = HELPER_STORES},
    {gen_RETF, SIGNAL_FAR_BRANCH, STALL_SERIALIZE, .stack = HELPER_LOADS},
    {gen_IRET, SIGNAL_FAR_BRANCH, STALL_MICROCODE, .stack = HELPER_LOADS},
    {gen_SYSCALL, SIGNAL_FAR_BRANCH, STALL_SERIALIZE},
    {gen_SYSRET, SIGNAL_FAR_BRANCH, STALL_SERIALIZE},
    {gen_SYSENTER, SIGNAL_FAR_BRANCH, STALL_SERIALIZE},
    {gen_SYSEXIT, SIGNAL_FAR_BRANCH, STALL_SERIALIZE},
    {gen_RSM, SIGNAL_FAR_BRANCH, STALL_MICROCODE},
    {gen_INT, .stall = STALL_MICROCODE},
    {gen_INT3, .stall = STALL_MICROCODE},
    {gen_RDMSR, .stall = STALL_MICROCODE, .uses_pmu = true},
    {gen_WRMSR, .stall = STALL_MICROCODE, .uses_pmu = true},
    {gen_RDPMC, .stall = STALL_SERIALIZE, .uses_pmu = true},
    {gen_RDTSC, .stall = STALL_SERIALIZE},
    {gen_MFENCE, .stall = STALL_SERIALIZE},
    {gen_CPUID, .stall = STALL_MICROCODE},
    {gen_PAUSE, .stall = STALL_MICROCODE},
    {gen_MUL, .stall = STALL_MULTIPLY},
    {gen_MULX, .stall = STALL_MULTIPLY},
    {gen_IMUL, .stall = STALL_MULTIPLY},
    {gen_IMUL3, .stall = STALL_MULTIPLY},
    {gen_DIV, .stall = STALL_DIVIDE},
    {gen_IDIV, .stall = STALL_DIVIDE},
    {gen_VDIV, .stall = STALL_DIVIDE},
    {gen_VSQRT, .stall = STALL_DIVIDE},
    {gen_FXSAVE, .stall = STALL_MICROCODE, .operand = HELPER_STORES},
    {gen_XSAVE, .stall = STALL_MICROCODE, .operand = HELPER_STORES},
    {gen_XSAVEOPT, .stall = STALL_MICROCODE, .operand = HELPER_STORES},
    {gen_FXRSTOR, .stall = STALL_MICROCODE, .operand = HELPER_LOADS},
    {gen_XRSTOR, .stall = STALL_MICROCODE, .operand = HELPER_LOADS},
    {gen_BOUND, .operand = HELPER_LOADS},
    {gen_VPGATHERD, .operand = HELPER_LOADS},
    {gen_VPGATHERQ, .operand = HELPER_LOADS},
    {gen_MASKMOV, .operand = HELPER_STORES},
    {gen_VMASKMOVPS_st, .operand = HELPER_STORES},
    {gen_VMASKMOVPD_st, .operand = HELPER_STORES},
    {gen_VPMASKMOV_st, .operand = HELPER_STORES},
};

/* One decoder entry covers all of x87: the opcode and ModRM tell the rest. */
static InsnTraits x87_traits(unsigned opcode, unsigned modrm)
{
    unsigned reg = modrm >> 3 & 7;
    bool memory = modrm >> 6 != 3;
    bool divides = opcode % 2 == 0 && reg >= 6;
    bool roots = opcode == 0xd9 && modrm == 0xfa;
    InsnTraits traits = {.stall = divides || roots ? STALL_DIVIDE : 0};

    /* The environment, 80-bit and BCD forms access memory in helpers. */
    if (memory && opcode % 2 == 1 && reg >= 4) {
        traits.operand = reg >= 6 ? HELPER_STORES : HELPER_LOADS;
    }
    return traits;
}

static InsnTraits traits_of(DisasContext *s, X86DecodedInsn *decode)
{
    if (decode->e.gen == gen_x87) {
        return x87_traits(decode->b, s->modrm);
    }
    for (size_t i = 0; i < ARRAY_SIZE(insn_traits); i++) {
        if (insn_traits[i].gen == decode->e.gen) {
            return insn_traits[i];
        }
    }
    return (InsnTraits){};
}

/* A load that replaces its own address, as in walking a list. */
static bool chases_pointer(X86DecodedInsn *decode)
{
    return decode->e.gen == gen_MOV && decode->op[1].has_ea &&
           decode->op[0].unit == X86_OP_INT &&
           decode->op[0].n == decode->mem.base;
}

/* CLFLUSH and CLFLUSHOPT, which TCG takes for NOPs. */
static bool flushes_line(DisasContext *s, X86DecodedInsn *decode)
{
    return decode->e.gen == gen_NOP && decode->b == 0xae &&
           decode->op[0].has_ea && (s->modrm >> 3 & 7) == 7;
}

/* PREFETCHNTA, T0, T1, T2 and W, which Intel counts as loads. */
static bool prefetches_line(DisasContext *s, X86DecodedInsn *decode)
{
    unsigned reg = s->modrm >> 3 & 7;

    return decode->e.gen == gen_NOP && decode->op[0].has_ea &&
           ((decode->b == 0x18 && reg <= 3) || (decode->b == 0x0d && reg == 1));
}

static void note_helper_access(DisasContext *s, unsigned access, TCGv address)
{
    if (access) {
        retire_gen_access(s->pmu.gen, ctz32(access), address);
    }
}

static void pmu_begin_block(DisasContext *s, CPUX86State *env)
{
    RetireGenSetup setup = {
        .tier = s->flags >> TB_FLAGS_PMU_SHIFT,
        .level = CPL(s) ? LEVEL_USER : LEVEL_KERNEL,
        .first_pc = s->base.pc_first - s->cs_base,
        .pc = cpu_eip,
        .vcpu_offset = offsetof(CPUX86State, pmu_space),
        .vcpu = (const RetireVcpu *)env->pmu,
    };

    s->pmu.gen = retire_gen_begin(&s->base, &setup);
}

static void pmu_begin_insn(DisasContext *s)
{
    s->pmu.exits[0] = s->pmu.exits[1] = SIGNAL_NOT_BRANCH;
    s->pmu.exit = 0;
    retire_gen_insn(s->pmu.gen);
}

/* The instruction is valid, and its operand's address is in A0. */
static void pmu_before_emit(DisasContext *s, X86DecodedInsn *decode)
{
    InsnTraits traits;

    if (!s->pmu.gen) {
        return;
    }
    traits = traits_of(s, decode);
    s->pmu.exits[0] = traits.branch;
    if (traits.branch == SIGNAL_COND_TAKEN) {
        s->pmu.exits[1] = SIGNAL_COND_NOT_TAKEN;
    }
    /* The LBR must see a far branch even in a ring that is only counted. */
    if (traits.uses_pmu || traits.branch == SIGNAL_FAR_BRANCH) {
        retire_gen_careful(s->pmu.gen);
    }
    if (s->prefix & PREFIX_LOCK) {
        retire_gen_locked(s->pmu.gen);
        traits.stall = STALL_ATOMIC;
    } else if (chases_pointer(decode)) {
        traits.stall = STALL_DEPENDENT_LOAD;
    } else if (flushes_line(s, decode)) {
        retire_gen_flush(s->pmu.gen, s->A0);
    } else if (prefetches_line(s, decode)) {
        retire_gen_prefetch(s->pmu.gen, s->A0);
    } else if (decode->e.gen == gen_PAUSE && !CPL(s)) {
        spin_wait_gen(&s->base);
    }
    retire_gen_stall(s->pmu.gen, traits.stall);
    note_helper_access(s, traits.stack, cpu_regs[R_ESP]);
    s->pmu.operand = traits.operand;
}

/* Some instructions work out A0 only as they are emitted. */
static void pmu_after_emit(DisasContext *s)
{
    if (s->pmu.gen) {
        note_helper_access(s, s->pmu.operand, s->A0);
    }
}

/* A REP prefix: exit 0 runs the instruction again. */
static void pmu_repeats(DisasContext *s)
{
    s->pmu.exits[0] = RETIRE_AGAIN;
    retire_gen_stall(s->pmu.gen, STALL_STRING_START);
    retire_gen_repeats(s->pmu.gen);
}

static void pmu_exit(DisasContext *s, bool may_leave)
{
    retire_gen_exit(s->pmu.gen, s->pmu.exits[s->pmu.exit], may_leave);
}
