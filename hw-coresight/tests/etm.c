/*
 * The ETM, programmed through its registers and judged by what OpenCSD
 * decodes. Positions are given in instructions; the program starts at 0.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <inttypes.h>
#include <string.h>

#include "hw-coresight/tests/rig.h"

enum {
    TRCEVENTCTL0R = 0x020,
    TRCEVENTCTL1R = 0x024,
    TRCTSCTLR = 0x030,
    TRCSYNCPR = 0x034,
    TRCCCCTLR = 0x038,
    TRCBBCTLR = 0x03c,
    TRCVIIECTLR = 0x084,
    TRCVISSCTLR = 0x088,
    TRCSEQRSTEVR = 0x118,
    TRCSEQSTR = 0x11c,
};

#define TRCSEQEVR(n) (0x100 + 4 * (n))
#define TRCCNTRLDVR(n) (0x140 + 4 * (n))
#define TRCCNTCTLR(n) (0x150 + 4 * (n))
#define TRCCNTVR(n) (0x160 + 4 * (n))
#define TRCRSCTLR(n) (0x200 + 4 * (n))
#define TRCACVR(n) (0x400 + 8 * (n))
#define TRCACATR(n) (0x480 + 8 * (n))

/* An instruction's address. */
#define AT(position) (4 * (position))

#define PROGRAM(rig, ...)                         \
    program(rig, (const uint32_t[]){__VA_ARGS__}, \
            sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))

typedef struct Story {
    GString *text;
    uint64_t end; /* of the range that the text ends with, or 0 */
    size_t end_offset;
} Story;

static CsComponent *etm_of(Rig *rig)
{
    return &rig->cpus[0].etm.component;
}

/* Write pairs of offset and value, and start to trace. */
static void program(Rig *rig, const uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i += 2) {
        cs_write(etm_of(rig), words[i], words[i + 1]);
    }
    rig_start_etr(&rig->etr, RAM_BASE, RAM_SIZE);
    rig_enable(&rig->cpus[0], true);
}

static void stop(Rig *rig)
{
    rig_enable(&rig->cpus[0], false);
    rig_stop_sink(&rig->etr);
}

static void tell_range(Story *story, uint64_t start, uint64_t end)
{
    if (!story->end || start != story->end) {
        g_string_append_printf(story->text, " %" PRIu64 "-", start / 4);
        story->end_offset = story->text->len;
    }
    g_string_truncate(story->text, story->end_offset);
    g_string_append_printf(story->text, "%" PRIu64, end / 4 - 1);
    story->end = end;
}

static bool tell(void *opaque, const ocsd_generic_trace_elem *e,
                 G_GNUC_UNUSED size_t offset)
{
    Story *story = opaque;
    GString *text = story->text;

    switch (e->elem_type) {
    case OCSD_GEN_TRC_ELEM_INSTR_RANGE:
        tell_range(story, e->st_addr, e->en_addr);
        return true;
    case OCSD_GEN_TRC_ELEM_EXCEPTION:
        g_string_append_printf(text, " exception%u", e->exception_number);
        break;
    case OCSD_GEN_TRC_ELEM_TIMESTAMP:
        g_string_append_printf(text, " time%" PRIu64, e->timestamp);
        break;
    case OCSD_GEN_TRC_ELEM_CYCLE_COUNT:
        g_string_append_printf(text, " cycles%u", e->cycle_count);
        break;
    case OCSD_GEN_TRC_ELEM_EVENT:
        g_string_append_printf(text, " events%u", e->trace_event.ev_number);
        break;
    case OCSD_GEN_TRC_ELEM_PE_CONTEXT:
        if (!e->context.ctxt_id_valid) {
            return true;
        }
        g_string_append_printf(text, " el%u/%u", e->context.exception_level,
                               e->context.context_id);
        break;
    default:
        return true;
    }
    story->end = 0;
    return true;
}

/* Run some more blocks, stop, and compare the decode with @expected. */
static void expect(Rig *rig, unsigned blocks, const char *expected)
{
    g_autoptr(GString) text = g_string_new(NULL);
    Story story = {.text = text};

    rig_run(&rig->cpus[0], blocks);
    stop(rig);
    rig_decode(rig, 0, (Decoder){.opaque = &story, .element = tell});
    g_assert_cmpstr(g_strchug(text->str), ==, expected);
}

typedef struct PacketCount {
    ocsd_etmv4_i_pkt_type type;
    unsigned count;
} PacketCount;

static void count_packet(void *opaque, const ocsd_etmv4_i_pkt *packet)
{
    PacketCount *counted = opaque;

    counted->count += packet->type == counted->type;
}

static unsigned packets(Rig *rig, ocsd_etmv4_i_pkt_type type)
{
    PacketCount counted = {.type = type};

    rig_decode(rig, 0, (Decoder){.opaque = &counted, .packet = count_packet});
    return counted.count;
}

#define ETM_TEST(name) \
    static void test_##name(Rig *rig, G_GNUC_UNUSED const void *unused)

ETM_TEST(include_and_exclude)
{
    PROGRAM(rig, TRCACVR(0), AT(19), TRCACVR(1), AT(64), TRCACVR(2), AT(32),
            TRCACVR(3), AT(50), TRCVIIECTLR, 0x20001);
    expect(rig, 20, "19-31 51-71");
}

ETM_TEST(comparator_excludes_level)
{
    PROGRAM(rig, TRCACVR(1), AT(64), TRCACATR(0), 0x1000, TRCVIIECTLR, 1);
    expect(rig, 20, "");
}

ETM_TEST(start_stop)
{
    PROGRAM(rig, TRCVICTLR, 1, TRCACVR(0), AT(10), TRCACVR(1), AT(24),
            TRCACVR(2), AT(47), TRCVISSCTLR, 0x20005);
    rig_run(&rig->cpus[0], 5);
    g_assert_cmphex(cs_read(etm_of(rig), TRCVICTLR), ==, 0x001);
    expect(rig, 3, "10-31 47-63");
    g_assert_cmphex(cs_read(etm_of(rig), TRCVICTLR), ==, 0x201);
}

/* Linux's strobing: one window in 3 + 1 is open, for 99 + 1 instructions. */
ETM_TEST(strobing)
{
    PROGRAM(rig, TRCRSCTLR(2), 0x20001, TRCRSCTLR(3), 0x20002, TRCCNTRLDVR(0),
            99, TRCCNTCTLR(0), 0x10001, TRCCNTRLDVR(1), 3, TRCCNTCTLR(1),
            0x8102, TRCSEQEVR(0), 0x81, TRCVICTLR, 0x203);
    expect(rig, 125, "0-7 301-407 701-807");
    g_assert_cmpuint(cs_read(etm_of(rig), TRCCNTVR(0)), ==, 0);
}

ETM_TEST(chained_counters)
{
    PROGRAM(rig, TRCCNTRLDVR(0), 9, TRCCNTVR(0), 9, TRCCNTCTLR(0), 0x10001,
            TRCCNTVR(1), 5, TRCCNTCTLR(1), 0x20000, TRCRSCTLR(2), 0x20002,
            TRCVICTLR, 0x202);
    expect(rig, 10, "50-79");
}

/* Comparators 0 and 1 go forward, 2 goes back and 3 resets; state 2 traces. */
ETM_TEST(sequencer)
{
    PROGRAM(rig, TRCACVR(0), AT(5), TRCACVR(1), AT(17), TRCACVR(2), AT(31),
            TRCACVR(3), AT(70), TRCACVR(4), AT(50), TRCRSCTLR(2), 0x40001,
            TRCRSCTLR(3), 0x40012, TRCRSCTLR(4), 0x40004, TRCRSCTLR(5), 0x40008,
            TRCRSCTLR(6), 0x20040, TRCSEQEVR(0), 0x02, TRCSEQEVR(1), 0x0403,
            TRCSEQRSTEVR, 5, TRCVICTLR, 0x206);
    expect(rig, 12, "18-31 51-71");
    g_assert_cmpuint(cs_read(etm_of(rig), TRCSEQSTR), ==, 0);
}

/* Not (not A and not B). */
ETM_TEST(inverted_pair)
{
    PROGRAM(rig, TRCACVR(0), AT(8), TRCACVR(1), AT(15), TRCACVR(2), AT(32),
            TRCACVR(3), AT(39), TRCRSCTLR(4), 0x350001, TRCRSCTLR(5), 0x150002,
            TRCVICTLR, 0x282);
    expect(rig, 8, "8-15 32-39");
}

ETM_TEST(events)
{
    PROGRAM(rig, TRCACVR(0), AT(20), TRCRSCTLR(2), 0x40001, TRCEVENTCTL0R,
            0x020200, TRCEVENTCTL1R, 0x4);
    expect(rig, 5, "0-23 events4 24-39");
}

/* The counter passes zero in instructions 1000 and 2001. */
ETM_TEST(timestamps)
{
    PROGRAM(rig, TRCCONFIGR, 0x808, TRCCNTRLDVR(0), 1000, TRCCNTVR(0), 1000,
            TRCCNTCTLR(0), 0x10001, TRCRSCTLR(2), 0x20001, TRCTSCTLR, 2);
    expect(rig, 300, "time0 0-1007 time2016 1008-2007 time4016 2008-2399");
    g_assert_cmpuint(cs_read(etm_of(rig), TRCCNTVR(0)), ==, 1000 - 2400 % 1001);
}

ETM_TEST(cycle_counts)
{
    PROGRAM(rig, TRCCONFIGR, 0x10, TRCCCCTLR, 20);
    expect(rig, 7, "0-23 cycles24 24-47 cycles24 48-55");
}

ETM_TEST(branch_broadcast)
{
    PROGRAM(rig, TRCCONFIGR, 0x8, TRCACVR(0), AT(16), TRCACVR(1), AT(55),
            TRCBBCTLR, 0x101);
    expect(rig, 20, "0-159");
    g_assert_cmpuint(packets(rig, ETM4_PKT_I_ADDR_S_IS0), ==, 5);
}

ETM_TEST(periodic_sync)
{
    unsigned bytes;

    PROGRAM(rig, TRCSYNCPR, 8);
    expect(rig, 100000, "0-799999");
    bytes = cs_read(&rig->etr.component, TMC_RWP) / 16 * 14;
    g_assert_cmpuint(packets(rig, ETM4_PKT_I_ASYNC), >=, bytes / (256 + 32));
    g_assert_cmpuint(packets(rig, ETM4_PKT_I_ASYNC), <=, bytes / 256 + 1);
}

/* Three instructions into a block, take an IRQ to EL1 at instruction 800. */
static void interrupt(RigCpu *cpu)
{
    etm_exception(&cpu->etm, ARM_EXCEPTION_IRQ, cpu->cpu.pc + 12);
    cpu->cpu.pc = AT(UINT64_C(800));
    cpu->cpu.el = 1;
    etm_arrive(&cpu->etm, &cpu->cpu);
}

ETM_TEST(exception)
{
    rig->cpus[0].cpu.contextidr_el1 = 7;
    PROGRAM(rig, TRCCONFIGR, 0x40);
    rig_run(&rig->cpus[0], 2);
    rig->cpus[0].cpu.contextidr_el1 = 9;
    interrupt(&rig->cpus[0]);
    expect(rig, 1, "el0/7 0-18 exception14 el1/9 800-807");
}

ETM_TEST(excluded_level)
{
    PROGRAM(rig, TRCVICTLR, 0x200201);
    rig_run(&rig->cpus[0], 2);
    interrupt(&rig->cpus[0]);
    g_assert_cmpuint(rig->cpus[0].etm.trace.watch, ==, ETM_WATCH_NOTHING);
    expect(rig, 1, "0-18 exception14");
}

ETM_TEST(injected_overflow)
{
    rig->cpus[0].etm.overflow_every = 128;
    PROGRAM(rig, TRCCONFIGR, 0x8);
    rig_run(&rig->cpus[0], 1000);
    stop(rig);
    g_assert_cmpuint(packets(rig, ETM4_PKT_I_OVERFLOW), >, 20);
    g_assert_cmpuint(packets(rig, ETM4_PKT_I_TRACE_ON), >=,
                     packets(rig, ETM4_PKT_I_OVERFLOW));
}

ETM_TEST(os_lock)
{
    PROGRAM(rig, TRCSYNCPR, 0);
    rig_run(&rig->cpus[0], 1);
    cs_write(etm_of(rig), TRCOSLAR, 1);
    g_assert_cmphex(cs_read(etm_of(rig), TRCSTATR), ==, 3);
    rig_run(&rig->cpus[0], 1);
    cs_write(etm_of(rig), TRCOSLAR, 0);
    g_assert_cmphex(cs_read(etm_of(rig), TRCSTATR), ==, 0);
    expect(rig, 1, "0-7 16-23");
}

ETM_TEST(misuse)
{
    PROGRAM(rig, TRCTRACEIDR, 0x70);
    rig_expect_error("TRCTRACEIDR: ID 0x70 is reserved; trace is dropped");
    cs_write(etm_of(rig), TRCCONFIGR, 0x8);
    rig_expect_error("TRCCONFIGR: written while the ETM is not idle; ignored");
    g_assert_cmphex(cs_read(etm_of(rig), TRCCONFIGR), ==, 0);
    rig_run(&rig->cpus[0], 100);
    stop(rig);
    g_assert_cmphex(cs_read(&rig->etr.component, TMC_RWP), ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    RIG_TEST("/etm/include-and-exclude", test_include_and_exclude);
    RIG_TEST("/etm/comparator-excludes-level", test_comparator_excludes_level);
    RIG_TEST("/etm/start-stop", test_start_stop);
    RIG_TEST("/etm/strobing", test_strobing);
    RIG_TEST("/etm/chained-counters", test_chained_counters);
    RIG_TEST("/etm/sequencer", test_sequencer);
    RIG_TEST("/etm/inverted-pair", test_inverted_pair);
    RIG_TEST("/etm/events", test_events);
    RIG_TEST("/etm/timestamps", test_timestamps);
    RIG_TEST("/etm/cycle-counts", test_cycle_counts);
    RIG_TEST("/etm/branch-broadcast", test_branch_broadcast);
    RIG_TEST("/etm/periodic-sync", test_periodic_sync);
    RIG_TEST("/etm/exception", test_exception);
    RIG_TEST("/etm/excluded-level", test_excluded_level);
    RIG_TEST("/etm/injected-overflow", test_injected_overflow);
    RIG_TEST("/etm/os-lock", test_os_lock);
    RIG_TEST("/etm/misuse", test_misuse);
    return g_test_run();
}
