/*
 * What each x86 instruction is, by the decoder's function for it, beyond what
 * its operands say. One that is not listed is a plain sum, of integers or of
 * vectors as its operands are.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

/* Operands that the decoder leaves to the instruction's own code. */
enum {
    READS_FLAGS = 1 << 0,
    WRITES_FLAGS = 1 << 1,
    READS_AX = 1 << 2,
    WRITES_AX = 1 << 3,
    READS_DX = 1 << 4,
    WRITES_DX = 1 << 5,
    ACCUMULATES = 1 << 6, /* it reads its destination */
    EXCHANGES = 1 << 7,   /* it writes its source */
    PUSHES = 1 << 8,
    POPS = 1 << 9,
    STRING = 1 << 10,

    MOVES = 1 << 11,  /* with an operand in memory it does no other work */
    ZEROES = 1 << 12, /* if its sources are one register */
    LEADS = 1 << 13,
    FP = 1 << 14, /* arithmetic, whose prefix gives its shape */
    FP_FUSED = 1 << 15,
    FP_PAIRS = 1 << 16,
    FP_DOT = 1 << 17,
    USES_UNITS = 1 << 18,
    UNARY = 1 << 19, /* the decoder gives it a first source that it ignores */
    SUMS = 1 << 20,  /* of the integers in vectors */
};

typedef struct InsnTraits {
    X86GenFunc gen;
    Operation operation;
    uint32_t kind;
    Signal branch;   /* when it is taken */
    uint8_t operand; /* what its helper does at A0 */
    uint8_t stack;   /* what its helper does at RSP */
} InsnTraits;

#define FAR SIGNAL_FAR_BRANCH
#define DIVIDES (READS_AX | READS_DX | WRITES_AX | WRITES_DX)

/* clang-format off */
#define FMA_FORMS(name, shape) \
    {gen_##name##132##shape, OP_FP_FUSED, ACCUMULATES | FP_FUSED}, \
    {gen_##name##213##shape, OP_FP_FUSED, ACCUMULATES | FP_FUSED}, \
    {gen_##name##231##shape, OP_FP_FUSED, ACCUMULATES | FP_FUSED}
#define FMA(name) FMA_FORMS(name, Px), FMA_FORMS(name, Sx)

/* The same for elements of each size. */
#define BW(name, ...) {gen_##name##B, __VA_ARGS__}, {gen_##name##W, __VA_ARGS__}
#define BWD(name, ...) BW(name, __VA_ARGS__), {gen_##name##D, __VA_ARGS__}
#define BWDQ(name, ...) BWD(name, __VA_ARGS__), {gen_##name##Q, __VA_ARGS__}
#define SHIFTS(name) {gen_##name##_i, OP_VECTOR_SHIFT}, \
                     {gen_##name##_r, OP_VECTOR_SHIFT}
#define CONVERTS(name) {gen_VCVT##name, OP_FP_CONVERT, UNARY}
#define WIDENS(name) {gen_VPMOVSX##name, OP_SHUFFLE}, \
                     {gen_VPMOVZX##name, OP_SHUFFLE}

/* The most common come first. */
static const InsnTraits insn_traits[] = {
    {gen_MOV, OP_ALU, MOVES},
    {gen_Jcc, OP_BRANCH, READS_FLAGS, SIGNAL_COND_TAKEN},
    {gen_SUB, OP_ALU, ZEROES | LEADS},
    {gen_AND, OP_ALU, LEADS},
    {gen_ADD, OP_ALU, LEADS},
    {gen_LEA, OP_ALU},
    {gen_PUSH, OP_NONE, PUSHES},
    {gen_POP, OP_NONE, POPS},
    {gen_XOR, OP_ALU, ZEROES},
    {gen_OR, OP_ALU},
    {gen_CALL, OP_BRANCH, PUSHES, SIGNAL_CALL},
    {gen_RET, OP_BRANCH, POPS, SIGNAL_RETURN},
    {gen_JMP, OP_BRANCH, 0, SIGNAL_JUMP},
    {gen_JMP_m, OP_BRANCH, 0, SIGNAL_INDIRECT_JUMP},
    {gen_CALL_m, OP_BRANCH, PUSHES, SIGNAL_INDIRECT_CALL},
    {gen_JCXZ, OP_BRANCH, 0, SIGNAL_COND_TAKEN},
    {gen_LOOP, OP_BRANCH, 0, SIGNAL_COND_TAKEN},
    {gen_LOOPE, OP_BRANCH, READS_FLAGS, SIGNAL_COND_TAKEN},
    {gen_LOOPNE, OP_BRANCH, READS_FLAGS, SIGNAL_COND_TAKEN},
    {gen_INC, OP_ALU, LEADS}, {gen_DEC, OP_ALU, LEADS},
    {gen_SHL, OP_SHIFT}, {gen_SHR, OP_SHIFT}, {gen_SAR, OP_SHIFT},
    {gen_ROL, OP_SHIFT}, {gen_ROR, OP_SHIFT}, {gen_RORX, OP_SHIFT},
    {gen_SHLX, OP_SHIFT}, {gen_SHRX, OP_SHIFT}, {gen_SARX, OP_SHIFT},
    {gen_BT, OP_SHIFT}, {gen_BTS, OP_SHIFT}, {gen_BTR, OP_SHIFT},
    {gen_BTC, OP_SHIFT}, {gen_CWD, OP_SHIFT},
    {gen_RCL, OP_VARIABLE_SHIFT, READS_FLAGS},
    {gen_RCR, OP_VARIABLE_SHIFT, READS_FLAGS},
    {gen_CMOVcc, OP_SELECT, READS_FLAGS}, {gen_SETcc, OP_SELECT, READS_FLAGS},
    {gen_ADC, OP_SELECT, READS_FLAGS}, {gen_SBB, OP_SELECT, READS_FLAGS},
    {gen_ADCX, OP_SELECT, READS_FLAGS}, {gen_ADOX, OP_SELECT},
    {gen_LAHF, OP_SELECT, READS_FLAGS | READS_AX | WRITES_AX},
    {gen_SAHF, OP_SELECT, READS_AX | WRITES_FLAGS},
    {gen_CMC, OP_ALU, READS_FLAGS | WRITES_FLAGS},
    {gen_CLC, OP_ALU, WRITES_FLAGS}, {gen_STC, OP_ALU, WRITES_FLAGS},
    {gen_PUSHF, OP_SELECT, READS_FLAGS | PUSHES},
    {gen_POPF, OP_COMPLEX, WRITES_FLAGS | POPS},
    {gen_LEAVE, OP_ALU},
    {gen_BSWAP, OP_SCALED_ADD}, {gen_MOVBE, OP_SCALED_ADD},
    {gen_ANDN, OP_SCALED_ADD}, {gen_BZHI, OP_SCALED_ADD},
    {gen_BLSI, OP_SCALED_ADD}, {gen_BLSR, OP_SCALED_ADD},
    {gen_BLSMSK, OP_SCALED_ADD},
    {gen_BSF, OP_BITS}, {gen_BSR, OP_BITS}, {gen_LZCNT, OP_BITS},
    {gen_TZCNT, OP_BITS}, {gen_POPCNT, OP_BITS}, {gen_CRC32, OP_BITS},
    {gen_PDEP, OP_BITS}, {gen_PEXT, OP_BITS}, {gen_SHLD, OP_BITS},
    {gen_SHRD, OP_BITS},
    {gen_IMUL3, OP_MULTIPLY}, {gen_MULX, OP_MULTIPLY_HIGH},
    {gen_MUL, OP_MULTIPLY_HIGH, WRITES_AX | WRITES_DX},
    {gen_IMUL, OP_MULTIPLY_HIGH, WRITES_AX | WRITES_DX},
    {gen_DIV, OP_DIVIDE, DIVIDES}, {gen_IDIV, OP_DIVIDE, DIVIDES},
    {gen_XCHG, OP_ALU, EXCHANGES}, {gen_XADD, OP_ALU, EXCHANGES},
    {gen_CMPXCHG, OP_SELECT, READS_AX | WRITES_AX},
    {gen_MOVS, OP_NONE, STRING}, {gen_STOS, OP_NONE, STRING},
    {gen_LODS, OP_NONE, STRING}, {gen_SCAS, OP_ALU, STRING},
    {gen_CMPS, OP_ALU, STRING},

    {gen_MOVDQ, OP_VECTOR_MOVE, MOVES}, {gen_MOVQ, OP_VECTOR, MOVES},
    {gen_VMOVSS_ld, OP_VECTOR, MOVES | UNARY},
    {gen_VMOVSD_ld, OP_VECTOR, MOVES | UNARY},
    {gen_VMOVSS_st, OP_VECTOR, MOVES}, {gen_VMOVLPx_st, OP_VECTOR, MOVES},
    {gen_VMOVHPx_st, OP_VECTOR, MOVES},
    {gen_MOVD_to, OP_TO_VECTOR, MOVES}, {gen_MOVD_from, OP_FROM_VECTOR, MOVES},
    {gen_PXOR, OP_VECTOR, ZEROES}, BWDQ(PSUB, OP_VECTOR, ZEROES | SUMS),
    BWDQ(PADD, OP_VECTOR, SUMS),
    {gen_VZEROUPPER, OP_NOP},

    {gen_VADD, OP_FP_ADD, FP}, {gen_VSUB, OP_FP_ADD, FP},
    {gen_VMIN, OP_FP_ADD, FP}, {gen_VMAX, OP_FP_ADD, FP},
    {gen_VMUL, OP_FP_MULTIPLY, FP},
    {gen_VDIV, OP_FP_DIVIDE, FP}, {gen_VSQRT, OP_FP_ROOT, FP},
    {gen_VRCP, OP_FP_CONVERT, FP}, {gen_VRSQRT, OP_FP_CONVERT, FP},
    {gen_VADDSUB, OP_FP_ADD, FP_PAIRS},
    {gen_VHADD, OP_REDUCE, FP_PAIRS}, {gen_VHSUB, OP_REDUCE, FP_PAIRS},
    {gen_VDDPS, OP_COMPLEX, FP_DOT}, {gen_VDDPD, OP_COMPLEX, FP_DOT},
    FMA(VFMADD), FMA(VFMSUB), FMA(VFNMADD), FMA(VFNMSUB),
    FMA_FORMS(VFMADDSUB, Px), FMA_FORMS(VFMSUBADD, Px),
    {gen_VCMP, OP_FP_ADD},
    {gen_VCOMI, OP_FP_COMPARE, WRITES_FLAGS},
    {gen_VUCOMI, OP_FP_COMPARE, WRITES_FLAGS},
    {gen_VPTEST, OP_FP_COMPARE, WRITES_FLAGS},
    {gen_VTESTPS, OP_FP_COMPARE, WRITES_FLAGS},
    {gen_VTESTPD, OP_FP_COMPARE, WRITES_FLAGS},
    {gen_VCVTSI2Sx, OP_FP_FROM_INTEGER},
    {gen_VCVTSx2SI, OP_FP_TO_INTEGER}, {gen_VCVTTSx2SI, OP_FP_TO_INTEGER},
    {gen_VCVTSS2SD, OP_FP_CONVERT}, {gen_VCVTSD2SS, OP_FP_CONVERT},
    CONVERTS(PS2PD), CONVERTS(PD2PS),
    CONVERTS(DQ2PS), CONVERTS(DQ2PD),
    CONVERTS(PS2DQ), CONVERTS(TPS2DQ),
    CONVERTS(PD2DQ), CONVERTS(TPD2DQ),
    CONVERTS(PH2PS), {gen_VCVTPS2PH, OP_FP_CONVERT},
    {gen_VROUNDSS, OP_FP_ROUND}, {gen_VROUNDSD, OP_FP_ROUND},
    {gen_VROUNDPS, OP_FP_ROUND}, {gen_VROUNDPD, OP_FP_ROUND},

    BWDQ(PCMPEQ, OP_VECTOR_COMPARE), BWDQ(PCMPGT, OP_VECTOR_COMPARE, ZEROES),
    BWD(PMINS, OP_VECTOR_COMPARE), BWD(PMINU, OP_VECTOR_COMPARE),
    BWD(PMAXS, OP_VECTOR_COMPARE), BWD(PMAXU, OP_VECTOR_COMPARE),
    BWD(PABS, OP_VECTOR_COMPARE), BWD(PSIGN, OP_VECTOR_COMPARE),
    BW(PADDS, OP_VECTOR_COMPARE, SUMS), BW(PADDUS, OP_VECTOR_COMPARE, SUMS),
    BW(PSUBS, OP_VECTOR_COMPARE, SUMS), BW(PSUBUS, OP_VECTOR_COMPARE, SUMS),
    BW(PAVG, OP_VECTOR_COMPARE),
    SHIFTS(PSLLW), SHIFTS(PSLLD), SHIFTS(PSLLQ), SHIFTS(PSRLW), SHIFTS(PSRLD),
    SHIFTS(PSRLQ), SHIFTS(PSRAW), SHIFTS(PSRAD),
    {gen_VPSLLV, OP_VECTOR_SHIFT}, {gen_VPSRLV, OP_VECTOR_SHIFT},
    {gen_VPSRAV, OP_VECTOR_SHIFT},
    {gen_PMULLD, OP_VECTOR_MULTIPLY_SLOW}, {gen_PMULLW, OP_VECTOR_MULTIPLY},
    {gen_PMULHW, OP_VECTOR_MULTIPLY}, {gen_PMULHUW, OP_VECTOR_MULTIPLY},
    {gen_PMULHRSW, OP_VECTOR_MULTIPLY}, {gen_PMULDQ, OP_VECTOR_MULTIPLY},
    {gen_PMULUDQ, OP_VECTOR_MULTIPLY}, {gen_PMADDWD, OP_VECTOR_MULTIPLY},
    {gen_PMADDUBSW, OP_VECTOR_MULTIPLY},

    {gen_PSHUFB, OP_SHUFFLE}, {gen_PSHUFD, OP_SHUFFLE}, {gen_PSHUFW, OP_SHUFFLE},
    {gen_PSHUFHW, OP_SHUFFLE}, {gen_PSHUFLW, OP_SHUFFLE},
    {gen_VSHUF, OP_SHUFFLE}, {gen_PALIGNR, OP_SHUFFLE},
    {gen_PSLLDQ_i, OP_SHUFFLE}, {gen_PSRLDQ_i, OP_SHUFFLE},
    {gen_PUNPCKLBW, OP_SHUFFLE}, {gen_PUNPCKLWD, OP_SHUFFLE},
    {gen_PUNPCKLDQ, OP_SHUFFLE}, {gen_PUNPCKLQDQ, OP_SHUFFLE},
    {gen_PUNPCKHBW, OP_SHUFFLE}, {gen_PUNPCKHWD, OP_SHUFFLE},
    {gen_PUNPCKHDQ, OP_SHUFFLE}, {gen_PUNPCKHQDQ, OP_SHUFFLE},
    {gen_VUNPCKLPx, OP_SHUFFLE}, {gen_VUNPCKHPx, OP_SHUFFLE},
    {gen_VMOVHLPS, OP_SHUFFLE}, {gen_VMOVLHPS, OP_SHUFFLE},
    {gen_VMOVHPx_ld, OP_SHUFFLE}, {gen_VMOVLPx_ld, OP_SHUFFLE},
    {gen_VPERMILPS, OP_SHUFFLE}, {gen_VPERMILPS_i, OP_SHUFFLE},
    {gen_VPERMILPD, OP_SHUFFLE}, {gen_VPERMILPD_i, OP_SHUFFLE},
    {gen_VINSERTPS_r, OP_SHUFFLE}, {gen_VINSERTPS_m, OP_SHUFFLE},
    {gen_VMOVDDUP, OP_SHUFFLE, MOVES}, {gen_VMOVSLDUP, OP_SHUFFLE, MOVES},
    {gen_VMOVSHDUP, OP_SHUFFLE, MOVES},
    WIDENS(BW), WIDENS(BD), WIDENS(BQ), WIDENS(WD), WIDENS(WQ), WIDENS(DQ),
    BWDQ(VPBROADCAST, OP_PERMUTE, MOVES),
    {gen_VBROADCASTx128, OP_PERMUTE, MOVES},
    {gen_VEXTRACTx128, OP_PERMUTE, MOVES}, {gen_VINSERTx128, OP_PERMUTE},
    {gen_VPERMD, OP_PERMUTE}, {gen_VPERMQ, OP_PERMUTE},
    {gen_VPERM2x128, OP_PERMUTE}, {gen_PSADBW, OP_PERMUTE, SUMS},
    {gen_PACKSSWB, OP_PERMUTE}, {gen_PACKSSDW, OP_PERMUTE},
    {gen_PACKUSWB, OP_PERMUTE}, {gen_VPACKUSDW, OP_PERMUTE},
    {gen_PHADDW, OP_PERMUTE, SUMS}, {gen_PHADDD, OP_PERMUTE, SUMS},
    {gen_PHSUBW, OP_PERMUTE, SUMS}, {gen_PHSUBD, OP_PERMUTE, SUMS},
    {gen_PINSR, OP_TO_VECTOR}, BW(PINSR, OP_TO_VECTOR),
    {gen_PEXTR, OP_FROM_VECTOR}, BW(PEXTR, OP_FROM_VECTOR),
    {gen_VEXTRACTPS, OP_FROM_VECTOR},
    {gen_PMOVMSKB, OP_FROM_VECTOR}, {gen_MOVMSK, OP_FROM_VECTOR},

    {gen_VAESENC, OP_CIPHER}, {gen_VAESENCLAST, OP_CIPHER},
    {gen_VAESDEC, OP_CIPHER}, {gen_VAESDECLAST, OP_CIPHER},
    {gen_VAESIMC, OP_HASH}, {gen_VAESKEYGEN, OP_COMPLEX},
    {gen_PCLMULQDQ, OP_HASH}, {gen_SHA1RNDS4, OP_HASH},
    {gen_SHA1NEXTE, OP_CIPHER}, {gen_SHA1MSG1, OP_CIPHER},
    {gen_SHA1MSG2, OP_HASH}, {gen_SHA256RNDS2, OP_HASH},
    {gen_SHA256MSG1, OP_HASH}, {gen_SHA256MSG2, OP_HASH},
    {gen_PCMPISTRI, OP_COMPLEX, WRITES_FLAGS},
    {gen_PCMPISTRM, OP_COMPLEX, WRITES_FLAGS},
    {gen_PCMPESTRI, OP_COMPLEX, WRITES_FLAGS},
    {gen_PCMPESTRM, OP_COMPLEX, WRITES_FLAGS},
    {gen_VPGATHERD, OP_COMPLEX, .operand = INSN_LOADS},
    {gen_VPGATHERQ, OP_COMPLEX, .operand = INSN_LOADS},
    {gen_BOUND, OP_COMPLEX, .operand = INSN_LOADS},
    {gen_MASKMOV, OP_COMPLEX, .operand = INSN_STORES},
    {gen_VMASKMOVPS_st, OP_VECTOR, .operand = INSN_STORES},
    {gen_VMASKMOVPD_st, OP_VECTOR, .operand = INSN_STORES},
    {gen_VPMASKMOV_st, OP_VECTOR, .operand = INSN_STORES},

    {gen_LFENCE, OP_BARRIER}, {gen_SFENCE, OP_NOP}, {gen_MFENCE, OP_FENCE},
    {gen_PAUSE, OP_PAUSE}, {gen_HLT, OP_SERIALIZE},
    {gen_IN, OP_MICROCODE}, {gen_OUT, OP_MICROCODE},
    {gen_CPUID, OP_MICROCODE}, {gen_INT, OP_MICROCODE}, {gen_INT3, OP_MICROCODE},
    {gen_RDTSC, OP_SERIALIZE, WRITES_AX | WRITES_DX},
    {gen_RDPMC, OP_SERIALIZE, WRITES_AX | WRITES_DX | USES_UNITS},
    {gen_RDMSR, OP_MICROCODE, WRITES_AX | WRITES_DX | USES_UNITS},
    {gen_WRMSR, OP_MICROCODE, USES_UNITS},
    {gen_PTWRITE, OP_COMPLEX, USES_UNITS},
    {gen_multi0F, OP_SERIALIZE},
    {gen_JMPF, OP_SERIALIZE, 0, FAR}, {gen_JMPF_m, OP_SERIALIZE, 0, FAR},
    {gen_CALLF, OP_SERIALIZE, PUSHES, FAR, .stack = INSN_STORES},
    {gen_CALLF_m, OP_SERIALIZE, PUSHES, FAR, .stack = INSN_STORES},
    {gen_RETF, OP_SERIALIZE, POPS, FAR, .stack = INSN_LOADS},
    {gen_IRET, OP_MICROCODE, POPS, FAR, .stack = INSN_LOADS},
    {gen_SYSCALL, OP_SERIALIZE, 0, FAR}, {gen_SYSRET, OP_SERIALIZE, 0, FAR},
    {gen_SYSENTER, OP_SERIALIZE, 0, FAR}, {gen_SYSEXIT, OP_SERIALIZE, 0, FAR},
    {gen_RSM, OP_MICROCODE, 0, FAR},
    {gen_FXSAVE, OP_MICROCODE, .operand = INSN_STORES},
    {gen_XSAVE, OP_MICROCODE, .operand = INSN_STORES},
    {gen_XSAVEOPT, OP_MICROCODE, .operand = INSN_STORES},
    {gen_FXRSTOR, OP_MICROCODE, .operand = INSN_LOADS},
    {gen_XRSTOR, OP_MICROCODE, .operand = INSN_LOADS},
};
/* clang-format on */

/* One decoder entry covers all of x87: the opcode and ModRM tell the rest. */
static InsnTraits probe_x87_traits(unsigned opcode, unsigned modrm)
{
    unsigned reg = modrm >> 3 & 7;
    bool memory = modrm >> 6 != 3;
    InsnTraits traits = {gen_x87, OP_VECTOR_MOVE, MOVES};

    if (opcode % 2 == 0 && (memory || opcode != 0xda)) {
        traits = (InsnTraits){gen_x87, reg >= 6   ? OP_FP_DIVIDE + OP_DOUBLE
                                       : reg == 1 ? OP_FP_MULTIPLY
                                                  : OP_FP_ADD};
    } else if (opcode == 0xd9 && modrm >= 0xf0) {
        traits.operation = modrm == 0xfa ? OP_FP_ROOT + OP_DOUBLE : OP_COMPLEX;
    }
    /* The environment, 80-bit and BCD forms access memory in helpers. */
    if (memory && opcode % 2 == 1 && reg >= 4) {
        traits.operand = reg >= 6 ? INSN_STORES : INSN_LOADS;
    }
    return traits;
}

static InsnTraits probe_x86_traits_of(DisasContext *s, X86DecodedInsn *decode)
{
    X86OpUnit unit = decode->op[0].unit;

    if (decode->e.gen == gen_x87) {
        return probe_x87_traits(decode->b, s->modrm);
    }
    for (size_t i = 0; i < ARRAY_SIZE(insn_traits); i++) {
        if (insn_traits[i].gen == decode->e.gen) {
            return insn_traits[i];
        }
    }
    return (InsnTraits){decode->e.gen, unit == X86_OP_SSE || unit == X86_OP_MMX
                                           ? OP_VECTOR
                                           : OP_ALU};
}
