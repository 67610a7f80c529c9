/*
 * The QEMU devices with no code running: their register blocks, DMA,
 * diagnostics and properties. Offsets and values are restated from the manuals.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-coresight/tests/virt.h"

#define FLASH 0x00000000

static Qemu *start(void)
{
    return qemu_start("aarch64", DEVICES "-accel qtest");
}

static uint32_t read_id(Qemu *qemu, uint64_t address)
{
    uint32_t id = 0;

    for (uint64_t i = 0; i < 4; i++) {
        id |= readl(qemu, address + 4 * i) << 8 * i;
    }
    return id;
}

static void test_management(void)
{
    static const uint32_t blocks[][4] = {
        /* base, PID, DEVTYPE, DEVID */
        {ETM, 0xbb95d, 0x13, 0},     {FUNNEL, 0xbb908, 0x12, 0x38},
        {ETF, 0xbb961, 0x32, 0x380}, {REPLICATOR, 0xbb909, 0x22, 2},
        {ETR, 0xbb961, 0x21, 0x340}, {ETB, 0xbb961, 0x21, 0x300},
    };
    g_autoptr(Qemu) qemu = start();

    for (size_t i = 0; i < G_N_ELEMENTS(blocks); i++) {
        uint64_t base = blocks[i][0];

        g_assert_cmphex(read_id(qemu, base + 0xff0), ==, 0xb105900d);
        g_assert_cmphex(read_id(qemu, base + 0xfe0), ==, blocks[i][1]);
        g_assert_cmphex(readl(qemu, base + 0xfcc), ==, blocks[i][2]);
        g_assert_cmphex(readl(qemu, base + 0xfc8), ==, blocks[i][3]);
        writel(qemu, base + 0xfa0, 0xf3);
        writel(qemu, base + 0xfa4, 0x1);
        g_assert_cmphex(readl(qemu, base + 0xfa4), ==, 0x2);
    }
    qemu_expect_complaints("");
}

/* Bit 31 of an MPIDR is RES1. The ETMs' blocks are 64 KiB apart. */
static void test_affinity(void)
{
    g_autoptr(Qemu) qemu = qemu_start("aarch64", DEVICES "-accel qtest -smp 3");

    for (uint64_t cpu = 0; cpu < 3; cpu++) {
        g_assert_cmphex(readl(qemu, ETM + 0x10000 * cpu + 0xfa8), ==,
                        0x80000000 + cpu);
        g_assert_cmphex(readl(qemu, ETM + 0x10000 * cpu + 0xfac), ==, 0);
    }
}

/* Each register is written with ones, and then the machine is reset. */
static void test_registers(void)
{
    static const uint32_t registers[][3] = {
        /* address, after reset, after the write */
        {ETM + 0x010, 0, 0x858},        {ETM + 0x034, 0, 0x1f},
        {ETM + 0x040, 0, 0x7f},         {ETM + 0x080, 0, 0x70028f},
        {ETM + 0x144, 0, 0xffff},       {ETM + 0x23c, 0, 0x3fffff},
        {ETM + 0x43c, 0, 0xffffffff},   {ETM + 0x680, 0, 0},
        {FUNNEL + 0x000, 0x300, 0xfff}, {FUNNEL + 0x004, 0, 0xffffff},
        {REPLICATOR + 0x000, 0, 0xff},  {REPLICATOR + 0x004, 0, 0xff},
        {ETF + 0x014, 0, 0x7fff0},      {ETB + 0x028, 0, 0x3},
        {ETR + 0x004, 0, 0x7fffffff},   {ETR + 0x118, 0, 0xfffffff0},
        {ETR + 0x11c, 0, 0xff},
    };
    g_autoptr(Qemu) qemu = start();

    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < G_N_ELEMENTS(registers); i++) {
            await_value(qemu, registers[i][0], registers[i][1]);
            writel(qemu, registers[i][0], UINT32_MAX);
            g_assert_cmphex(readl(qemu, registers[i][0]), ==, registers[i][2]);
        }
        qmp(qemu, "system_reset", "", "");
    }
    await_value(qemu, ETM + 0x040, 0);
    writeq(qemu, ETM + 0x408, 0x1122334455667788);
    g_assert_cmphex(readl(qemu, ETM + 0x40c), ==, 0x11223344);
    qemu_expect_complaints("");
}

static void test_cycle_counts_need_pmu(void)
{
    g_autoptr(Qemu) qemu =
        qemu_start("aarch64", "-device coresight -accel qtest");

    g_assert_cmphex(readl(qemu, ETM + 0x1e0), ==, 0x28000c21);
    writel(qemu, ETM + 0x010, 0x18);
    g_assert_cmphex(readl(qemu, ETM + 0x010), ==, 0x08);
}

/* Neither a buffer nor a table may be in a device, the ETR itself included. */
static void test_dma_stays_in_ram(void)
{
    static const struct {
        uint32_t address, axictl;
        const char *log;
    } cases[] = {
        {ETR, 0, "RWP: the buffer at 0xb040000 is not in RAM"},
        {FLASH, 0, "RWP: the buffer at 0x0 is not in RAM"},
        {0x50000000, 0, "RWP: the buffer at 0x50000000 is not in RAM"},
        {ETR, 0x80, "DBA: the scatter-gather table at 0xb040000 is not in RAM"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Qemu) qemu = start();
        g_autofree char *log =
            g_strdup_printf("coresight: tmc_etr0: %s\n", cases[i].log);

        start_trace(qemu, cases[i].address, cases[i].axictl);
        stop_trace(qemu);
        /* STS: MemErr, TMCReady, FtEmpty and, with nothing stored, Empty. */
        g_assert_cmphex(readl(qemu, ETR + 0x00c), ==, 0x3c);
        qemu_expect_complaints(log);
    }
}

static void test_errors_are_rate_limited(void)
{
    g_autoptr(Qemu) qemu = start();

    start_trace(qemu, BUFFER, 0);
    for (int i = 0; i < 1000; i++) {
        writel(qemu, ETM + 0x040, 1);
    }
    g_assert_cmphex(readl(qemu, FUNNEL + 0x008), ==, 0);
    qemu_expect_complaints(
        "coresight: etm0: TRCTRACEIDR: written while the ETM is not "
        "idle; ignored\n"
        "coresight: etm0: TRCTRACEIDR: written while the ETM is not "
        "idle; ignored (256 times so far)\n"
        "coresight: funnel0: no readable register at 0x008\n");
}

static void test_narrow_access(void)
{
    g_autoptr(Qemu) qemu = start();

    g_assert_cmphex(readb(qemu, FUNNEL + 1), ==, 0);
    qemu_expect_complaints("coresight: funnel0: the register at 0x001 takes no "
                           "8-bit access; aborted\n");
}

static void test_bad_properties(void)
{
    static const char *const cases[][3] = {
        {"1", "coresight,topology=ring", "no topology 'ring'"},
        {"17", "coresight", "1 to 16 CPUs, not 17"},
        {"1", "coresight,etf-size=5000", "etf-size must be a power of two"},
        {"1", "coresight,overflow-every=5", "overflow-every must be 0, or"},
        {"1", "coresight,truth-dir=/dev/null/x", "cannot create /dev/null/x"},
        {"1", "pmuv3,l2-size=1000", "l2-size must be"},
        {"2", "pmuv3,first-cpu=2", "first-cpu must be .* below 2"},
    };
    g_autofree char *qemu = qemu_path("aarch64");
    g_autofree char *machine = qemu_board_value("aarch64", "machine");
    g_autofree char *cpu = qemu_board_value("aarch64", "cpu");

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Ran) ran =
            DRIVE(qemu, "-M", machine, "-cpu", cpu, "-nodefaults", "-smp",
                  cases[i][0], "-device", cases[i][1]);

        ASSERT_STATUS(ran, 1);
        ASSERT_MATCH(ran->err, "\\A.*\n\\z");
        ASSERT_MATCH(ran->err, cases[i][2]);
    }
}

int main(int argc, char **argv)
{
    drive_init(&argc, &argv);
    g_test_add_func("/qtest/management", test_management);
    g_test_add_func("/qtest/affinity", test_affinity);
    g_test_add_func("/qtest/registers", test_registers);
    g_test_add_func("/qtest/cycle-counts-need-pmu", test_cycle_counts_need_pmu);
    g_test_add_func("/qtest/dma-stays-in-ram", test_dma_stays_in_ram);
    g_test_add_func("/qtest/errors-are-rate-limited",
                    test_errors_are_rate_limited);
    g_test_add_func("/qtest/narrow-access", test_narrow_access);
    g_test_add_func("/qtest/bad-properties", test_bad_properties);
    return g_test_run();
}
