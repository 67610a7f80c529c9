/*
 * The host's stand-ins for the translator and for the page tables.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "cpu-model/tests/rig.h"

#include "cpu-model/quick.h"

#define HUGE_PAGE_BITS 21

bool rig_map(G_GNUC_UNUSED Timing *t, uint64_t address, G_GNUC_UNUSED bool code,
             Mapping *mapping)
{
    *mapping = (Mapping){address & ~RIG_ALIAS,
                         address & RIG_HUGE ? HUGE_PAGE_BITS : PAGE_BITS};
    return !(address & RIG_UNMAPPED);
}

static void *rig_allocate(size_t size)
{
    static __thread uint64_t memory[512];

    g_assert_cmpuint(size, <=, sizeof(memory));
    return memory;
}

const Block *rig_block(uint64_t pc, unsigned level, const CoreTiming *core,
                       const Recipe *recipes, size_t count)
{
    return block_build(&(BlockSetup){rig_allocate, pc, level, .core = core},
                       recipes, count);
}

static unsigned rig_pick(uint64_t *bits, unsigned choices)
{
    unsigned choice = *bits % choices;

    *bits /= choices;
    return choice;
}

static unsigned rig_operand(uint64_t *bits)
{
    unsigned choice = rig_pick(bits, 8);

    return choice ? OPERAND_FLAGS + choice - 1 : OPERAND_NONE;
}

Recipe rig_recipe(uint64_t bits)
{
    static const uint8_t flags[] = {
        0,           INSN_LEADS,
        INSN_LOADS,  INSN_FOLLOWS,
        INSN_STORES, INSN_LOADS | INSN_STORES,
        INSN_LOADS,  INSN_LOADS | INSN_PREFETCHES,
    };
    Recipe recipe = {.flags = flags[rig_pick(&bits, G_N_ELEMENTS(flags))]};

    recipe.length = 1 + rig_pick(&bits, 15);
    recipe.operation = rig_pick(&bits, rig_pick(&bits, 4) ? 3 : OPERATIONS);
    if (recipe.flags & INSN_FOLLOWS) {
        recipe.operation = OP_BRANCH;
    }
    recipe.size[ACCESS_LOAD] = 1 << rig_pick(&bits, 6);
    recipe.size[ACCESS_STORE] = 1 << rig_pick(&bits, 6);
    recipe_address(&recipe, rig_operand(&bits), OPERAND_NONE);
    for (int i = 0; i < 3; i++) {
        recipe_read(&recipe, rig_operand(&bits));
    }
    recipe_write(&recipe, rig_operand(&bits));
    return recipe;
}

static void rig_renew(Retire *r)
{
    budget_begin(r);
    budget_need_model(r, (1 << RETIRE_LEVELS) - 1);
}

Retire *rig_cpu(const CoreTiming *core)
{
    Retire *r = g_new0(Retire, 1);

    retire_set_core(r, core, rig_map);
    rig_renew(r);
    return r;
}

void rig_free(Retire *r)
{
    timing_destroy(&r->timing);
    g_free(r);
}

void rig_run(Retire *r, const Block *block, uint64_t pc, Signal kind,
             uint64_t next_pc)
{
    uint64_t before = r->timing.pipeline.clock;

    if (r->insns_left < block->insn_count) {
        rig_renew(r);
    }
    r->account += retire_charge(block->insn_count, 0);
    r->pc = pc;
    quick_function(block, kind)(r, block, next_pc);
    g_assert_cmpuint(r->timing.pipeline.clock - before, <=,
                     block_worst_ticks(block, &r->timing.core));
}
