/*
 * The recipes of A64 instructions.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef PROBE_ARM_RECIPES_H
#define PROBE_ARM_RECIPES_H

#include "cpu-model/recipe.h"

/* Whether it loads or stores, and how much, is found in its TCG ops. */
void a64_recipe(Recipe *recipe, uint32_t insn);

/* One for each part of the encoding, for recipes.c. */
void a64_memory_recipe(Recipe *recipe, uint32_t insn);
void a64_vector_recipe(Recipe *recipe, uint32_t insn);
void a64_sve_recipe(Recipe *recipe, uint32_t insn);

/* Add the element and the flops to a recipe of the last two. */
void a64_note_vector_mix(Recipe *recipe, uint32_t insn);
void a64_note_sve_mix(Recipe *recipe, uint32_t insn);

static inline unsigned a64_field(uint32_t insn, unsigned high, unsigned low)
{
    return insn >> low & ((2u << (high - low)) - 1);
}

static inline bool a64_bit(uint32_t insn, unsigned bit)
{
    return insn >> bit & 1;
}

/* Where each register's number starts. */
enum {
    A64_RD = 0,
    A64_RN = 5,
    A64_RA = 10,
    A64_RM = 16,
};

/* The operand for the register at @place: X0 to X30 or SP, or XZR, or V. */

static inline unsigned a64_x_or_sp(uint32_t insn, unsigned place)
{
    return OPERAND_GENERAL + (insn >> place) % 32;
}

static inline unsigned a64_x(uint32_t insn, unsigned place)
{
    return (insn >> place) % 32 == 31 ? OPERAND_NONE : a64_x_or_sp(insn, place);
}

static inline unsigned a64_v(uint32_t insn, unsigned place)
{
    return OPERAND_VECTOR + (insn >> place) % 32;
}

#endif
