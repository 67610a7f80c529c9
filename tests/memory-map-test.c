/*
 * A CPU reaches the right device while another thread changes the memory map,
 * as happens in every boot of Linux.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "tests/qemu.h"

#define READS 0x40300000
#define WRONG_READS 0x40300004

/* The configuration space of the device in slot 1. */
#define COMMAND 0x4010008004
#define BAR1 0x4010008014
#define MEMORY_ENABLE 2

/* Below the address that the CPU reads, so that it renumbers that section. */
#define WINDOW 0x10000000
#define CHANGES 10000

static void test_read_during_change(void)
{
    g_autoptr(Qemu) qemu = qemu_start(
        "aarch64", "-machine accel=tcg -device virtio-rng-pci,addr=1 "
                   "-kernel build/tests/read-device.program");

    writel(qemu, BAR1, WINDOW);
    for (int i = 0; i < CHANGES; i++) {
        writel(qemu, COMMAND, i % 2 ? 0 : MEMORY_ENABLE);
    }
    g_assert_cmpuint(readl(qemu, READS), >, 0);
    g_assert_cmpuint(readl(qemu, WRONG_READS), ==, 0);
}

int main(int argc, char **argv)
{
    drive_init(&argc, &argv);
    g_test_add_func("/memory-map/read-during-change", test_read_during_change);
    return g_test_run();
}
