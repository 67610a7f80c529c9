/*
 * The QEMU devices: their register blocks, DMA, diagnostics and properties,
 * and reset and migration in the middle of a trace. Offsets and values are
 * restated from the manuals.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <string.h>

#include "hw-coresight/tests/qemu.h"
#include "hw-coresight/truth/decoder.h"

/* The shared topology with one CPU. */
#define ETM 0x0b000000
#define FUNNEL 0x0b010000
#define ETF 0x0b020000
#define REPLICATOR 0x0b030000
#define ETR 0x0b040000
#define ETB 0x0b050000

#define FLASH 0x00000000
#define RESULTS 0x40300000
#define BUFFER 0x48000000
#define BUFFER_SIZE 0x8000000

/* The program loops while the ETB's trigger counter is not 0. */
#define MAILBOX (ETB + 0x01c)

#define DEVICES "-device coresight -device pmuv3 "
#define WITHOUT_CODE DEVICES "-accel qtest"
#define WITH_CODE DEVICES "-accel tcg -bios code"

static const uint32_t program[] = {
    0xd2a160a1, /*    mov x1, #ETB */
    0xd2a80602, /*    mov x2, #RESULTS */
    0xd2800003, /*    mov x3, #0 */
    0xb9401c24, /* 1: ldr w4, [x1, #0x1c] */
    0x34ffffe4, /*    cbz w4, 1b */
    0xd2800100, /*    mov x0, #8 (INST_RETIRED) */
    0xd51bec00, /*    msr pmevtyper0_el0, x0 */
    0xd2800060, /*    mov x0, #3 */
    0xd51b9c20, /*    msr pmcntenset_el0, x0 */
    0xd5181220, /*    msr trfcr_el1, x0 */
    0xd51b9c00, /*    msr pmcr_el0, x0 */
    0x91000463, /* 2: add x3, x3, #1 */
    0x36000043, /*    tbz x3, #0, 3f */
    0xf9000043, /*    str x3, [x2] */
    0xb9401c24, /* 3: ldr w4, [x1, #0x1c] */
    0x35ffff84, /*    cbnz w4, 2b */
    0xd53be805, /*    mrs x5, pmevcntr0_el0 */
    0xa9009443, /*    stp x3, x5, [x2, #8] */
    0xd5033fdf, /*    isb */
    0xd518123f, /*    msr trfcr_el1, xzr */
    0xb9001840, /*    str w0, [x2, #24] */
    0xd503207f, /* 4: wfi */
    0x17ffffff, /*    b 4b */
};

/* In the loop at 2, odd rounds have five instructions and even ones four. */
#define LOOP_INSNS(rounds) (4 * (rounds) + ((rounds) + 1) / 2)

static uint32_t read_id(Qemu *qemu, uint64_t address)
{
    uint32_t id = 0;

    for (uint64_t i = 0; i < 4; i++) {
        id |= readl(qemu, address + 4 * i) << 8 * i;
    }
    return id;
}

static void expect_log(const char *expected)
{
    g_autofree char *log = read_file("qemu.log");

    g_assert_cmpstr(log, ==, expected);
}

static void test_management(void)
{
    static const uint32_t blocks[][4] = {
        /* base, PID, DEVTYPE, DEVID */
        {ETM, 0xbb95d, 0x13, 0},     {FUNNEL, 0xbb908, 0x12, 0x38},
        {ETF, 0xbb961, 0x32, 0x380}, {REPLICATOR, 0xbb909, 0x22, 2},
        {ETR, 0xbb961, 0x21, 0x340}, {ETB, 0xbb961, 0x21, 0x300},
    };
    g_autoptr(Qemu) qemu = qemu_start(WITHOUT_CODE);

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
    expect_log("");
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
    g_autoptr(Qemu) qemu = qemu_start(WITHOUT_CODE);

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
    expect_log("");
}

static void test_cycle_counts_need_pmu(void)
{
    g_autoptr(Qemu) qemu = qemu_start("-device coresight -accel qtest");

    g_assert_cmphex(readl(qemu, ETM + 0x1e0), ==, 0x28000c21);
    writel(qemu, ETM + 0x010, 0x18);
    g_assert_cmphex(readl(qemu, ETM + 0x010), ==, 0x08);
}

static void start_trace(Qemu *qemu, uint32_t buffer, uint32_t axictl)
{
    const uint32_t writes[][2] = {
        {ETR + 0x004, BUFFER_SIZE / 4},
        {ETR + 0x110, axictl},
        {ETR + 0x118, buffer},
        {ETR + 0x304, 0x133},
        {ETR + 0x020, 1},
        {ETF + 0x028, 2},
        {ETF + 0x304, 3},
        {ETF + 0x020, 1},
        {FUNNEL, 1},
        {ETM + 0x300, 0},
        {ETM + 0x034, 12},
        {ETM + 0x040, 0x10},
        {ETM + 0x080, 0x201},
        {ETM + 0x004, 1},
    };

    g_assert_cmphex(readl(qemu, ETM + 0x00c), ==, 3);
    for (size_t i = 0; i < G_N_ELEMENTS(writes); i++) {
        writel(qemu, writes[i][0], writes[i][1]);
    }
    await_value(qemu, ETM + 0x00c, 0);
}

static void stop_trace(Qemu *qemu)
{
    writel(qemu, ETM + 0x004, 0);
    await_value(qemu, ETM + 0x00c, 3);
    writel(qemu, ETR + 0x304, 0x1173);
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
        g_autoptr(Qemu) qemu = qemu_start(WITHOUT_CODE);
        g_autofree char *log =
            g_strdup_printf("coresight: tmc_etr0: %s\n", cases[i].log);

        start_trace(qemu, cases[i].address, cases[i].axictl);
        stop_trace(qemu);
        g_assert_cmphex(readl(qemu, ETR + 0x00c), ==, 0x2c);
        expect_log(log);
    }
}

static void test_errors_are_rate_limited(void)
{
    g_autoptr(Qemu) qemu = qemu_start(WITHOUT_CODE);

    start_trace(qemu, BUFFER, 0);
    for (int i = 0; i < 1000; i++) {
        writel(qemu, ETM + 0x040, 1);
    }
    g_assert_cmphex(readl(qemu, FUNNEL + 0x008), ==, 0);
    expect_log("coresight: etm0: TRCTRACEIDR: written while the ETM is not "
               "idle; ignored\n"
               "coresight: etm0: TRCTRACEIDR: written while the ETM is not "
               "idle; ignored (256 times so far)\n"
               "coresight: funnel0: no readable register at 0x008\n");
}

static void test_bad_properties(void)
{
    static const char *const cases[][3] = {
        {"1", "coresight,topology=ring", "no topology 'ring'"},
        {"17", "coresight", "1 to 16 CPUs, not 17"},
        {"1", "coresight,etf-size=5000", "etf-size must be a power of two"},
        {"1", "coresight,overflow-every=5", "overflow-every must be 0, or"},
        {"1", "coresight,truth-dir=code/x", "cannot create code/x"},
        {"1", "pmuv3,l2-size=1000", "l2-size must be"},
    };
    g_autofree char *qemu = built("qemu-system-aarch64");

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Ran) ran =
            DRIVE(qemu, "-M", "virt,gic-version=3", "-cpu", "neoverse-n1",
                  "-nodefaults", "-smp", cases[i][0], "-device", cases[i][1]);

        ASSERT_STATUS(ran, 1);
        ASSERT_MATCH(ran->err, "\\A.*\n\\z");
        ASSERT_MATCH(ran->err, cases[i][2]);
    }
}

static bool read_opcode(G_GNUC_UNUSED void *opaque, uint64_t address,
                        uint32_t *opcode)
{
    g_assert_cmphex(address, <, sizeof(program));
    *opcode = program[address / 4];
    return true;
}

static bool count_range(void *count, const ocsd_generic_trace_elem *element,
                        G_GNUC_UNUSED size_t offset)
{
    if (element->elem_type == OCSD_GEN_TRC_ELEM_INSTR_RANGE) {
        *(uint64_t *)count += element->num_instr_range;
    }
    return true;
}

/* Let the loop go round some more. */
static void await_progress(Qemu *qemu)
{
    uint64_t goal = readq(qemu, RESULTS) + 20000;

    while (readq(qemu, RESULTS) < goal) {
        g_thread_yield();
    }
}

static void start_program(Qemu *qemu)
{
    writeq(qemu, RESULTS, 0);
    writel(qemu, RESULTS + 24, 0);
    start_trace(qemu, BUFFER, 0);
    writel(qemu, MAILBOX, 1);
    await_progress(qemu);
}

/* The count and the trace must both cover every round that the loop made. */
static void finish_program(Qemu *qemu)
{
    uint64_t rounds, traced = 0;
    g_autofree char *save = NULL;
    g_autofree char *frames = NULL;
    uint32_t size;
    Decoder decoder = {
        {0, 0x10, 0x28000ca1, 0x4100f440, 0x10000088},
        &traced,
        read_opcode,
        count_range,
        NULL,
    };

    await_progress(qemu);
    writel(qemu, MAILBOX, 0);
    await_value(qemu, RESULTS + 24, 3);
    stop_trace(qemu);
    rounds = readq(qemu, RESULTS + 8);
    g_assert_cmpuint(readq(qemu, RESULTS + 16), ==, LOOP_INSNS(rounds));

    size = readl(qemu, ETR + 0x018) - BUFFER;
    save = g_strdup_printf("'val': %u, 'size': %u, 'filename': 'trace'", BUFFER,
                           size);
    qmp(qemu, "pmemsave", save, "");
    frames = read_file("trace");
    g_assert_true(decoder_run(&decoder, frames, size));
    g_assert_cmpuint(traced, ==, 1 + LOOP_INSNS(rounds) + 3);
    expect_log("");
}

static void test_migration(void)
{
    Qemu *qemu = qemu_start(WITH_CODE);

    start_program(qemu);
    for (int i = 0; i < 3; i++) {
        qmp(qemu, "stop", "", "");
        qmp(qemu, "migrate", "'uri': 'file:state'", "");
        qmp(qemu, "query-migrate", "", "\"status\": \"completed\"");
        qemu_quit(qemu);
        qemu = qemu_start(WITH_CODE " -incoming file:state");
        qmp(qemu, "query-status", "", "\"status\": \"paused\"");
        qmp(qemu, "cont", "", "");
        await_progress(qemu);
    }
    finish_program(qemu);
    qemu_quit(qemu);
}

static void test_reset(void)
{
    g_autoptr(Qemu) qemu = qemu_start(WITH_CODE);

    start_program(qemu);
    qmp(qemu, "system_reset", "", "");
    await_value(qemu, MAILBOX, 0);
    start_program(qemu);
    finish_program(qemu);
}

static void test_icount(void)
{
    g_autoptr(Qemu) qemu = qemu_start(WITH_CODE " -icount shift=0");

    start_program(qemu);
    finish_program(qemu);
}

int main(int argc, char **argv)
{
    uint32_t code[G_N_ELEMENTS(program)];

    drive_init(&argc, &argv);
    for (size_t i = 0; i < G_N_ELEMENTS(program); i++) {
        code[i] = GUINT32_TO_LE(program[i]);
    }
    g_assert_true(
        g_file_set_contents("code", (char *)code, sizeof(code), NULL));
    g_test_add_func("/qtest/management", test_management);
    g_test_add_func("/qtest/registers", test_registers);
    g_test_add_func("/qtest/cycle-counts-need-pmu", test_cycle_counts_need_pmu);
    g_test_add_func("/qtest/dma-stays-in-ram", test_dma_stays_in_ram);
    g_test_add_func("/qtest/errors-are-rate-limited",
                    test_errors_are_rate_limited);
    g_test_add_func("/qtest/bad-properties", test_bad_properties);
    g_test_add_func("/qtest/migration", test_migration);
    g_test_add_func("/qtest/reset", test_reset);
    g_test_add_func("/qtest/icount", test_icount);
    return g_test_run();
}
