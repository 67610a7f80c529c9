/*
 * The recipes of A64's loads and stores. Of a list of vector registers, the
 * model follows the first two.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "probe/arm/recipes.h"

#include "probe/arm/opcodes.h"

static unsigned a64_data(uint32_t insn, unsigned place)
{
    return a64_bit(insn, 26) ? a64_v(insn, place) : a64_x(insn, place);
}

static void a64_transfer(Recipe *recipe, bool loads, unsigned operand)
{
    (loads ? recipe_write : recipe_read)(recipe, operand);
}

/* It reads and changes memory at once, and gives the old value to @result. */
static void a64_atomic(Recipe *recipe, unsigned source, unsigned result,
                       bool acquires, bool releases)
{
    recipe->operation = OP_ATOMIC;
    recipe->flags |= INSN_LOCKED;
    recipe_read(recipe, source);
    recipe_write(recipe, result);
    recipe_note(recipe, acquires ? SIGNAL_ACQUIRES : 0);
    recipe_note(recipe, releases ? SIGNAL_RELEASES : 0);
}

/* Exclusives, those that acquire or release, and compare and swap. */
static void a64_ordered_recipe(Recipe *recipe, uint32_t insn)
{
    bool loads = a64_bit(insn, 22), ordered = a64_bit(insn, 15);
    bool exclusive = !a64_bit(insn, 23), pair = a64_bit(insn, 21);

    if (pair && (!exclusive || !a64_bit(insn, 31))) {
        a64_atomic(recipe, a64_x(insn, A64_RD), a64_x(insn, A64_RM), loads,
                   ordered);
        recipe_read(recipe, a64_x(insn, A64_RM));
        return;
    }
    a64_transfer(recipe, loads, a64_x(insn, A64_RD));
    if (pair) {
        a64_transfer(recipe, loads, a64_x(insn, A64_RA));
    }
    if (exclusive) {
        recipe_note(recipe,
                    loads ? SIGNAL_EXCLUSIVE_LOADS : SIGNAL_EXCLUSIVE_STORES);
        recipe_write(recipe, loads ? OPERAND_NONE : a64_x(insn, A64_RM));
    }
    if (ordered) {
        recipe_note(recipe, loads ? SIGNAL_ACQUIRES : SIGNAL_RELEASES);
    }
}

/* LD1 to LD4 and ST1 to ST4, of whole registers or of one lane. */
static void a64_structure_recipe(Recipe *recipe, uint32_t insn)
{
    bool loads = a64_bit(insn, 22), single = a64_bit(insn, 24);
    unsigned opcode = a64_field(insn, 15, 12), size = a64_field(insn, 11, 10);
    bool replicates = single && opcode >= 0xc;
    bool several =
        single ? a64_bit(insn, 21) || a64_bit(insn, 13) : opcode != 7;

    if (single && !replicates) {
        size = opcode / 4 + (opcode / 4 == 2 && size == 1);
    }
    recipe->alignment = 1 << size;
    if (single ? !replicates : opcode % 4 == 0) {
        recipe->operation = OP_SHUFFLE;
    }
    if (single && !replicates) {
        recipe_read(recipe, a64_v(insn, A64_RD));
    }
    a64_transfer(recipe, loads, a64_v(insn, A64_RD));
    if (several) {
        a64_transfer(recipe, loads, a64_v(insn % 32 + 1, A64_RD));
    }
    recipe->stepped = a64_bit(insn, 23) ? a64_x_or_sp(insn, A64_RN) : 0;
}

static void a64_pair_recipe(Recipe *recipe, uint32_t insn)
{
    unsigned opc = a64_field(insn, 31, 30);

    a64_transfer(recipe, a64_bit(insn, 22), a64_data(insn, A64_RD));
    a64_transfer(recipe, a64_bit(insn, 22), a64_data(insn, A64_RA));
    recipe->alignment = 4 << (a64_bit(insn, 26) ? opc : opc / 2);
    recipe->stepped = a64_bit(insn, 23) ? a64_x_or_sp(insn, A64_RN) : 0;
}

static void a64_single_recipe(Recipe *recipe, uint32_t insn)
{
    bool vector = a64_bit(insn, 26), scaled = a64_bit(insn, 24);
    bool indexed = !scaled && a64_bit(insn, 21);
    unsigned opc = a64_field(insn, 23, 22), form = a64_field(insn, 11, 10);

    if (indexed && form == 0) {
        if (a64_field(insn, 15, 12) == 0xc) { /* LDAPR */
            recipe_write(recipe, a64_x(insn, A64_RD));
            recipe_note(recipe, SIGNAL_ACQUIRES);
        } else {
            a64_atomic(recipe, a64_x(insn, A64_RM), a64_x(insn, A64_RD),
                       a64_bit(insn, 23), a64_bit(insn, 22));
        }
        return;
    }
    if (indexed && form == 2) {
        recipe_address(recipe, a64_x_or_sp(insn, A64_RN), a64_x(insn, A64_RM));
    } else if (!scaled && !indexed && form % 2) {
        recipe->stepped = a64_x_or_sp(insn, A64_RN);
    }
    if (a64_is_prefetch(insn)) {
        recipe_note(recipe, a64_field(insn, 4, 3) == 2 ? SIGNAL_PREFETCH_WRITE
                                                       : SIGNAL_PREFETCH_T0);
        return;
    }
    if (vector && opc >= 2) {
        recipe->alignment = 16;
    }
    a64_transfer(recipe, vector ? opc % 2 : opc != 0, a64_data(insn, A64_RD));
}

void a64_memory_recipe(Recipe *recipe, uint32_t insn)
{
    recipe->operation = OP_NONE;
    recipe->form |= a64_bit(insn, 26) ? FORM_VECTOR : 0;
    recipe->alignment = 1 << a64_field(insn, 31, 30);
    recipe_address(recipe, a64_x_or_sp(insn, A64_RN), OPERAND_NONE);
    switch (a64_field(insn, 29, 28)) {
    case 0:
        (a64_bit(insn, 26) ? a64_structure_recipe : a64_ordered_recipe)(recipe,
                                                                        insn);
        break;
    case 1:
        if (a64_bit(insn, 24)) { /* LDAPUR and STLUR */
            bool loads = a64_field(insn, 23, 22);

            a64_transfer(recipe, loads, a64_x(insn, A64_RD));
            recipe_note(recipe, loads ? SIGNAL_ACQUIRES : SIGNAL_RELEASES);
        } else { /* a literal */
            unsigned opc = a64_field(insn, 31, 30);

            recipe->alignment = 4 << (a64_bit(insn, 26) ? opc : opc % 2);
            recipe_address(recipe, OPERAND_NONE, OPERAND_NONE);
            recipe_write(recipe, opc < 3 ? a64_data(insn, A64_RD) : 0);
        }
        break;
    case 2:
        a64_pair_recipe(recipe, insn);
        break;
    default:
        a64_single_recipe(recipe, insn);
        break;
    }
}
