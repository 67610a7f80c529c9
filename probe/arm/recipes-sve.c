/*
 * The recipes of SVE's instructions, by the major groups of the encoding. A Z
 * register is the operand of its V register, and predicates are not followed.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "probe/arm/recipes.h"

/* Zd = Zn op Zm. */
static Operation sve_binary(Recipe *recipe, uint32_t insn, Operation operation)
{
    recipe_read(recipe, a64_v(insn, A64_RN));
    recipe_read(recipe, a64_v(insn, A64_RM));
    recipe_write(recipe, a64_v(insn, A64_RD));
    return operation;
}

/* Zd = Zd op Zn, in the lanes that a predicate selects. */
static Operation sve_merging(Recipe *recipe, uint32_t insn, Operation operation)
{
    recipe->form |= FORM_PREDICATED;
    recipe_read(recipe, a64_v(insn, A64_RD));
    recipe_read(recipe, a64_v(insn, A64_RN));
    recipe_write(recipe, a64_v(insn, A64_RD));
    return operation;
}

static Operation sve_comparison(Recipe *recipe, uint32_t insn)
{
    recipe->form |= FORM_PREDICATED;
    recipe_read(recipe, a64_v(insn, A64_RN));
    recipe_write(recipe, recipe->form & FORM_FLOAT ? 0 : OPERAND_FLAGS);
    return OP_VECTOR_COMPARE;
}

static Operation sve_integer_predicated(Recipe *recipe, uint32_t insn)
{
    unsigned group = a64_field(insn, 15, 13), kind = a64_field(insn, 20, 18);

    if (a64_bit(insn, 14)) { /* multiply and add */
        recipe_read(recipe, a64_v(insn, A64_RM));
        return sve_merging(recipe, insn, OP_VECTOR_MULTIPLY);
    }
    return sve_merging(recipe, insn,
                       group == 1                ? OP_REDUCE
                       : group == 4              ? OP_VECTOR_SHIFT
                       : group == 0 && kind == 4 ? OP_VECTOR_MULTIPLY
                       : group == 0 && kind == 5 ? OP_FP_DIVIDE + OP_WIDE
                                                 : OP_VECTOR);
}

static Operation sve_integer_whole(Recipe *recipe, uint32_t insn)
{
    unsigned group = a64_field(insn, 15, 12);

    if (group == 5 || group >= 14) { /* lengths, and counts of elements */
        recipe_read(recipe, a64_x(insn, group == 5 ? A64_RM : A64_RD));
        recipe_write(recipe, a64_x(insn, A64_RD));
        return OP_SCALED_ADD;
    }
    return sve_binary(recipe, insn,
                      group / 2 == 3   ? OP_VECTOR_MULTIPLY
                      : group / 2 == 4 ? OP_VECTOR_SHIFT
                                       : OP_VECTOR);
}

/* Work on predicates, comparisons with a constant, and wide constants. */
static Operation sve_predicates(Recipe *recipe, uint32_t insn)
{
    unsigned group = a64_field(insn, 15, 14);

    if (!a64_bit(insn, 21)) {
        return group % 2 ? OP_SCALED_ADD : sve_comparison(recipe, insn);
    }
    if (group == 0) { /* WHILE */
        recipe_read(recipe, a64_x(insn, A64_RN));
        recipe_read(recipe, a64_x(insn, A64_RM));
        recipe_write(recipe, OPERAND_FLAGS);
    } else if (group == 2) { /* a count of lanes */
        recipe_write(recipe, a64_x(insn, A64_RD));
    } else if (group == 3) {
        recipe_read(recipe, a64_v(insn, A64_RD));
        recipe_write(recipe, a64_v(insn, A64_RD));
        return OP_VECTOR;
    }
    return OP_SCALED_ADD;
}

static Operation sve_float(Recipe *recipe, uint32_t insn)
{
    unsigned group = a64_field(insn, 15, 13), kind = a64_field(insn, 20, 16);
    unsigned size = OP_WIDE + (a64_field(insn, 23, 22) == 3 ? OP_DOUBLE : 0);

    recipe->form |= FORM_FLOAT;
    if (!a64_bit(insn, 24)) {
        recipe_read(recipe, a64_v(insn, A64_RD));
        return sve_binary(recipe, insn, OP_FP_FUSED);
    }
    if (a64_bit(insn, 21)) {
        recipe_read(recipe, a64_v(insn, A64_RM));
        return sve_merging(recipe, insn, OP_FP_FUSED);
    }
    switch (group) {
    case 0:
        return sve_binary(recipe, insn,
                          a64_bit(insn, 11) ? OP_FP_MULTIPLY : OP_FP_ADD);
    case 1:
        return sve_merging(recipe, insn, OP_REDUCE);
    case 4:
        return sve_merging(recipe, insn,
                           kind == 2       ? OP_FP_MULTIPLY
                           : kind / 2 == 6 ? OP_FP_DIVIDE + size
                                           : OP_FP_ADD);
    case 5:
        return sve_merging(recipe, insn,
                           kind == 13 ? OP_FP_ROOT + size : OP_FP_CONVERT);
    default:
        return sve_comparison(recipe, insn);
    }
}

/* LDR and STR move a whole register, and have no predicate. */
static bool sve_moves_whole(uint32_t insn)
{
    return (insn & 0x9fc0a000) == 0x85800000;
}

static bool sve_is_prefetch(uint32_t insn)
{
    unsigned major = a64_field(insn, 31, 29), group = a64_field(insn, 15, 13);
    unsigned size = a64_field(insn, 24, 23), kind = a64_field(insn, 22, 21);

    return (major == 4 || major == 6) &&
           ((size == 0 && kind % 2 && (major == 6 || group < 4)) ||
            (kind == 0 && group >= (major == 4 ? 6 : 7)) ||
            (major == 4 && size == 3 && kind >= 2 && group < 4));
}

/* The translator adds FORM_SCATTERED, and the size of the access. */
static Operation sve_memory(Recipe *recipe, uint32_t insn)
{
    unsigned major = a64_field(insn, 31, 29), group = a64_field(insn, 15, 13);
    bool contiguous_load = major == 5, stores = major == 7;
    bool whole = sve_moves_whole(insn);
    bool indexed = (contiguous_load && group % 2 == 0) ||
                   ((contiguous_load || stores) && group / 2 == 1);
    bool replicates = major == 4 && a64_bit(insn, 22) && group >= 4;

    if (sve_is_prefetch(insn)) {
        return OP_NOP;
    }
    recipe->form |= whole ? 0 : FORM_PREDICATED;
    recipe_address(recipe, a64_x_or_sp(insn, A64_RN),
                   indexed && !whole ? a64_x(insn, A64_RM) : OPERAND_NONE);
    if (!whole || a64_bit(insn, 14)) {
        (stores ? recipe_read : recipe_write)(recipe, a64_v(insn, A64_RD));
    }
    if (contiguous_load
            ? group == 3
            : !stores && !whole && !replicates && a64_bit(insn, 13) &&
                  (group < 4 || a64_field(insn, 22, 21) != 0)) {
        recipe_note(recipe, SIGNAL_FIRST_FAULT_LOADS);
    }
    return OP_NONE;
}

static Operation sve_operation(Recipe *recipe, uint32_t insn)
{
    switch (a64_field(insn, 31, 24)) {
    case 0x04:
        return (a64_bit(insn, 21) ? sve_integer_whole
                                  : sve_integer_predicated)(recipe, insn);
    case 0x05:
        recipe_read(recipe, a64_v(insn, A64_RN));
        recipe_write(recipe, a64_v(insn, A64_RD));
        return OP_SHUFFLE;
    case 0x24:
        return sve_comparison(recipe, insn);
    case 0x25:
        return sve_predicates(recipe, insn);
    case 0x44:
        recipe_read(recipe, a64_v(insn, A64_RD));
        return sve_binary(recipe, insn, OP_VECTOR_MULTIPLY);
    case 0x45:
        return sve_binary(recipe, insn, OP_VECTOR);
    case 0x64:
    case 0x65:
        return sve_float(recipe, insn);
    default:
        return sve_memory(recipe, insn);
    }
}

void a64_sve_recipe(Recipe *recipe, uint32_t insn)
{
    recipe->form = FORM_SCALABLE;
    recipe_note(recipe, SIGNAL_SCALABLE_INSNS);
    recipe->operation = sve_operation(recipe, insn);
}
