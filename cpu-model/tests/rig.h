/*
 * Runs the models on the host, doing for them what generated code does.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef CPU_MODEL_TESTS_RIG_H
#define CPU_MODEL_TESTS_RIG_H

#include "cpu-model/budget.h"

/* Addresses with this bit lie in huge pages. Those with the next, in none. */
#define RIG_HUGE (UINT64_C(1) << 32)
#define RIG_UNMAPPED (UINT64_C(1) << 33)

/* Addresses with this bit are second names for those without it. */
#define RIG_ALIAS (UINT64_C(1) << 40)

MapFunction rig_map;

/* The block lasts until the next call. It is modelled if there is a @core. */
const Block *rig_block(uint64_t pc, unsigned level, const CoreTiming *core,
                       const Recipe *recipes, size_t count);

/* An instruction of any kind at all, made from random @bits. */
Recipe rig_recipe(uint64_t bits);

/* A CPU that is modelled at every level. */
Retire *rig_cpu(const CoreTiming *core);
void rig_free(Retire *r);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Retire, rig_free)

/* Run @block quickly, at @pc. Retire.addresses has been filled. */
void rig_run(Retire *r, const Block *block, uint64_t pc, Signal kind,
             uint64_t next_pc);

#endif
