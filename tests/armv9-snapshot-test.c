/*
 * The state that armv9-state.S gives the units outlasts a snapshot, and one
 * that an earlier release saved.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "tests/qemu.h"

#define MACHINE                                                        \
    "-accel tcg -cpu neoverse-n2 -device ete -device neoverse-n2-pmu " \
    "-kernel build/tests/armv9-state.program "

#define ENTRY 0x40200000
#define PERIOD 1025

/* The program's words. It clears STOP when the rest are there. */
enum {
    STOP = 0x40300000,
    ROUNDS = STOP + 8,
    SAMPLES = ROUNDS + 8,
    UNTIL_SAMPLE = SAMPLES + 8,
    CALLER = UNTIL_SAMPLE + 8,
    CALLEE = CALLER + 8,
    TRACE_ID = CALLEE + 8,
    RESOURCE_STATUS = TRACE_ID + 8,
    TRACE_POINTER = RESOURCE_STATUS + 8,
};

static void check_state(Qemu *qemu)
{
    uint64_t sampled;

    await_progress(qemu, ROUNDS);
    writeq(qemu, STOP, 1);
    await_value(qemu, STOP, 0);

    /* Four instructions a round, and the one that stops SPE. */
    sampled = 4 * readq(qemu, ROUNDS) + 1;
    g_assert_cmpuint(readq(qemu, SAMPLES), ==, sampled / PERIOD);
    g_assert_cmpuint(readq(qemu, UNTIL_SAMPLE), ==,
                     (PERIOD - sampled % PERIOD) % PERIOD);
    g_assert_cmphex(readq(qemu, CALLER), ==, ENTRY + 0x10);
    g_assert_cmphex(readq(qemu, CALLEE), ==, ENTRY + 0x18);
    g_assert_cmphex(readq(qemu, TRACE_ID), ==, 0x21);
    g_assert_cmphex(readq(qemu, RESOURCE_STATUS), ==, 0x1000);
    g_assert_cmphex(readq(qemu, TRACE_POINTER), ==, 0x48000000);
    qemu_expect_complaints("");
}

static void test_migration(void)
{
    g_autoptr(Qemu) qemu = qemu_start("aarch64", MACHINE);

    await_progress(qemu, ROUNDS);
    qemu_migrate(qemu);
    check_state(qemu);
}

static void test_released_snapshot(void)
{
    g_autoptr(Qemu) qemu = qemu_start_stored("aarch64", MACHINE, "armv9-1");

    check_state(qemu);
}

int main(int argc, char **argv)
{
    drive_init(&argc, &argv);
    g_test_add_func("/migration", test_migration);
    g_test_add_func("/released-snapshot", test_released_snapshot);
    return g_test_run();
}
