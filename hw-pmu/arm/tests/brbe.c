/*
 * BRBE where Linux does not take it. Register values are restated from the
 * manual.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/arm/tests/armv9-rig.h"

#define USER 0x1
#define KERNEL 0x2
#define CYCLES 0x8
#define VIRTUAL_TIME 0x20
#define FREEZES 0x100
#define EXCEPTIONS 0xc00000

#define PAUSED 0x80
#define EXCLUDES 0x10000
#define RETURNS 0x80000
#define ALL_TYPES 0x7e0000

#define UNKNOWN_CYCLES (UINT64_C(1) << 46)

static void start(Armv9Rig *rig, uint64_t brbcr, uint64_t brbfcr)
{
    brbe_write(&rig->brbe, BRBE_BRBCR_EL1, brbcr & ~(USER | KERNEL));
    brbe_write(&rig->brbe, BRBE_BRBCR_EL2, brbcr);
    brbe_write(&rig->brbe, BRBE_BRBFCR, brbfcr);
}

static void expect(const Armv9Rig *rig, unsigned n, uint64_t info,
                   uint64_t from, uint64_t to)
{
    g_assert_cmphex(brbe_read_record(&rig->brbe, n, BRBE_INFO), ==, info);
    g_assert_cmphex(brbe_read_record(&rig->brbe, n, BRBE_SOURCE), ==, from);
    g_assert_cmphex(brbe_read_record(&rig->brbe, n, BRBE_TARGET), ==, to);
}

static void test_excluding(Armv9Rig *rig, G_GNUC_UNUSED const void *unused)
{
    start(rig, USER, EXCLUDES | RETURNS);
    armv9_rig_flow(rig, FLOW_CALL, 0, 4, 8);
    armv9_rig_flow(rig, FLOW_RETURN, 0, 12, 16);
    armv9_rig_flow(rig, FLOW_COND_NOT_TAKEN, 0, 20, 24);
    expect(rig, 0, UNKNOWN_CYCLES | 0x203, 4, 8);
    expect(rig, 1, 0, 0, 0);
}

static void test_half_records(Armv9Rig *rig, G_GNUC_UNUSED const void *unused)
{
    for (uint64_t level = USER; level <= KERNEL; level++) {
        start(rig, level | EXCEPTIONS, 0);
        armv9_rig_flow(rig, FLOW_EXCEPTION, 2, 4, 8);
        armv9_rig_flow(rig, FLOW_EXCEPTION_RETURN, 0, 12, 16);
    }
    expect(rig, 3, UNKNOWN_CYCLES | 0x2e02, 4, 0);
    expect(rig, 2, UNKNOWN_CYCLES | 0x0701, 0, 16);
    expect(rig, 1, UNKNOWN_CYCLES | 0x2e81, 0, 8);
    expect(rig, 0, UNKNOWN_CYCLES | 0x0702, 12, 0);
}

static void test_cycles(Armv9Rig *rig, G_GNUC_UNUSED const void *unused)
{
    static const uint64_t fields[][2] = {
        {255, 0x00ff},     {256, 0x0100},      {1001, 0x02f4},
        {0xfffff, 0x0cff}, {0x100000, 0x3fff},
    };

    start(rig, USER | CYCLES, ALL_TYPES);
    armv9_rig_flow(rig, FLOW_JUMP, 0, 4, 8);
    expect(rig, 0, UNKNOWN_CYCLES | 3, 4, 8);
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        rig->units.retire.timing.pipeline.clock += ticks(fields[i][0]);
        armv9_rig_flow(rig, FLOW_JUMP, 0, 4, 8);
        expect(rig, 0, fields[i][1] << 32 | 3, 4, 8);
    }
    armv9_rig_flow(rig, FLOW_EXCEPTION, 2, 0, 0);
    armv9_rig_flow(rig, FLOW_EXCEPTION_RETURN, 0, 0, 0);
    armv9_rig_flow(rig, FLOW_JUMP, 0, 4, 8);
    expect(rig, 0, UNKNOWN_CYCLES | 3, 4, 8);
}

/* Only an event counter freezes it, and only at a level that is recorded. */
static void test_freezing(Armv9Rig *rig, G_GNUC_UNUSED const void *unused)
{
    start(rig, USER | FREEZES | VIRTUAL_TIME, ALL_TYPES);
    pmuv3_write(&rig->pmu, 2, PMUV3_PMOVSSET, 0, 1u << PMUV3_CYCLE_COUNTER);
    armv9_rig_flow(rig, FLOW_EXCEPTION, 2, 0, 0);
    pmuv3_write(&rig->pmu, 2, PMUV3_PMOVSSET, 0, 1);
    g_assert_cmphex(brbe_read(&rig->brbe, BRBE_BRBFCR), ==, ALL_TYPES);
    armv9_rig_flow(rig, FLOW_EXCEPTION_RETURN, 0, 0, 0);
    armv9_rig_flow(rig, FLOW_JUMP, 0, 4, 8);
    g_assert_cmphex(brbe_read(&rig->brbe, BRBE_BRBFCR), ==, ALL_TYPES | PAUSED);
    g_assert_cmpuint(brbe_read(&rig->brbe, BRBE_BRBTS), ==, RIG_TIME);
    expect(rig, 0, 0, 0, 0);
}

static void test_injection(Armv9Rig *rig, G_GNUC_UNUSED const void *unused)
{
    brbe_inject(&rig->brbe);
    buffer_rig_expect(&rig->buffer, "BRB INJ: the record is not valid");
    brbe_write(&rig->brbe, BRBE_INJECTED + BRBE_INFO, 0x502);
    brbe_write(&rig->brbe, BRBE_INJECTED + BRBE_SOURCE, 4);
    brbe_write(&rig->brbe, BRBE_INJECTED + BRBE_TARGET, 8);
    brbe_inject(&rig->brbe);
    start(rig, USER, 0);
    brbe_inject(&rig->brbe);
    buffer_rig_expect(&rig->buffer, "BRB INJ: this level is being recorded");
    expect(rig, 0, 0x502, 4, 0);
    expect(rig, 1, 0, 0, 0);
    brbe_write(&rig->brbe, BRBE_BRBFCR, 2 << 28);
    buffer_rig_expect(&rig->buffer, "BRBFCR_EL1: the bank is reserved");
    expect(rig, 0, 0, 0, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ARMV9_TEST("/brbe/excluding", test_excluding);
    ARMV9_TEST("/brbe/half-records", test_half_records);
    ARMV9_TEST("/brbe/cycles", test_cycles);
    ARMV9_TEST("/brbe/freezing", test_freezing);
    ARMV9_TEST("/brbe/injection", test_injection);
    return g_test_run();
}
