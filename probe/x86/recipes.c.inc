/*
 * Writes the recipe of an x86 instruction, from the decoder's operands and the
 * instruction's traits.
 *
 * The flags are one operand, and so is the whole x87 stack. Pushing and popping
 * do not change when the stack pointer is ready, as on a core that keeps its
 * offset in the frontend.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#define GPR(n) (OPERAND_GENERAL + (n))
#define OPERAND_MMX (OPERAND_VECTOR + 16)
#define OPERAND_X87 (OPERAND_MMX + 8)

static unsigned probe_x86_modrm_reg(DisasContext *s)
{
    return s->modrm >> 3 & 7;
}

/* TCG takes every hint for a NOP. */
static bool probe_x86_is_hint(X86DecodedInsn *decode)
{
    return decode->e.gen == gen_NOP && (decode->op[0].unit == X86_OP_SKIP ||
                                        decode->b == 0x0d || decode->b == 0xae);
}

/* CLFLUSH and CLFLUSHOPT. */
static bool probe_x86_flushes_line(DisasContext *s, X86DecodedInsn *decode)
{
    return decode->e.gen == gen_NOP && decode->b == 0xae &&
           decode->op[0].has_ea && probe_x86_modrm_reg(s) == 7;
}

/* The fact for PREFETCHNTA, T0, T1, T2 or W; else 0. */
static Signal probe_x86_prefetch(DisasContext *s, X86DecodedInsn *decode)
{
    unsigned reg = probe_x86_modrm_reg(s);

    if (decode->e.gen != gen_NOP || !decode->op[0].has_ea) {
        return 0;
    }
    return decode->b == 0x18 && reg <= 3   ? SIGNAL_PREFETCH_NTA + MIN(reg, 2)
           : decode->b == 0x0d && reg == 1 ? SIGNAL_PREFETCH_WRITE
                                           : 0;
}

/* INVLPG, and MOV to CR3. */
static bool probe_x86_flushes_tlb(DisasContext *s, X86DecodedInsn *decode)
{
    return (decode->op[0].unit == X86_OP_CR && decode->op[0].n == 3) ||
           (decode->e.gen == gen_multi0F && decode->b == 0x01 &&
            s->modrm >> 6 != 3 && probe_x86_modrm_reg(s) == 7);
}

static unsigned probe_x86_operand(DisasContext *s, const X86DecodedOp *op)
{
    if (op->has_ea) {
        return OPERAND_NONE;
    }
    switch (op->unit) {
    case X86_OP_INT:
        return GPR(op->ot == MO_8 && byte_reg_is_xH(s, op->n) ? op->n - 4
                                                              : op->n);
    case X86_OP_SSE:
        return OPERAND_VECTOR + op->n;
    case X86_OP_MMX:
        return OPERAND_MMX + op->n % 8;
    default:
        return OPERAND_NONE;
    }
}

static bool probe_x86_has_memory(X86DecodedInsn *decode)
{
    return decode->op[0].has_ea || decode->op[1].has_ea || decode->op[2].has_ea;
}

static void probe_x86_address(Recipe *recipe, X86DecodedInsn *decode,
                              uint32_t kind)
{
    const AddressParts *mem = &decode->mem;
    unsigned first = decode->e.vex_class == 12 ? OPERAND_VECTOR : GPR(0);

    if (probe_x86_has_memory(decode)) {
        recipe_address(recipe, mem->base >= 0 ? GPR(mem->base) : OPERAND_NONE,
                       mem->index >= 0 ? first + mem->index : OPERAND_NONE);
    }
    if (kind & (PUSHES | POPS)) {
        uint8_t *stack =
            recipe->address[kind & PUSHES ? ACCESS_STORE : ACCESS_LOAD];

        stack[0] = GPR(R_ESP);
        stack[1] = OPERAND_NONE;
    } else if (kind & STRING) {
        recipe_address(recipe, GPR(R_ESI), GPR(R_EDI));
        recipe->stepped = GPR(decode->e.gen == gen_LODS ? R_ESI : R_EDI);
    }
}

static void probe_x86_implicit_operands(Recipe *recipe, uint32_t kind)
{
    static const struct {
        uint32_t reads, writes;
        unsigned operand;
    } implicit[] = {
        {READS_AX, WRITES_AX, GPR(R_EAX)},
        {READS_DX, WRITES_DX, GPR(R_EDX)},
        {READS_FLAGS, WRITES_FLAGS, OPERAND_FLAGS},
    };

    for (size_t i = 0; i < ARRAY_SIZE(implicit); i++) {
        if (kind & implicit[i].reads) {
            recipe_read(recipe, implicit[i].operand);
        }
        if (kind & implicit[i].writes) {
            recipe_write(recipe, implicit[i].operand);
        }
    }
}

static void probe_x86_operands(Recipe *recipe, DisasContext *s,
                               X86DecodedInsn *decode, uint32_t kind)
{
    const X86DecodedOp *op = decode->op;
    unsigned result = probe_x86_operand(s, &op[0]);
    unsigned first = probe_x86_operand(s, &op[1]);
    unsigned second = probe_x86_operand(s, &op[2]);
    bool partial = op[0].unit == X86_OP_INT && op[0].ot < MO_32;

    recipe_write(recipe, result);
    if (kind & ZEROES && result && first == second && !partial) {
        recipe->operation = OP_NOP;
        return;
    }
    recipe_read(recipe, kind & UNARY ? OPERAND_NONE : first);
    recipe_read(recipe, second);
    if (kind & ACCUMULATES || partial) {
        recipe_read(recipe, result);
    }
    if (kind & EXCHANGES) {
        recipe_write(recipe, second);
    }
    probe_x86_implicit_operands(recipe, kind);
}

static void probe_x86_arithmetic(Recipe *recipe, DisasContext *s,
                                 X86DecodedInsn *decode, uint32_t kind)
{
    bool scalar = false, is_double = s->prefix & PREFIX_DATA, wide;
    Signal fact;

    if (kind & FP) {
        scalar = s->prefix & (PREFIX_REPZ | PREFIX_REPNZ);
        is_double = scalar ? !(s->prefix & PREFIX_REPZ) : is_double;
    } else if (kind & FP_FUSED) {
        scalar = decode->b % 2 && decode->b % 16 > 8;
        is_double = s->vex_w;
    } else if (kind & FP_DOT) {
        is_double = decode->e.gen == gen_VDDPD;
    }
    wide = s->vex_l && !scalar;
    fact = (scalar ? SIGNAL_FP_SCALAR_DOUBLE
            : wide ? SIGNAL_FP_256_DOUBLE
                   : SIGNAL_FP_128_DOUBLE) +
           (is_double ? 0 : SIGNAL_FP_128_SINGLE - SIGNAL_FP_128_DOUBLE);
    recipe_note(recipe, fact);
    if (kind & (FP_FUSED | FP_DOT)) {
        recipe_note(recipe, fact + 1);
    }
    if (recipe->operation == OP_FP_DIVIDE || recipe->operation == OP_FP_ROOT) {
        recipe->operation += (is_double ? OP_DOUBLE : 0) + (wide ? OP_WIDE : 0);
    }
}

/* Where the operands or the opcode change what the function's traits say. */
static void probe_x86_special_cases(Recipe *recipe, DisasContext *s,
                                    X86DecodedInsn *decode)
{
    X86GenFunc gen = decode->e.gen;
    const X86DecodedOp *op = decode->op;

    if (gen == gen_LEA) {
        recipe_read(recipe, recipe->address[ACCESS_LOAD][0]);
        recipe_read(recipe, recipe->address[ACCESS_LOAD][1]);
        recipe->operation = decode->mem.index >= 0 && decode->mem.scale
                                ? OP_SCALED_ADD
                                : OP_ALU;
    } else if (gen == gen_x87) {
        recipe_read(recipe, OPERAND_X87);
        recipe_write(recipe, OPERAND_X87);
        recipe_note(recipe, SIGNAL_X87);
    } else if (gen == gen_LEAVE) {
        recipe_address(recipe, GPR(R_EBP), OPERAND_NONE);
        recipe_write(recipe, GPR(R_EBP));
    } else if (gen == gen_CMPS) {
        recipe->size[ACCESS_LOAD] = memop_size(op[2].ot);
    } else if (gen == gen_MULX) {
        recipe_write(recipe, GPR(s->vex_v));
    } else if (gen == gen_PAUSE) {
        recipe_note(recipe, SIGNAL_PAUSES);
    } else if (recipe->operation == OP_DIVIDE && op[1].ot == MO_64) {
        recipe->operation = OP_DIVIDE_64;
    } else if (recipe->operation == OP_SHIFT && decode->e.op2 == X86_TYPE_1) {
        recipe->operation = OP_VARIABLE_SHIFT;
    } else if (op[0].unit == X86_OP_CR || op[0].unit == X86_OP_DR) {
        recipe->operation = OP_MICROCODE;
    } else if (gen == gen_multi0F && decode->b == 0x01 &&
               (s->modrm == 0xca || s->modrm == 0xcb)) {
        recipe->operation = OP_ALU; /* CLAC and STAC */
    } else if (op[0].has_ea &&
               (gen == gen_MOV ? decode->b == 0xc3
                               : gen == gen_MOVDQ && (decode->b == 0x2b ||
                                                      decode->b == 0xe7))) {
        recipe_note(recipe, SIGNAL_STREAMING_STORES);
    }
}

/* The facts that follow from the class of its work. */
static void probe_x86_note_work(Recipe *recipe, DisasContext *s,
                                X86DecodedInsn *decode, uint32_t kind)
{
    Operation work = recipe->operation;

    if (work == OP_DIVIDE || work == OP_DIVIDE_64) {
        recipe_note(recipe, SIGNAL_DIVISIONS);
    } else if (work >= OP_FP_DIVIDE && work < OP_COMPLEX) {
        recipe_note(recipe, SIGNAL_FP_DIVISIONS);
    } else if (work == OP_BARRIER) {
        recipe_note(recipe, SIGNAL_LOAD_FENCES);
    } else if (decode->op[0].unit == X86_OP_MMX) {
        return;
    } else if (kind & SUMS) {
        recipe_note(recipe, SIGNAL_VECTOR_SUMS_128 + s->vex_l);
    } else if (work == OP_SHUFFLE || work == OP_PERMUTE) {
        recipe_note(recipe, SIGNAL_SHUFFLES);
    } else if (s->vex_l && (work == OP_VECTOR_MULTIPLY ||
                            work == OP_VECTOR_MULTIPLY_SLOW)) {
        recipe_note(recipe, SIGNAL_VECTOR_PRODUCTS_256);
    }
}

static void probe_x86_hint(Recipe *recipe, DisasContext *s,
                           X86DecodedInsn *decode)
{
    Signal prefetch = probe_x86_prefetch(s, decode);

    recipe->operation = OP_NOP;
    if (prefetch) {
        recipe_note(recipe, prefetch);
    } else if (decode->b == 0xae) {
        recipe_note(recipe, SIGNAL_LINE_FLUSHES);
    } else if (decode->b == 0x90 || (decode->b >= 0x0d && decode->b <= 0x1f)) {
        recipe_note(recipe, SIGNAL_NOPS);
    }
}

/* Before the instruction's code is generated, which uses up its operands. */
static void probe_x86_recipe(Recipe *recipe, DisasContext *s,
                             X86DecodedInsn *decode, const InsnTraits *traits)
{
    uint32_t kind = traits->kind;

    probe_x86_address(recipe, decode, kind);
    if (probe_x86_is_hint(decode)) {
        probe_x86_hint(recipe, s, decode);
        return;
    }
    recipe->operation = kind & MOVES && probe_x86_has_memory(decode)
                            ? OP_NONE
                            : traits->operation;
    probe_x86_operands(recipe, s, decode, kind);
    if (kind & (FP | FP_FUSED | FP_PAIRS | FP_DOT)) {
        probe_x86_arithmetic(recipe, s, decode, kind);
    }
    probe_x86_special_cases(recipe, s, decode);
    probe_x86_note_work(recipe, s, decode, kind);
    if (probe_x86_flushes_tlb(s, decode)) {
        recipe_note(recipe, SIGNAL_TLB_FLUSHES);
    }

    if (s->prefix & PREFIX_LOCK) {
        recipe->flags |= INSN_LOCKED;
        recipe->operation = OP_ATOMIC;
    } else if (kind & LEADS && !decode->op[0].has_ea) {
        recipe->flags |= INSN_LEADS;
    } else if (decode->e.gen == gen_Jcc) {
        recipe->flags |= INSN_FOLLOWS;
    }
}
