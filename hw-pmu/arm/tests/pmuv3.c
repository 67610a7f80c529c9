/*
 * The PMUv3's registers where Linux does not reach them. Events are made up by
 * adding to the CPU model's counts.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <glib.h>

#include "cpu-model/tests/rig.h"
#include "hw-pmu/arm/pmuv3.h"

#define INST_RETIRED 0x08
#define CYCLES PMUV3_CYCLE_COUNTER
#define WIDTH UINT64_C(4)

typedef struct Bench {
    Units units;
    Pmuv3 pmu;
} Bench;

static uint32_t last_unmodelled;

static void note_unmodelled(G_GNUC_UNUSED Pmuv3 *pmu, uint32_t code)
{
    last_unmodelled = code;
}

static unsigned holds;

static void note_limit(G_GNUC_UNUSED Pmuv3 *pmu, Pmuv3Limit limit)
{
    holds += limit == PMUV3_LIMIT_THROTTLING;
}

static void set(Bench *b, Pmuv3Register reg, unsigned counter, uint64_t value)
{
    pmuv3_write(&b->pmu, 2, reg, counter, value);
}

static uint64_t get(Bench *b, Pmuv3Register reg, unsigned counter)
{
    return pmuv3_read(&b->pmu, 2, reg, counter);
}

static void start(Bench *b, unsigned counter, uint32_t type, uint64_t value)
{
    set(b, PMUV3_PMEVTYPER, counter, type);
    set(b, PMUV3_PMEVCNTR, counter, value);
    set(b, PMUV3_PMCNTENSET, 0, 1u << counter);
}

/* Each instruction takes a cycle. */
static void run(Bench *b, unsigned el, uint64_t instructions)
{
    b->units.retire.counts[el][SIGNAL_INSTRUCTIONS] += instructions;
    b->units.retire.counts[el][SIGNAL_RETIRING_SLOTS] += instructions * WIDTH;
}

static void set_up(Bench *b, G_GNUC_UNUSED const void *unused)
{
    static const Pmuv3Host host = {.unmodelled = note_unmodelled,
                                   .limit = note_limit};

    retire_set_core(&b->units.retire, &neoverse_n1_timing, rig_map);
    b->pmu = (Pmuv3){.core = &arm_neoverse_n1,
                     .host = &host,
                     .units = &b->units,
                     .pmcr_id = 0x410c3000,
                     .has_el2 = true};
    pmuv3_init(&b->pmu);
    set(b, PMUV3_PMCR, 0, 1);
}

#define PMU_TEST(name) \
    static void test_##name(Bench *b, G_GNUC_UNUSED const void *unused)

PMU_TEST(overflow)
{
    start(b, 2, INST_RETIRED, 0xfffffff6);
    g_assert_cmpint(b->units.retire.insns_left, ==, 9);
    run(b, 0, 9);
    g_assert_false(pmuv3_count(&b->pmu));
    run(b, 1, 3);
    g_assert_true(pmuv3_count(&b->pmu));
    g_assert_cmphex(get(b, PMUV3_PMEVCNTR, 2), ==, 2);
    g_assert_false(pmuv3_interrupt_level(&b->pmu));
    set(b, PMUV3_PMINTENSET, 0, 4);
    g_assert_true(pmuv3_interrupt_level(&b->pmu));
    set(b, PMUV3_PMOVSCLR, 0, 4);
    g_assert_false(pmuv3_interrupt_level(&b->pmu));
}

PMU_TEST(chain)
{
    start(b, 0, INST_RETIRED, 0xffffffff);
    start(b, 1, PMUV3_CHAIN, 0xffffffff);
    run(b, 0, 5);
    g_assert_cmphex(get(b, PMUV3_PMEVCNTR, 0), ==, 4);
    g_assert_cmphex(get(b, PMUV3_PMEVCNTR, 1), ==, 0);
    g_assert_cmphex(get(b, PMUV3_PMOVSSET, 0), ==, 3);
}

PMU_TEST(long_counters)
{
    b->pmu.has_long_counters = true;
    set(b, PMUV3_PMCR, 0, 0x81);
    start(b, 0, INST_RETIRED, 0xffffffff);
    start(b, 1, INST_RETIRED, UINT64_MAX);
    run(b, 0, 1);
    g_assert_cmphex(get(b, PMUV3_PMEVCNTR, 0), ==, 0x100000000);
    g_assert_cmphex(get(b, PMUV3_PMOVSSET, 0), ==, 2);
}

/* Without PMCR.LC it overflows at bit 32, and PMCR.D divides it by 64. */
PMU_TEST(cycle_counter)
{
    set(b, PMUV3_PMCR, 0, 0x9);
    start(b, CYCLES, 0, 0xfffffffe);
    run(b, 0, 127);
    g_assert_cmphex(get(b, PMUV3_PMOVSSET, 0), ==, 0);
    run(b, 0, 1);
    g_assert_cmphex(get(b, PMUV3_PMEVCNTR, CYCLES), ==, 0x100000000);
    g_assert_cmphex(get(b, PMUV3_PMOVSSET, 0), ==, 0x80000000);
    set(b, PMUV3_PMCR, 0, 0x45);
    run(b, 0, 7);
    g_assert_cmphex(get(b, PMUV3_PMEVCNTR, CYCLES), ==, 7);
}

PMU_TEST(software_increment)
{
    start(b, 0, PMUV3_SW_INCR, 0);
    start(b, 1, PMUV3_SW_INCR | 1u << 30, 0);
    start(b, 2, INST_RETIRED, 0);
    pmuv3_write(&b->pmu, 0, PMUV3_PMSWINC, 0, 7);
    g_assert_cmphex(get(b, PMUV3_PMEVCNTR, 0), ==, 1);
    g_assert_cmphex(get(b, PMUV3_PMEVCNTR, 1), ==, 0);
    g_assert_cmphex(get(b, PMUV3_PMEVCNTR, 2), ==, 0);
}

/* EL2 keeps counters 2 to 5, and stops the others from counting it. */
PMU_TEST(partition)
{
    start(b, 1, INST_RETIRED | 1u << 27, 0);
    start(b, 2, INST_RETIRED | 1u << 27, 0);
    set(b, PMUV3_MDCR_EL2, 0, 1u << 17 | 2);
    run(b, 1, 1);
    set(b, PMUV3_MDCR_EL2, 0, 1u << 17 | 1u << 7 | 2);
    run(b, 2, 10);
    g_assert_cmphex(pmuv3_read(&b->pmu, 1, PMUV3_PMCR, 0), ==, 0x410c1001);
    g_assert_cmphex(pmuv3_read(&b->pmu, 1, PMUV3_PMCNTENSET, 0), ==, 2);
    g_assert_cmpuint(get(b, PMUV3_PMEVCNTR, 1), ==, 1);
    pmuv3_write(&b->pmu, 1, PMUV3_PMCR, 0, 3);
    g_assert_cmpuint(get(b, PMUV3_PMEVCNTR, 1), ==, 0);
    g_assert_cmpuint(get(b, PMUV3_PMEVCNTR, 2), ==, 10);
}

PMU_TEST(tiers)
{
    start(b, 0, INST_RETIRED | 1u << 31, 0);
    g_assert_cmpuint(retire_tier(&b->units.retire, 0), ==,
                     TIER_COUNT | TIER_LUMPED);
    g_assert_cmpuint(retire_tier(&b->units.retire, 1), ==, 0);
    start(b, CYCLES, 1u << 30, 0);
    g_assert_cmpuint(retire_tier(&b->units.retire, 1), ==,
                     TIER_COUNT | TIER_MODEL);
    set(b, PMUV3_PMCR, 0, 0);
    g_assert_cmpuint(retire_tier(&b->units.retire, 0), ==, 0);
}

/* A handler reloads a period of 100, and takes so long to return. */
static bool interrupts_at_return(Bench *b, uint64_t way_out)
{
    set(b, PMUV3_PMOVSCLR, 0, 1);
    start(b, 0, INST_RETIRED, (uint32_t)-100);
    run(b, 1, way_out);
    pmuv3_count(&b->pmu);
    units_depart(&b->units, &(Flow){.kind = FLOW_EXCEPTION_RETURN});
    return pmuv3_interrupt_level(&b->pmu);
}

PMU_TEST(hold)
{
    set(b, PMUV3_PMINTENSET, 0, 1);
    for (int i = 0; i < 4; i++) {
        g_assert_true(interrupts_at_return(b, 100));
    }
    g_assert_false(interrupts_at_return(b, 100));
    run(b, 0, 1999);
    g_assert_false(pmuv3_count(&b->pmu));
    run(b, 0, 1);
    g_assert_true(pmuv3_count(&b->pmu));
    g_assert_true(pmuv3_interrupt_level(&b->pmu));

    /* One return that gets somewhere makes interrupts exact again. */
    g_assert_false(interrupts_at_return(b, 99));
    g_assert_true(interrupts_at_return(b, 100));
    g_assert_cmpuint(holds, ==, 1);
}

PMU_TEST(unmodelled)
{
    start(b, 0, 0xc0, 0);
    g_assert_cmphex(last_unmodelled, ==, 0xc0);
    g_assert_cmpuint(retire_tier(&b->units.retire, 0), ==, 0);
}

/* A core's row may have events from 0x4000 on. SW_INCR and CHAIN always exist.
 */
static void test_pmceid(void)
{
    static const PmuEvent events[] = {
        {0x08, "a", SIGNALS(LOADS), ""},   {0x21, "b", SIGNALS(LOADS), ""},
        {0x4002, "c", SIGNALS(LOADS), ""}, {0x4023, "d", SIGNALS(LOADS), ""},
        {0x09, "always zero", 0, ""},      {0}};
    static const uint32_t expected[] = {0x40000101, 0x2, 0x4, 0x8};

    for (unsigned n = 0; n < G_N_ELEMENTS(expected); n++) {
        g_assert_cmphex(pmuv3_pmceid(&(Core){.events = events}, n), ==,
                        expected[n]);
    }
}

static void tear_down(Bench *b, G_GNUC_UNUSED const void *unused)
{
    timing_destroy(&b->units.retire.timing);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *path;
        void (*run)(Bench *b, const void *unused);
    } tests[] = {
        {"/pmuv3/overflow", test_overflow},
        {"/pmuv3/chain", test_chain},
        {"/pmuv3/long-counters", test_long_counters},
        {"/pmuv3/cycle-counter", test_cycle_counter},
        {"/pmuv3/software-increment", test_software_increment},
        {"/pmuv3/partition", test_partition},
        {"/pmuv3/tiers", test_tiers},
        {"/pmuv3/hold", test_hold},
        {"/pmuv3/unmodelled", test_unmodelled},
    };

    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(tests); i++) {
        g_test_add(tests[i].path, Bench, NULL, set_up, tests[i].run, tear_down);
    }
    g_test_add_func("/pmuv3/pmceid", test_pmceid);
    return g_test_run();
}
