/*
 * The links and sinks. Fourteen bytes of one source make exactly one frame, so
 * each test numbers its frames and looks for where they land.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <string.h>

#include "hw-coresight/atb.h"
#include "hw-coresight/tests/rig.h"

#define PAGE 0x1000
#define FRAMES_IN_PAGE (PAGE / 16)
#define STS_FULL 0x01
#define STS_EMPTY 0x10
#define STS_STOPPED_BY_ERROR 0x2c

enum {
    LAST = 1,
    DATA,
    LINK
};

#define SINK_TEST(name) \
    static void test_##name(Rig *rig, G_GNUC_UNUSED const void *unused)

/* Frame n carries n in its bytes 1 and 3. */
static void send_frames(Rig *rig, unsigned cpu, unsigned first, unsigned count)
{
    for (unsigned n = first; n < first + count; n++) {
        uint8_t data[14] = {n, 0, n >> 8};

        atb_send(&rig->cpus[cpu].etm.component, 0x10 * (cpu + 1), data,
                 sizeof(data));
    }
}

static unsigned frame_at(size_t offset)
{
    return rig_ram[offset + 1] | rig_ram[offset + 3] << 8;
}

static uint32_t etr_reg(Rig *rig, uint32_t offset)
{
    return cs_read(&rig->etr.component, offset);
}

static void set_entry(size_t offset, uint64_t target, unsigned type)
{
    uint32_t entry = GUINT32_TO_LE((RAM_BASE + target) >> 8 | type);

    memcpy(rig_ram + offset, &entry, sizeof(entry));
}

static void start_scattered(Rig *rig)
{
    cs_write(&rig->etr.component, TMC_AXICTL, 0x80);
    rig_start_etr(&rig->etr, RAM_BASE, 3 * PAGE);
}

SINK_TEST(frame_layout)
{
    rig_start_etr(&rig->etr, RAM_BASE, PAGE);
    atb_send(&rig->cpus[0].etm.component, 0x10, (uint8_t *)"\xdb\x95\x03", 3);
    g_assert_cmphex(etr_reg(rig, TMC_RWP), ==, 0);
    rig_stop_sink(&rig->etr);
    g_assert_cmpmem(rig_ram, etr_reg(rig, TMC_RWP),
                    "\x21\xdb\x94\x03\x01\0\0\0\0\0\0\0\0\0\0\x02", 16);
}

SINK_TEST(flat_wrap)
{
    rig_start_etr(&rig->etr, RAM_BASE + PAGE, 160);
    send_frames(rig, 0, 0, 9);
    g_assert_cmphex(etr_reg(rig, TMC_STS), ==, 0);
    g_assert_cmphex(etr_reg(rig, TMC_RRP), ==, PAGE);
    send_frames(rig, 0, 9, 1);
    g_assert_cmphex(etr_reg(rig, TMC_STS), ==, STS_FULL);
    g_assert_cmphex(etr_reg(rig, TMC_RWP), ==, PAGE);
    send_frames(rig, 0, 10, 3);
    rig_stop_sink(&rig->etr);
    send_frames(rig, 0, 13, 1);
    g_assert_cmphex(etr_reg(rig, TMC_RWP), ==, PAGE + 48);
    g_assert_cmphex(etr_reg(rig, TMC_RWPHI), ==, RAM_BASE >> 32);
    g_assert_cmphex(etr_reg(rig, TMC_RRP), ==, PAGE + 48);
    g_assert_cmpuint(frame_at(PAGE + 32), ==, 12);
    g_assert_cmpuint(frame_at(PAGE + 48), ==, 3);

    rig_start_sink(&rig->etr);
    g_assert_cmphex(etr_reg(rig, TMC_STS), ==, STS_EMPTY);
    g_assert_cmphex(etr_reg(rig, TMC_RWP), ==, PAGE);
}

SINK_TEST(scattered_wrap)
{
    set_entry(0, 0x7000, DATA);
    set_entry(4, 0x2000, LINK);
    set_entry(0x2000, 0x5000, DATA);
    set_entry(0x2004, 0x9000, LAST);
    start_scattered(rig);
    g_assert_cmphex(etr_reg(rig, TMC_RRP), ==, 0x7000);
    send_frames(rig, 0, 0, 2 * FRAMES_IN_PAGE);
    g_assert_cmphex(etr_reg(rig, TMC_RWP), ==, 0x9000);
    g_assert_cmphex(etr_reg(rig, TMC_STS), ==, 0);
    send_frames(rig, 0, 2 * FRAMES_IN_PAGE, FRAMES_IN_PAGE + 1);
    g_assert_cmphex(etr_reg(rig, TMC_STS), ==, STS_FULL);
    g_assert_cmphex(etr_reg(rig, TMC_RRP), ==, 0x7010);
    g_assert_cmpuint(frame_at(0x7000), ==, 768);
    g_assert_cmpuint(frame_at(0x7010), ==, 1);
    g_assert_cmpuint(frame_at(0x5000), ==, 256);
    g_assert_cmpuint(frame_at(0x9ff0), ==, 767);
}

SINK_TEST(bad_tables)
{
    set_entry(0, 0, LINK);
    start_scattered(rig);
    rig_expect_error(
        "DBA: the scatter-gather links at 0x8000000000 form a loop");
    g_assert_cmphex(etr_reg(rig, TMC_STS), ==,
                    STS_STOPPED_BY_ERROR | STS_EMPTY);

    set_entry(0, RAM_SIZE, LINK);
    start_scattered(rig);
    rig_expect_error(
        "DBA: the scatter-gather table at 0x8000400000 is not in RAM");

    set_entry(0, PAGE, 0);
    start_scattered(rig);
    rig_expect_error(
        "DBA: the scatter-gather entry at 0x8000000000 has no type");
}

SINK_TEST(misuse)
{
    rig_start_etr(&rig->etr, RAM_BASE + RAM_SIZE - 16, PAGE);
    cs_write(&rig->etr.component, TMC_DBALO, 0);
    rig_expect_error("DBA: written while the TMC is running; ignored");
    send_frames(rig, 0, 0, 3);
    rig_expect_error("RWP: the buffer at 0x8000400000 is not in RAM");
    g_assert_cmphex(etr_reg(rig, TMC_STS), ==, STS_STOPPED_BY_ERROR);

    rig_start_etr(&rig->etr, RAM_BASE, 12);
    rig_expect_error("RSZ: a buffer of 3 words cannot hold a frame");
    cs_write(&rig->etr.component, TMC_MODE, 2);
    rig_start_sink(&rig->etr);
    rig_expect_error("MODE: this TMC has no mode 2");
}

SINK_TEST(funnel)
{
    cs_write(&rig->funnel.component, 0, 0x302);
    rig_start_etr(&rig->etr, RAM_BASE, PAGE);
    send_frames(rig, 0, 5, 1);
    send_frames(rig, 1, 6, 1);
    g_assert_cmphex(etr_reg(rig, TMC_RWP), ==, 16);
    g_assert_cmpuint(frame_at(0), ==, 6);
}

/* Read a stopped ETF or ETB as Linux does; list the frames' numbers. */
static void expect_read(Tmc *tmc, const char *expected)
{
    g_autoptr(GString) text = g_string_new(NULL);
    uint32_t word;

    for (int i = 0; (word = cs_read(&tmc->component, TMC_RRD)) != ~0u; i++) {
        if (i % 4 == 0) {
            g_string_append_printf(text, "%u ", word >> 8 & 0xff);
        }
    }
    g_assert_cmpstr(g_strchomp(text->str), ==, expected);
}

SINK_TEST(etf)
{
    Tmc etf = {0};

    tmc_init_embedded(&etf, TMC_ETF, 64);
    rig_adopt(&etf.component);
    atb_connect(&rig->funnel.component, 0, &etf.component, 0);
    atb_connect(&etf.component, 0, &rig->etr.component, 0);
    rig_start_etr(&rig->etr, RAM_BASE, PAGE);

    rig_start_sink(&etf);
    send_frames(rig, 0, 0, 2);
    rig_stop_sink(&etf);
    expect_read(&etf, "0 1");
    rig_start_sink(&etf);
    send_frames(rig, 0, 0, 6);
    rig_stop_sink(&etf);
    expect_read(&etf, "2 3 4 5");
    cs_write(&etf.component, TMC_RRP, 0);
    expect_read(&etf, "4 5");
    g_assert_cmphex(etr_reg(rig, TMC_RWP), ==, 0);

    cs_write(&etf.component, TMC_MODE, 2);
    rig_start_sink(&etf);
    send_frames(rig, 0, 0, 6);
    g_assert_cmphex(etr_reg(rig, TMC_RWP), ==, 96);
    tmc_destroy(&etf);
}

/* A frame is four words. */
SINK_TEST(fill_levels)
{
    Tmc etb = {0};
    CsComponent *c = &etb.component;

    rig_start_etr(&rig->etr, RAM_BASE, PAGE);
    send_frames(rig, 0, 0, 5);
    g_assert_cmpuint(etr_reg(rig, TMC_LBUFLEVEL), ==, 20);

    tmc_init_embedded(&etb, TMC_ETB, 64);
    rig_adopt(c);
    atb_connect(&rig->funnel.component, 0, c, 0);
    g_assert_false(cs_read(c, TMC_STS) & STS_EMPTY);
    rig_start_sink(&etb);
    g_assert_true(cs_read(c, TMC_STS) & STS_EMPTY);
    send_frames(rig, 0, 0, 3);
    g_assert_false(cs_read(c, TMC_STS) & STS_EMPTY);

    /* Stopped, but not Disabled. */
    cs_write(c, TMC_FFCR, 0x1043);
    cs_read(c, TMC_RRD);
    g_assert_cmpuint(cs_read(c, TMC_CBUFLEVEL), ==, 11);
    g_assert_cmpuint(cs_read(c, TMC_LBUFLEVEL), ==, 12);
    g_assert_cmpuint(cs_read(c, TMC_LBUFLEVEL), ==, 11);
    while (cs_read(c, TMC_RRD) != ~0u) {
    }
    g_assert_true(cs_read(c, TMC_STS) & STS_EMPTY);

    cs_write(c, TMC_CTL, 0);
    g_assert_cmpuint(cs_read(c, TMC_LBUFLEVEL), ==, 11);
    g_assert_cmpuint(cs_read(c, TMC_LBUFLEVEL), ==, 11);
    rig_start_sink(&etb);
    g_assert_cmpuint(cs_read(c, TMC_LBUFLEVEL), ==, 0);
    tmc_destroy(&etb);
}

SINK_TEST(replicator)
{
    CsSwitch replicator = {0};
    Tmc etb = {0};

    replicator_init(&replicator);
    tmc_init_embedded(&etb, TMC_ETB, 64);
    rig_adopt(&replicator.component);
    rig_adopt(&etb.component);
    atb_connect(&rig->funnel.component, 0, &replicator.component, 0);
    atb_connect(&replicator.component, 0, &rig->etr.component, 0);
    atb_connect(&replicator.component, 1, &etb.component, 0);
    rig_start_etr(&rig->etr, RAM_BASE, PAGE);
    rig_start_sink(&etb);

    cs_write(&replicator.component, 4, 0x04); /* drop IDs 0x20 to 0x2f */
    for (unsigned cpu = 0; cpu < 3; cpu++) {
        send_frames(rig, cpu, cpu, 1);
    }
    rig_stop_sink(&etb);
    expect_read(&etb, "0 2");
    g_assert_cmphex(etr_reg(rig, TMC_RWP), ==, 48);
    tmc_destroy(&etb);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    RIG_TEST("/sinks/frame-layout", test_frame_layout);
    RIG_TEST("/sinks/flat-wrap", test_flat_wrap);
    RIG_TEST("/sinks/scattered-wrap", test_scattered_wrap);
    RIG_TEST("/sinks/bad-tables", test_bad_tables);
    RIG_TEST("/sinks/misuse", test_misuse);
    RIG_TEST("/sinks/funnel", test_funnel);
    RIG_TEST("/sinks/etf", test_etf);
    RIG_TEST("/sinks/fill-levels", test_fill_levels);
    RIG_TEST("/sinks/replicator", test_replicator);
    return g_test_run();
}
