/*
 * Caches, TLBs and the window, against arithmetic on Ice Lake's row.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "cpu-model/tests/rig.h"

#define KIB 1024
#define MIB (KIB * KIB)
#define CODE 0x1000
#define DATA 0x10000000
#define POINTER OPERAND_GENERAL

static const Recipe load = {.length = 4, .flags = INSN_LOADS, .size = {8}};
static const Recipe store = {.length = 4, .flags = INSN_STORES, .size = {0, 8}};
static const Recipe chase = {.length = 4,
                             .flags = INSN_LOADS,
                             .results = {POINTER},
                             .address = {{POINTER}},
                             .size = {8}};
static const Recipe prefetch = {
    .length = 4, .flags = INSN_PREFETCHES, .size = {1}};
static const Recipe nop = {.length = 1, .operation = OP_NOP};

/* One instruction, as a whole loop. */
static void step(Retire *r, const Recipe *recipe, uint64_t address)
{
    r->addresses[0] = address;
    rig_run(r, rig_block(CODE, 0, &r->timing.core, recipe, 1), CODE,
            recipe == &nop ? SIGNAL_NOT_BRANCH : SIGNAL_COND_NOT_TAKEN, CODE);
}

/* Each line of @size bytes once, and no two neighbours in a row. */
static void sweep(Retire *r, const Recipe *recipe, uint64_t start,
                  uint64_t size)
{
    for (uint64_t i = 0; i < size; i += LINE_BYTES) {
        step(r, recipe, start + i * 67 % size);
    }
}

#define GAIN(r, signals, work)                          \
    ({                                                  \
        uint64_t before_ = retire_total(r, signals, 1); \
                                                        \
        work;                                           \
        retire_total(r, signals, 1) - before_;          \
    })

#define CYCLES(r, work) GAIN(r, SIGNALS(CYCLES), work)

static Retire *warm_cpu(void)
{
    Retire *r = rig_cpu(&icelake_timing);

    step(r, &chase, RIG_HUGE);
    return r;
}

static uint64_t cycles_of_sweep(const Recipe *recipe)
{
    g_autoptr(Retire) r = warm_cpu();

    return CYCLES(r, sweep(r, recipe, RIG_HUGE + MIB, MIB));
}

/* There are 12 fill buffers. */
static void test_misses_overlap(void)
{
    uint64_t lines = MIB / LINE_BYTES;

    g_assert_cmpuint(cycles_of_sweep(&chase), ==, 200 * lines);
    g_assert_cmpfloat_with_epsilon(cycles_of_sweep(&load), 200.0 * lines / 12,
                                   200);
}

static uint64_t cycles_of_two_misses(int between)
{
    g_autoptr(Retire) r = warm_cpu();

    return CYCLES(r, {
        step(r, &chase, RIG_HUGE + 4 * KIB);
        for (int i = 0; i < between; i++) {
            step(r, &nop, 0);
        }
        step(r, &load, RIG_HUGE + 8 * KIB);
    });
}

static void test_window(void)
{
    g_assert_cmpuint(cycles_of_two_misses(350), <=, 200 + 352 / 5 + 1);
    g_assert_cmpuint(cycles_of_two_misses(351), >=, 400);
}

static void test_software_prefetch(void)
{
    g_autoptr(Retire) r = warm_cpu();

    step(r, &chase, RIG_HUGE + 4 * KIB);
    step(r, &prefetch, RIG_HUGE + 8 * KIB);
    g_assert_cmpuint(CYCLES(r, step(r, &chase, RIG_HUGE + 8 * KIB)), <=, 5);
    g_assert_cmpuint(CYCLES(r, step(r, &prefetch, RIG_UNMAPPED)), <=, 1);
}

static void test_physical_tags(void)
{
    g_autoptr(Retire) r = warm_cpu();

    sweep(r, &load, DATA, 16 * KIB);
    g_assert_cmpuint(GAIN(r, SIGNALS_L1_MISSES(LOAD),
                          sweep(r, &load, DATA + RIG_ALIAS, 16 * KIB)),
                     ==, 0);
}

static void test_huge_pages(void)
{
    g_autoptr(Retire) r = warm_cpu();

    g_assert_cmpuint(GAIN(r, SIGNALS(LOAD_WALK_4K), sweep(r, &load, DATA, MIB)),
                     ==, 256);
    g_assert_cmpuint(GAIN(r, SIGNALS_TLB_MISSES(LOAD),
                          sweep(r, &load, RIG_HUGE + DATA, 16 * MIB)),
                     ==, 8);
}

/* The scan is as large as the cache, so recency alone would keep nothing. */
static void test_last_level_resists_scans(void)
{
    g_autoptr(Retire) r = warm_cpu();

    sweep(r, &load, DATA, 2 * MIB);
    sweep(r, &load, DATA, 2 * MIB);
    sweep(r, &load, 2 * DATA, 8 * MIB);
    g_assert_cmpuint(
        GAIN(r, SIGNALS(LOAD_MEMORY), sweep(r, &load, DATA, 2 * MIB)), ==, 0);
}

/* Where the access finds its line, once the CPU has read its mail. */
static AccessSource source_of(Retire *r, const Recipe *recipe)
{
    step(r, &load, RIG_HUGE);
    timing_want(&r->timing, SIGNALS(RETIRED_L1));
    step(r, recipe, DATA);
    return r->timing.observer.access[recipe == &store].cost.source;
}

static void test_lines_move(void)
{
    g_autoptr(Retire) a = warm_cpu(), b = warm_cpu();

    g_assert_cmpint(source_of(a, &load), ==, SOURCE_MEMORY);
    g_assert_cmpint(source_of(b, &load), ==, SOURCE_SNOOP_HIT);
    g_assert_cmpint(source_of(a, &load), ==, SOURCE_L1);
    g_assert_cmpint(source_of(a, &store), ==, SOURCE_SNOOP_HIT);
    g_assert_cmpint(source_of(a, &store), ==, SOURCE_L1);
    g_assert_cmpint(source_of(b, &load), ==, SOURCE_SNOOP_HITM);
    g_assert_cmpint(source_of(a, &load), ==, SOURCE_L1);
    g_assert_cmpint(source_of(b, &store), ==, SOURCE_SNOOP_HIT);
    g_assert_cmpint(source_of(a, &store), ==, SOURCE_SNOOP_HITM);

    sweep(a, &load, 2 * DATA, MIB);
    g_assert_cmpint(source_of(b, &load), ==, SOURCE_SNOOP_MISS);
    memory_flush(&a->timing, DATA);
    g_assert_cmpint(source_of(b, &load), ==, SOURCE_MEMORY);
}

/* The load issues long before the chase ends, but the line was here then. */
static void test_lost_line_is_waited_for(void)
{
    g_autoptr(Retire) a = warm_cpu(), b = warm_cpu();

    step(a, &load, DATA);
    step(a, &chase, RIG_HUGE + 4 * KIB);
    step(b, &store, DATA);
    step(a, &load, RIG_HUGE);
    g_assert_cmpuint(CYCLES(a, step(a, &load, DATA)), ==, 75);
}

static void *store_often(void *r)
{
    for (int i = 0; i < 100000; i++) {
        step(r, i % 3 ? &store : &load, DATA);
    }
    return NULL;
}

/* However the threads met, both cannot end up with the line to themselves. */
static void test_no_letter_is_lost(void)
{
    for (int round = 0; round < 10; round++) {
        g_autoptr(Retire) a = warm_cpu(), b = warm_cpu();
        GThread *other = g_thread_new("other", store_often, b);

        store_often(a);
        g_thread_join(other);
        source_of(a, &store);
        g_assert_cmpint(source_of(b, &load), ==, SOURCE_SNOOP_HITM);
    }
}

static void test_store_to_code(void)
{
    g_autoptr(Retire) r = warm_cpu();

    g_assert_cmpuint(GAIN(r, SIGNALS(CODE_CLEARS), sweep(r, &store, DATA, MIB)),
                     ==, 0);
    g_assert_cmpuint(GAIN(r, SIGNALS(CODE_CLEARS),
                          {
                              for (int i = 0; i < 10; i++) {
                                  step(r, &store, CODE + 32);
                              }
                          }),
                     ==, 10);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/memory/misses-overlap", test_misses_overlap);
    g_test_add_func("/memory/window", test_window);
    g_test_add_func("/memory/software-prefetch", test_software_prefetch);
    g_test_add_func("/memory/physical-tags", test_physical_tags);
    g_test_add_func("/memory/huge-pages", test_huge_pages);
    g_test_add_func("/memory/scans", test_last_level_resists_scans);
    g_test_add_func("/memory/lines-move", test_lines_move);
    g_test_add_func("/memory/lost-line", test_lost_line_is_waited_for);
    g_test_add_func("/memory/no-letter-is-lost", test_no_letter_is_lost);
    g_test_add_func("/memory/store-to-code", test_store_to_code);
    return g_test_run();
}
