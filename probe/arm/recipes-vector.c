/*
 * The recipes of A64's floating-point and Advanced SIMD instructions. Unless a
 * function says otherwise, one reads Vn and writes Vd.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "probe/arm/recipes.h"

static Operation a64_sized(Operation operation, uint32_t insn, bool vector)
{
    return operation + (a64_bit(insn, 22) ? OP_DOUBLE : 0) +
           (vector && a64_bit(insn, 30) ? OP_WIDE : 0);
}

static Operation a64_accumulate(Recipe *recipe, uint32_t insn,
                                Operation operation)
{
    recipe_read(recipe, a64_v(insn, A64_RD));
    return operation;
}

static Operation a64_product(uint32_t insn)
{
    return a64_bit(insn, 30) && !a64_bit(insn, 28) ? OP_VECTOR_MULTIPLY_SLOW
                                                   : OP_VECTOR_MULTIPLY;
}

static Operation a64_from_general(Recipe *recipe, uint32_t insn,
                                  Operation operation)
{
    recipe->sources[0] = a64_x(insn, A64_RN);
    return operation;
}

static Operation a64_to_general(Recipe *recipe, uint32_t insn,
                                Operation operation)
{
    recipe->results[0] = a64_x(insn, A64_RD);
    return operation;
}

static Operation a64_conversion(Recipe *recipe, uint32_t insn)
{
    switch (a64_field(insn, 18, 16)) {
    case 2:
    case 3:
        return a64_from_general(recipe, insn, OP_FP_FROM_INTEGER);
    case 6:
        return a64_to_general(recipe, insn, OP_FROM_VECTOR);
    case 7:
        return a64_from_general(recipe, insn, OP_TO_VECTOR);
    default:
        return a64_to_general(recipe, insn, OP_FP_TO_INTEGER);
    }
}

/* Those whose bits 11 and 10 are clear. */
static Operation a64_scalar_unary(Recipe *recipe, uint32_t insn)
{
    unsigned opcode = a64_field(insn, 20, 15);

    if (a64_bit(insn, 12)) { /* an immediate */
        recipe->sources[0] = OPERAND_NONE;
        return OP_VECTOR_MOVE;
    }
    if (a64_bit(insn, 13)) { /* a comparison, perhaps with zero */
        recipe_read(recipe, a64_bit(insn, 3) ? 0 : a64_v(insn, A64_RM));
        recipe->results[0] = OPERAND_FLAGS;
        return OP_FP_COMPARE;
    }
    if (!a64_bit(insn, 14)) {
        return a64_conversion(recipe, insn);
    }
    return opcode < 3    ? OP_VECTOR_MOVE
           : opcode == 3 ? a64_sized(OP_FP_ROOT, insn, false)
           : opcode < 8  ? OP_FP_CONVERT
                         : OP_FP_ROUND;
}

static Operation a64_scalar_fp(Recipe *recipe, uint32_t insn)
{
    unsigned form = a64_field(insn, 11, 10), opcode = a64_field(insn, 15, 12);

    if (!a64_bit(insn, 24) && !a64_bit(insn, 21)) {
        return a64_conversion(recipe, insn);
    }
    if (!a64_bit(insn, 24) && form == 0) {
        return a64_scalar_unary(recipe, insn);
    }
    recipe_read(recipe, a64_v(insn, A64_RM));
    if (a64_bit(insn, 24)) {
        recipe_read(recipe, a64_v(insn, A64_RA));
        return OP_FP_FUSED;
    }
    if (form == 2) {
        return opcode % 8 == 0 ? OP_FP_MULTIPLY
               : opcode == 1   ? a64_sized(OP_FP_DIVIDE, insn, false)
                               : OP_FP_ADD;
    }
    recipe_read(recipe, OPERAND_FLAGS);
    if (form == 1) {
        recipe->results[0] = OPERAND_FLAGS;
        return OP_FP_COMPARE;
    }
    return OP_VECTOR;
}

static Operation a64_three_same(Recipe *recipe, uint32_t insn)
{
    unsigned opcode = a64_field(insn, 15, 11);
    bool u = a64_bit(insn, 29);

    switch (opcode) {
    case 0x03: /* logic, of which the selections read Vd */
        return u && a64_field(insn, 23, 22)
                   ? a64_accumulate(recipe, insn, OP_VECTOR)
                   : OP_VECTOR;
    case 0x08 ... 0x0b:
        return OP_VECTOR_SHIFT;
    case 0x0f:
        return a64_accumulate(recipe, insn, OP_REDUCE);
    case 0x12:
        return a64_accumulate(recipe, insn, a64_product(insn));
    case 0x13:
    case 0x16:
        return a64_product(insn);
    case 0x19:
        return a64_accumulate(recipe, insn, OP_FP_FUSED);
    case 0x1b:
        return OP_FP_MULTIPLY;
    case 0x1f:
        return u ? a64_sized(OP_FP_DIVIDE, insn, true) : OP_FP_FUSED;
    default:
        return opcode >= 0x18 ? OP_FP_ADD : OP_VECTOR;
    }
}

static Operation a64_three_different(Recipe *recipe, uint32_t insn)
{
    switch (a64_field(insn, 15, 12)) {
    case 5:
        return a64_accumulate(recipe, insn, OP_REDUCE);
    case 8 ... 11:
        return a64_accumulate(recipe, insn, OP_VECTOR_MULTIPLY);
    case 12:
    case 13:
        return OP_VECTOR_MULTIPLY;
    case 14:
        if (a64_field(insn, 23, 22) == 3) { /* PMULL of doublewords */
            recipe->facts[0] = SIGNAL_CRYPTO_INSNS;
        }
        return OP_CIPHER;
    default:
        return OP_VECTOR;
    }
}

static Operation a64_two_registers(Recipe *recipe, uint32_t insn)
{
    unsigned opcode = a64_field(insn, 16, 12);

    if (a64_field(insn, 20, 17) == 4) {
        recipe->facts[0] = SIGNAL_CRYPTO_INSNS;
        /* All but AESMC, AESIMC and SHA1H read Vd. */
        return opcode == 0 || opcode >= 6
                   ? OP_CIPHER
                   : a64_accumulate(recipe, insn, OP_CIPHER);
    }
    if (a64_field(insn, 20, 17) == 8) { /* across lanes, or a scalar's pair */
        return a64_bit(insn, 28) ? OP_FP_ADD : OP_REDUCE;
    }
    return opcode == 0x1f   ? a64_sized(OP_FP_ROOT, insn, true)
           : opcode >= 0x16 ? OP_FP_CONVERT
           : opcode == 0x06 ? a64_accumulate(recipe, insn, OP_REDUCE)
                            : OP_VECTOR;
}

/* DUP, INS, SMOV and UMOV. */
static Operation a64_copy(Recipe *recipe, uint32_t insn)
{
    unsigned form = a64_field(insn, 14, 11);

    if (a64_bit(insn, 29)) {
        return a64_accumulate(recipe, insn, OP_SHUFFLE);
    }
    if (form == 1 || form == 3) {
        a64_from_general(recipe, insn, OP_TO_VECTOR);
        return form == 3 ? a64_accumulate(recipe, insn, OP_TO_VECTOR)
                         : OP_TO_VECTOR;
    }
    return form ? a64_to_general(recipe, insn, OP_FROM_VECTOR) : OP_SHUFFLE;
}

/* With an immediate: a shift, or a constant. */
static Operation a64_with_immediate(Recipe *recipe, uint32_t insn)
{
    unsigned opcode = a64_field(insn, 15, 11), mode = a64_field(insn, 15, 12);

    if (a64_field(insn, 22, 19) == 0) {
        recipe->sources[0] = mode % 2 && mode < 12 ? a64_v(insn, A64_RD) : 0;
        return OP_VECTOR_MOVE;
    }
    if (opcode == 2 || opcode == 6) {
        return a64_accumulate(recipe, insn, OP_REDUCE);
    }
    if (a64_bit(insn, 29) && (opcode == 8 || opcode == 10)) {
        return a64_accumulate(recipe, insn, OP_VECTOR_SHIFT);
    }
    return opcode >= 0x1c ? OP_FP_CONVERT : OP_VECTOR_SHIFT;
}

static Operation a64_by_element(Recipe *recipe, uint32_t insn)
{
    unsigned opcode = a64_field(insn, 15, 12), size = a64_field(insn, 23, 22);

    /* For halfwords, the top bit of Rm is part of the index. */
    recipe_read(recipe, a64_v(size < 2 ? insn & ~(1 << 20) : insn, A64_RM));
    if (opcode < 8 || opcode >= 14) {
        recipe_read(recipe, a64_v(insn, A64_RD));
    }
    return opcode == 9       ? OP_FP_MULTIPLY
           : opcode % 4 == 1 ? (opcode < 8 ? OP_FP_FUSED : a64_product(insn))
           : opcode % 4 == 0 ? a64_product(insn)
                             : OP_VECTOR_MULTIPLY;
}

/* Those whose bit 21 is clear, and that read Vm. */
static Operation a64_extra(Recipe *recipe, uint32_t insn)
{
    if (a64_bit(insn, 10)) { /* dot products and the like; half precision */
        return a64_bit(insn, 15) ? a64_accumulate(recipe, insn, OP_CIPHER)
                                 : OP_FP_MULTIPLY;
    }
    if (a64_bit(insn, 28)) {
        recipe->facts[0] = SIGNAL_CRYPTO_INSNS;
        return a64_accumulate(recipe, insn, OP_HASH);
    }
    return OP_SHUFFLE;
}

static Operation a64_simd(Recipe *recipe, uint32_t insn)
{
    if (a64_bit(insn, 24)) {
        return a64_bit(insn, 10) ? a64_with_immediate(recipe, insn)
                                 : a64_by_element(recipe, insn);
    }
    if (a64_bit(insn, 21) && a64_field(insn, 11, 10) == 2) {
        return a64_two_registers(recipe, insn);
    }
    if (a64_field(insn, 23, 21) == 0 && !a64_bit(insn, 15) &&
        a64_bit(insn, 10)) {
        return a64_copy(recipe, insn);
    }
    recipe_read(recipe, a64_v(insn, A64_RM));
    return !a64_bit(insn, 21)  ? a64_extra(recipe, insn)
           : a64_bit(insn, 10) ? a64_three_same(recipe, insn)
                               : a64_three_different(recipe, insn);
}

void a64_vector_recipe(Recipe *recipe, uint32_t insn)
{
    bool scalar = a64_bit(insn, 28) && !a64_bit(insn, 30);

    recipe_read(recipe, a64_v(insn, A64_RN));
    recipe_write(recipe, a64_v(insn, A64_RD));
    recipe_note(recipe, scalar ? SIGNAL_SCALAR_FP_INSNS : SIGNAL_SIMD_INSNS);
    if (!scalar && a64_bit(insn, 31)) { /* SHA-512, SHA-3, SM3 and SM4 */
        recipe->facts[0] = SIGNAL_CRYPTO_INSNS;
        recipe_read(recipe, a64_v(insn, A64_RM));
        recipe->operation = OP_CIPHER;
    } else {
        recipe->operation =
            scalar ? a64_scalar_fp(recipe, insn) : a64_simd(recipe, insn);
    }
}
