/*
 * The recipes of A64's integer, branch and system instructions. The functions
 * follow the groups of the encoding, and assume that the instruction is valid.
 *
 * Arm Architecture Reference Manual for A-profile (DDI 0487): "A64 Instruction
 * Set Encoding".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "probe/arm/recipes.h"

#include "probe/arm/opcodes.h"

#define LINK_REGISTER (OPERAND_GENERAL + 30)

/* A sum may set the flags, and else may write to SP if @to_sp. */
static void a64_write_sum(Recipe *recipe, uint32_t insn, bool sets_flags,
                          bool to_sp)
{
    recipe_write(recipe, to_sp && !sets_flags ? a64_x_or_sp(insn, A64_RD)
                                              : a64_x(insn, A64_RD));
    if (sets_flags) {
        recipe_write(recipe, OPERAND_FLAGS);
        recipe->flags |= recipe->operation == OP_ALU ? INSN_LEADS : 0;
    }
}

static void a64_immediate_recipe(Recipe *recipe, uint32_t insn)
{
    unsigned opc = a64_field(insn, 30, 29);

    switch (a64_field(insn, 25, 23)) {
    case 2: /* add and subtract */
    case 3:
        recipe_read(recipe, a64_x_or_sp(insn, A64_RN));
        a64_write_sum(recipe, insn, opc % 2, true);
        return;
    case 4: /* logical */
        recipe_read(recipe, a64_x(insn, A64_RN));
        a64_write_sum(recipe, insn, opc == 3, true);
        return;
    case 5: /* move wide, of which MOVK keeps the rest */
        recipe_read(recipe, opc == 3 ? a64_x(insn, A64_RD) : OPERAND_NONE);
        break;
    case 6: /* bitfield, of which BFM does */
        recipe->operation = opc == 1 ? OP_BITS : OP_SHIFT;
        recipe_read(recipe, a64_x(insn, A64_RN));
        recipe_read(recipe, opc == 1 ? a64_x(insn, A64_RD) : OPERAND_NONE);
        break;
    case 7: /* extract, which from one register is a rotation */
        recipe_read(recipe, a64_x(insn, A64_RN));
        recipe_read(recipe, a64_x(insn, A64_RM));
        recipe->operation = recipe->sources[1] ? OP_BITS : OP_SHIFT;
        break;
    default: /* ADR and ADRP */
        break;
    }
    recipe_write(recipe, a64_x(insn, A64_RD));
}

/* Logical, add and subtract, with a shifted or extended register. */
static void a64_shifted_recipe(Recipe *recipe, uint32_t insn)
{
    bool sum = a64_bit(insn, 24), extended = sum && a64_bit(insn, 21);
    bool small_shift =
        a64_field(insn, 23, 22) == 0 && a64_field(insn, 15, 10) <= 4;

    if (sum && (extended || !small_shift)) {
        recipe->operation = OP_SCALED_ADD;
    }
    recipe_read(recipe,
                extended ? a64_x_or_sp(insn, A64_RN) : a64_x(insn, A64_RN));
    recipe_read(recipe, a64_x(insn, A64_RM));
    a64_write_sum(recipe, insn,
                  sum ? a64_bit(insn, 29) : a64_field(insn, 30, 29) == 3,
                  extended);
}

static Operation a64_two_source_operation(uint32_t insn)
{
    unsigned opcode = a64_field(insn, 15, 10);

    return opcode / 2 == 1   ? (a64_bit(insn, 31) ? OP_DIVIDE_64 : OP_DIVIDE)
           : opcode / 4 == 2 ? OP_VARIABLE_SHIFT
                             : OP_BITS;
}

static Operation a64_product_operation(uint32_t insn)
{
    unsigned form = a64_field(insn, 22, 21);

    return form == 2                        ? OP_MULTIPLY_HIGH
           : form == 0 && a64_bit(insn, 31) ? OP_MULTIPLY_64
                                            : OP_MULTIPLY;
}

static void a64_register_recipe(Recipe *recipe, uint32_t insn)
{
    unsigned group = a64_field(insn, 24, 21);
    bool one_source = group == 6 && a64_bit(insn, 30);
    bool compares = group == 2;

    if (!a64_bit(insn, 28)) {
        a64_shifted_recipe(recipe, insn);
        return;
    }
    recipe_read(recipe, a64_x(insn, A64_RN));
    if (!one_source && !(compares && a64_bit(insn, 11))) {
        recipe_read(recipe, a64_x(insn, A64_RM));
    }
    if (group >= 8) {
        recipe->operation = a64_product_operation(insn);
        recipe_read(recipe, a64_x(insn, A64_RA));
    } else if (group == 6) {
        recipe->operation =
            one_source ? OP_ALU : a64_two_source_operation(insn);
    } else {
        /* With carry, conditional compare, conditional select. */
        recipe->operation = OP_SELECT;
        recipe->form |= group > 0 ? FORM_CONDITIONAL : 0;
        recipe_read(recipe, OPERAND_FLAGS);
    }
    recipe_write(recipe, compares ? OPERAND_NONE : a64_x(insn, A64_RD));
    if (group < 4 && a64_bit(insn, 29)) {
        recipe_write(recipe, OPERAND_FLAGS);
    }
}

static void a64_barrier_recipe(Recipe *recipe, uint32_t insn)
{
    switch (a64_field(insn, 7, 5)) {
    case 4:
        recipe->operation = OP_BARRIER;
        recipe_note(recipe, SIGNAL_DSBS);
        break;
    case 5:
        recipe->operation = OP_FENCE;
        recipe_note(recipe, SIGNAL_DMBS);
        break;
    case 6:
        recipe->operation = OP_BARRIER;
        recipe_note(recipe, SIGNAL_ISBS);
        break;
    default:
        recipe->operation = OP_NOP;
        break;
    }
}

/* MRS, MSR and the instructions for caches and TLBs. */
static void a64_system_recipe(Recipe *recipe, uint32_t insn)
{
    bool reads = a64_bit(insn, 21);

    recipe->operation = OP_ALU;
    if (a64_is(insn, A64_DC_ZVA)) {
        recipe->operation = OP_NONE;
        recipe_address(recipe, a64_x(insn, A64_RD), OPERAND_NONE);
        return;
    }
    if (a64_is_pmu_access(insn)) {
        recipe->operation = OP_BARRIER;
    } else if (a64_is(insn, A64_TLBI) || a64_writes_table_base(insn)) {
        recipe->operation = OP_SERIALIZE;
    }
    if (a64_writes_table_base(insn)) {
        recipe_note(recipe, SIGNAL_TABLE_WRITES);
    } else if (a64_is(insn, A64_WRITE_CONTEXTIDR_EL1)) {
        recipe_note(recipe, SIGNAL_CONTEXT_WRITES);
    }
    (reads ? recipe_write : recipe_read)(recipe, a64_x(insn, A64_RD));
}

static void a64_control_recipe(Recipe *recipe, uint32_t insn)
{
    Signal indirect = a64_indirect_branch(insn);

    recipe->operation = OP_BRANCH;
    if (a64_is(insn, A64_B_COND) && !a64_is(insn, A64_B_AL_NV)) {
        recipe->flags |= INSN_FOLLOWS;
        recipe_read(recipe, OPERAND_FLAGS);
    } else if (a64_is(insn, A64_CBZ_TBZ)) {
        recipe_read(recipe, a64_x(insn, A64_RD));
    } else if (indirect == SIGNAL_FAR_BRANCH || a64_is(insn, A64_EXCEPTION)) {
        recipe->operation = OP_SERIALIZE;
        recipe->form |= indirect ? 0 : FORM_RAISES;
    } else if (indirect) {
        recipe_read(recipe, a64_x(insn, A64_RN));
    } else if (a64_is(insn, A64_BARRIERS)) {
        a64_barrier_recipe(recipe, insn);
    } else if (a64_is(insn, A64_HINTS)) {
        recipe->operation = OP_NOP;
    } else if (a64_is(insn, A64_SYSTEM)) {
        a64_system_recipe(recipe, insn);
    }
    if (a64_is(insn, A64_BL) || indirect == SIGNAL_INDIRECT_CALL) {
        recipe_write(recipe, LINK_REGISTER);
    }
}

void a64_recipe(Recipe *recipe, uint32_t insn)
{
    unsigned group = a64_field(insn, 28, 25);

    recipe->operation = OP_ALU;
    if ((group & 5) == 4) {
        a64_memory_recipe(recipe, insn);
    } else if (a64_is(insn, A64_SVE)) {
        a64_sve_recipe(recipe, insn);
        a64_note_sve_mix(recipe, insn);
    } else if (group % 8 == 7) {
        a64_vector_recipe(recipe, insn);
        a64_note_vector_mix(recipe, insn);
    } else if (group % 8 == 5) {
        a64_register_recipe(recipe, insn);
        recipe_note(recipe, SIGNAL_INTEGER_INSNS);
    } else if (group / 2 == 4) {
        a64_immediate_recipe(recipe, insn);
        recipe_note(recipe, SIGNAL_INTEGER_INSNS);
    } else if (group / 2 == 5) {
        a64_control_recipe(recipe, insn);
    }
}
