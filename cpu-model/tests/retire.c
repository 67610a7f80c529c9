/*
 * One random stream of instructions gives the same signals, modelled ones too,
 * whether it retires in long quick blocks or in careful blocks of one.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <glib.h>

#include "cpu-model/budget.h"
#include "cpu-model/quick.h"

#define BLOCKS 100000

/* Small, so that every level misses often. */
static const uint64_t sizes[TIMING_STORES] = {1024, 1024, 4096, 16384,
                                              8,    8,    16};

typedef struct Run {
    uint64_t pc, next_pc;
    unsigned level;
    Signal kind;
    int count;
    BlockInsn insns[BLOCK_MAX_INSNS];
    uint64_t data[BLOCK_MAX_INSNS][2];
} Run;

/* What generated code does for the @count instructions of @run from @first. */
static void enter(Retire *r, const Run *run, uint64_t pc, int first, int count)
{
    static uint64_t memory[256];
    const Block *block =
        block_build(memory, pc, run->level, true, &run->insns[first], count);

    g_assert_cmpuint(block_size(count), <=, sizeof(memory));
    for (int n = 0; n < count; n++) {
        uint64_t *address = &r->addresses[block->insns[n].first_access];

        for (AccessKind kind = ACCESS_LOAD; kind <= ACCESS_STORE; kind++) {
            if (block->insns[n].flags & 1 << kind) {
                *address++ = run->data[first + n][kind];
            }
        }
    }
    r->pc = pc;
    r->block = block;
}

static void retire_quickly(Retire *r, const Run *run)
{
    uint64_t before = timing_slots(&r->timing), worst;

    if (r->insns_left < run->count) {
        budget_begin(r);
        budget_need(r, 7, TIER_MODEL);
    }
    r->insns_left -= run->count;
    enter(r, run, run->pc, 0, run->count);
    worst = block_worst_slots(r->block, &r->timing.core);
    quick_function(r->block, run->kind)(r, r->block, run->next_pc);
    g_assert_cmpuint(timing_slots(&r->timing) - before, <=, worst);
}

static void retire_singly(Retire *r, const Run *run)
{
    uint64_t pc = run->pc;

    for (int i = 0; i < run->count; i++) {
        bool last = i == run->count - 1;

        enter(r, run, pc, i, 1);
        pc += run->insns[i].length;
        retire_insn(r, last ? run->kind : SIGNAL_NOT_BRANCH,
                    last ? run->next_pc : pc);
        retire_leave(r);
    }
}

/* A @calm run is short, and so close to others that most of it hits. */
static void make_run(Run *run, GRand *random, bool calm, uint64_t *expected)
{
    run->pc = run->next_pc;
    run->next_pc =
        0x400e00 + 37 * g_rand_int_range(random, 0, calm ? 28 : 3000);
    run->level = g_rand_int_range(random, 0, RETIRE_LEVELS);
    run->kind = g_rand_int_range(random, 0, BRANCH_KINDS);
    run->count = g_rand_int_range(random, 1, (calm ? 4 : BLOCK_MAX_INSNS) + 1);
    expected[run->kind] += run->kind != SIGNAL_NOT_BRANCH;
    for (int i = 0; i < run->count; i++) {
        BlockInsn *insn = &run->insns[i];

        insn->length = g_rand_int_range(random, 1, 16);
        insn->flags = g_rand_int(random) & (INSN_LOADS | INSN_STORES);
        insn->stall = g_rand_int_range(random, 0, 30) / 10 * (!calm || i == 3);
        run->data[i][ACCESS_LOAD] =
            g_rand_int_range(random, 0, calm ? 1100 : 100000);
        run->data[i][ACCESS_STORE] =
            g_rand_int_range(random, 0, calm ? 1100 : 5000);
        expected[SIGNAL_INSTRUCTIONS]++;
        expected[SIGNAL_LOADS] += !!(insn->flags & INSN_LOADS);
        expected[SIGNAL_STORES] += !!(insn->flags & INSN_STORES);
    }
}

static void test_blocks_do_not_matter(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree Retire *quick = g_new0(Retire, 1), *single = g_new0(Retire, 1);
    uint64_t expected[SIGNAL_COUNT] = {0};
    CoreTiming core = icelake_timing;
    Run run = {0};

    memcpy(core.size, sizes, sizeof(sizes));
    timing_init(&quick->timing, &core);
    timing_init(&single->timing, &core);
    for (int i = 0; i < BLOCKS; i++) {
        make_run(&run, random, i % 500 >= 100, expected);
        retire_quickly(quick, &run);
        retire_singly(single, &run);
    }
    for (Signal signal = 0; signal < SIGNAL_COUNT; signal++) {
        Signals one = (Signals)1 << signal;

        if (one & SIGNALS_EXACT) {
            g_assert_cmpuint(retire_total(quick, one, 7), ==, expected[signal]);
        }
        for (int level = 0; level < RETIRE_LEVELS && signal != SIGNAL_FETCH_L1;
             level++) {
            g_assert_cmpuint(retire_total(quick, one, 1 << level), ==,
                             retire_total(single, one, 1 << level));
        }
    }
    timing_destroy(&quick->timing);
    timing_destroy(&single->timing);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/retire/blocks-do-not-matter", test_blocks_do_not_matter);
    return g_test_run();
}
