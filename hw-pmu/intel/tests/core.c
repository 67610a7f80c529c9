/*
 * A core is only a row: a made-up one, smaller than Ice Lake, needs no other
 * code. Register numbers and values are restated from the manual.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <glib.h>
#include <string.h>

#include "cpu-model/tests/rig.h"
#include "hw-pmu/intel/cpuid.h"
#include "hw-pmu/intel/msr.h"

static const MsrBlock small_msrs[] = {
    PERFMON_MSRS(6, 3, 0),
    PEBS_MSRS(6, 3),
    LBR_MSRS(16),
    {0},
};

/* The DS area, and from word 32 on its PEBS buffer. */
static uint64_t ram[64];

static bool copy(G_GNUC_UNUSED IntelPmu *pmu, uint64_t address, void *data,
                 size_t size, bool write)
{
    memcpy(write ? (char *)ram + address : data,
           write ? data : (char *)ram + address, size);
    return true;
}

static void snapshot(G_GNUC_UNUSED IntelPmu *pmu, IntelSnapshot *state)
{
    *state = (IntelSnapshot){0};
}

static IntelClock read_clock(G_GNUC_UNUSED IntelPmu *pmu)
{
    return (IntelClock){.hz = 1000000000};
}

static bool no_shadow(G_GNUC_UNUSED IntelPmu *pmu)
{
    return false;
}

static void misuse(G_GNUC_UNUSED IntelPmu *pmu, IntelMisuse rule,
                   G_GNUC_UNUSED uint32_t msr, G_GNUC_UNUSED uint64_t value)
{
    g_assert_cmpint(rule, ==, MISUSE_RESERVED_BITS);
}

typedef struct Bench {
    IntelCore core;
    Units units;
    IntelPmu pmu;
} Bench;

static void set_up(Bench *b, G_GNUC_UNUSED const void *unused)
{
    static const IntelHost host = {.copy = copy,
                                   .snapshot = snapshot,
                                   .read_clock = read_clock,
                                   .begin_service = no_shadow,
                                   .misuse = misuse};

    b->core = intel_icelake;
    b->core.general_counters = 6;
    b->core.fixed_counters = 3;
    b->core.lbr_entries = 16;
    b->core.capabilities &= ~CAPABILITIES_PERF_METRICS;
    b->core.msrs = small_msrs;
    retire_set_core(&b->units.retire, b->core.core.timing, rig_map);
    b->pmu = (IntelPmu){&b->core, &host, &b->units, .address_bits = 48};
    intel_pmu_init(&b->pmu);
}

static void tear_down(Bench *b, G_GNUC_UNUSED const void *unused)
{
    timing_destroy(&b->units.retire.timing);
}

static void set(Bench *b, uint32_t msr, uint64_t value)
{
    g_assert_cmpint(intel_check_write(&b->pmu, msr, value), ==, MSR_DONE);
    intel_write_msr(&b->pmu, msr, value);
}

static uint64_t get(Bench *b, uint32_t msr)
{
    uint64_t value = 0;

    g_assert_cmpint(intel_read_msr(&b->pmu, msr, &value), ==, MSR_DONE);
    return value;
}

static void test_registers(Bench *b, G_GNUC_UNUSED const void *unused)
{
    CpuidLeaf leaf;
    uint64_t value;

    intel_cpuid(&b->pmu, &(CpuidSettings){0}, 0xa, 0, &leaf);
    g_assert_cmphex(leaf.eax, ==, 0x08300605);
    g_assert_cmphex(leaf.ecx, ==, 0x7);
    g_assert_cmphex(get(b, 0x38f), ==, 0x3f);
    set(b, 0x38f, 0x70000003f);
    set(b, 0x38d, 0x11100000fff);
    g_assert_cmpint(intel_check_write(&b->pmu, 0x38f, 0x40), ==, MSR_FAULTS);
    g_assert_cmpint(intel_check_write(&b->pmu, 0x38d, 0x1000), ==, MSR_FAULTS);
    g_assert_cmpint(intel_rdpmc(&b->pmu, 6, &value), ==, MSR_FAULTS);
    g_assert_cmpint(intel_rdpmc(&b->pmu, 0x40000003, &value), ==, MSR_FAULTS);
    g_assert_cmpint(intel_rdpmc(&b->pmu, 0x20000000, &value), ==, MSR_FAULTS);
}

static void test_lbr_depth(Bench *b, G_GNUC_UNUSED const void *unused)
{
    set(b, 0x1d9, 1);
    for (uint64_t from = 1; from <= 17; from++) {
        units_flow(&b->units, &(Flow){.kind = FLOW_JUMP, .from = from});
    }
    g_assert_cmpuint(get(b, 0x1c9), ==, 1);
    g_assert_cmpuint(get(b, 0x681), ==, 17);
}

/* Fixed counter 0 has its reset value at 0x80, however few counters precede. */
static void test_pebs_reset(Bench *b, G_GNUC_UNUSED const void *unused)
{
    ram[4] = ram[5] = 32 * 8;
    ram[6] = sizeof(ram);
    ram[7] = UINT64_MAX;
    ram[0x80 / 8] = 1234;
    set(b, 0x309, 0xffffffffffff);
    set(b, 0x38d, 1);
    set(b, 0x3f1, UINT64_C(1) << 32);
    set(b, 0x38f, UINT64_C(1) << 32);
    b->units.retire.counts[LEVEL_KERNEL][SIGNAL_INSTRUCTIONS]++;
    g_assert_true(units_update(&b->units));
    units_serve(&b->units);
    g_assert_cmpuint(get(b, 0x309), ==, 1234);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add("/core/registers", Bench, NULL, set_up, test_registers,
               tear_down);
    g_test_add("/core/lbr-depth", Bench, NULL, set_up, test_lbr_depth,
               tear_down);
    g_test_add("/core/pebs-reset", Bench, NULL, set_up, test_pebs_reset,
               tear_down);
    return g_test_run();
}
