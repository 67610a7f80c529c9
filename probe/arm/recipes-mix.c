/*
 * The type that a vector or floating-point instruction works on. It goes by the
 * class of operation and by the encoding's usual field for the size, which a
 * few instructions use otherwise. So the events of this mix count as modelled.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "probe/arm/recipes.h"

static bool mix_is_float(Operation operation)
{
    return operation >= OP_FP_ADD && operation < OP_COMPLEX;
}

/* Of each element. Conversions and comparisons are no arithmetic. */
static unsigned mix_flops(Operation operation)
{
    return operation == OP_FP_FUSED
               ? 2
               : operation < OP_FP_FUSED || operation >= OP_FP_DIVIDE;
}

/* @size is the power of two of an element's bytes. */
static void mix_note_float(Recipe *recipe, unsigned size, unsigned bytes)
{
    recipe->element = ELEMENT_HALF + (size ?: 1) - 1;
    recipe->flops = mix_flops(recipe->operation) * (bytes >> (size ?: 1));
}

static void mix_note_integer(Recipe *recipe, unsigned size)
{
    switch (recipe->operation) {
    case OP_VECTOR ... OP_VECTOR_SHIFT:
    case OP_REDUCE ... OP_VECTOR_MULTIPLY_SLOW:
        recipe->element = ELEMENT_INT8 + (size < 3 ? size : 3);
        break;
    default:
        break;
    }
}

static bool simd_shifts_by_constant(uint32_t insn)
{
    return a64_bit(insn, 24) && a64_bit(insn, 10);
}

static unsigned simd_shifted_size(uint32_t insn)
{
    return 31 - __builtin_clz(a64_field(insn, 22, 19) | 1);
}

static unsigned simd_float_size(uint32_t insn)
{
    bool is_half = a64_bit(insn, 24) ? a64_field(insn, 23, 22) == 0
                   : a64_bit(insn, 21)
                       ? !a64_bit(insn, 10) && a64_field(insn, 20, 17) == 0xc
                       : a64_bit(insn, 22);

    return simd_shifts_by_constant(insn) ? simd_shifted_size(insn)
           : is_half                     ? 1
                                         : 2 + a64_bit(insn, 22);
}

void a64_note_vector_mix(Recipe *recipe, uint32_t insn)
{
    static const unsigned scalar_sizes[4] = {2, 3, 3, 1};
    bool is_scalar_fp = a64_bit(insn, 28) && !a64_bit(insn, 30);
    bool has_three = !a64_bit(insn, 24) && a64_bit(insn, 21);
    unsigned size = a64_field(insn, 23, 22);

    if (mix_is_float(recipe->operation)) {
        size = is_scalar_fp ? scalar_sizes[size] : simd_float_size(insn);
        mix_note_float(recipe, size,
                       a64_bit(insn, 28) ? 1u << size
                                         : 8u << a64_bit(insn, 30));
    } else if (is_scalar_fp || (has_three && a64_field(insn, 15, 10) == 7)) {
        return; /* moves, selections and logic have no type */
    } else if (simd_shifts_by_constant(insn)) {
        mix_note_integer(recipe, simd_shifted_size(insn) +
                                     (a64_field(insn, 15, 14) == 2));
    } else {
        mix_note_integer(recipe,
                         size + (has_three && a64_field(insn, 11, 10) == 0));
    }
}

void a64_note_sve_mix(Recipe *recipe, uint32_t insn)
{
    unsigned size = a64_field(insn, 23, 22);
    bool is_logic = a64_field(insn, 31, 24) == 0x04 && a64_bit(insn, 21) &&
                    a64_field(insn, 15, 13) == 1;

    if (recipe->form & FORM_FLOAT) {
        mix_note_float(recipe, size, mix_is_float(recipe->operation) ? 16 : 0);
    } else if (mix_is_float(recipe->operation)) { /* an integer's division */
        recipe->element = ELEMENT_INT8 + size;
    } else if (!is_logic) {
        mix_note_integer(recipe, size);
    }
}
