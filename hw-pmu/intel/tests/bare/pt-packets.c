/*
 * Processor Trace byte for byte, as the manual's packet definitions and its
 * table of scenarios give it. All of this program lies within one 64 KiB, so
 * that after the first, each address is sent as two bytes.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/tests/bare/trace.h"

enum {
    TIP_PGD = 0x01,
    TIP = 0x0d,
    TIP_PGE = 0x11,
    FUP = 0x1d,
};

extern const char run_call_32[], traps_64[], returns_astray_64[], calls_64[];
extern const char calls_inner[], int1s_64[], recursion_64[];

/* Starts the trace with a prefixed WRMSR, reloads CR3 twice, and stops it. */
void trace_own_ring(uint64_t ctl, uint64_t first_cr3, uint64_t second_cr3);
extern const char own_ring_enabled[], own_ring_reloaded[], own_ring_disabling[];

static size_t size, checked;
static bool has_ip;

static void expect(uint64_t bytes, int count)
{
    for (; count; count--, bytes >>= 8, checked++) {
        CHECK(checked < size && TRACE[checked] == (uint8_t)bytes,
              "byte %ld of %ld is %#x, not %#x", checked, size, TRACE[checked],
              (uint8_t)bytes);
    }
}

static void expect_ip(int opcode, const char *ip)
{
    expect(opcode | (has_ip ? 0x20 : 0x40), 1);
    expect((uintptr_t)ip, has_ip ? 2 : 4);
    has_ip = true;
}

static void expect_tnt(const char *outcomes)
{
    unsigned bits = 1;

    for (; *outcomes; outcomes++) {
        bits = bits << 1 | (*outcomes == 'T');
    }
    expect(bits << 1, 1);
}

static void expect_pip(uint64_t cr3)
{
    expect(0x4302 | cr3 >> 5 << 17, 8);
}

static void expect_entry(const char *ip, int mode)
{
    expect(0x99 | mode << 8, 2);
    expect_ip(TIP_PGE, ip);
}

static void expect_exception(const char *ip)
{
    expect_ip(FUP, ip);
    expect(TIP_PGD, 1);
}

/* Stop, and go through PSB+. It has a PIP if @cr3 is not 0. */
static void expect_start(uint64_t cr3)
{
    size = trace_stop();
    checked = has_ip = 0;
    expect(0x8202820282028202, 8);
    expect(0x8202820282028202, 8);
    expect(0x0302 | (rdmsr(0xce) >> 8 & 0xff) << 16, 4);
    if (cr3) {
        expect_pip(cr3);
    }
    expect(0x2302, 2);
}

static void trace_user(uint64_t ctl, const char *code, uint32_t passes)
{
    trace_start(TRACE_USER | ctl);
    run(code, passes, USER_64, 0);
    expect_start(0);
    expect_entry(run_call_64, 1);
    expect_ip(TIP, code);
}

/* run() ends with an INT n, after its two-byte call. */
static void expect_end(void)
{
    expect_exception(run_call_64 + 2);
    CHECK_EQ(checked, size);
}

TEST(a_loop_and_a_compressed_return, "")
{
    trace_user(0, nops_64, 9);
    expect_tnt("TTTTTT");
    expect_tnt("TTNT");
    expect_end();
    CHECK_EQ(rdmsr(MSR_TRACE_STATUS), size << 32);
}

TEST(without_return_compression, "")
{
    trace_user(TRACE_NO_RETC, nops_64, 2);
    expect_tnt("TN");
    expect_ip(TIP, run_call_64 + 2);
    expect_end();
}

TEST(code_of_32_bits, "")
{
    trace_start(TRACE_USER);
    run(nops_32, 1, USER_32, 0);
    expect_start(0);
    expect_entry(run_call_32, 2);
    expect_ip(TIP, nops_32);
    expect_tnt("NT");
    expect_exception(run_call_32 + 2);
    CHECK_EQ(checked, size);
}

/* The FUP names the instruction itself. Leaving the trace empties the stack. */
TEST(software_interrupts, "")
{
    const char *const workloads[] = {traps_64, int1s_64};

    for (int i = 0; i < 2; i++) {
        trace_user(0, workloads[i], 1);
        expect_exception(workloads[i] + 1);
        expect_ip(TIP_PGE, workloads[i] + 2);
        expect_tnt("N");
        expect_ip(TIP, run_call_64 + 2);
        expect_end();
    }
}

TEST(a_return_astray, "")
{
    trace_user(0, returns_astray_64, 1);
    expect_ip(TIP, returns_astray_64 + 7);
    expect_tnt("N");
    expect_ip(TIP, run_call_64 + 2);
    expect_end();
}

/* Of 100 nested calls and run()'s own, the innermost 64 are remembered. */
TEST(the_stack_is_64_deep, "")
{
    Tally tally;

    trace_start(TRACE_USER);
    run(recursion_64, 101, USER_64, 0);
    tally = tally_packets(TRACE, trace_stop());
    CHECK_EQ(tally.not_taken, 100);
    CHECK_EQ(tally.taken, 1 + 64);
    CHECK_EQ(tally.tips, 1 + 101 - 64);
}

/* Only the first of its three calls returns. */
TEST(address_filter, "")
{
    wrmsr(MSR_LIMITS + 2, (uintptr_t)calls_64);
    wrmsr(MSR_LIMITS + 3, (uintptr_t)calls_inner - 1);
    trace_start(TRACE_USER | TRACE_FILTER(1));
    run(calls_64, 1, USER_64, 0);
    expect_start(0);
    expect_entry(calls_64, 1);
    expect_tnt("T");
    expect_ip(TIP_PGD, calls_inner);
    CHECK_EQ(checked, size);
}

TEST(trace_stop_range, "")
{
    wrmsr(MSR_LIMITS, (uintptr_t)calls_inner);
    wrmsr(MSR_LIMITS + 1, (uintptr_t)calls_inner);
    trace_start(TRACE_USER | TRACE_STOP(0));
    run(calls_64, 1, USER_64, 0);
    CHECK_EQ((uint32_t)rdmsr(MSR_TRACE_STATUS), TRACE_STOPPED);
    run(nops_64, 1, USER_64, 0);
    expect_start(0);
    expect_entry(run_call_64, 1);
    expect_ip(TIP, calls_64);
    expect_tnt("T");
    expect_ip(TIP_PGD, calls_inner);
    expect(0x8302, 2);
    CHECK_EQ(checked, size);
}

static uint64_t read_cr3(void)
{
    uint64_t cr3;

    asm volatile("mov %%cr3, %0" : "=r"(cr3));
    return cr3;
}

/* Another CR3 with the same mappings. */
static uint64_t other_cr3(void)
{
    static uint64_t table[512] __attribute__((aligned(4096)));

    table[0] = *(uint64_t *)read_cr3();
    return (uintptr_t)table;
}

TEST(ring_0_and_cr3, "")
{
    trace_set_output(SPARE_RAM, 0xfff);
    trace_own_ring(TRACE_OS | TRACE_BRANCHES | TRACE_EN, other_cr3(),
                   read_cr3());
    expect_start(read_cr3());
    expect_entry(own_ring_enabled, 1);
    expect_pip(other_cr3());
    expect_pip(read_cr3());
    expect_exception(own_ring_disabling);
    CHECK_EQ(checked, size);
}

TEST(cr3_filter, "")
{
    trace_set_output(SPARE_RAM, 0xfff);
    wrmsr(MSR_CR3_MATCH, other_cr3());
    trace_own_ring(TRACE_OS | TRACE_BRANCHES | TRACE_CR3 | TRACE_EN,
                   other_cr3(), read_cr3());
    expect_start(0);
    expect_pip(other_cr3());
    expect_entry(own_ring_reloaded, 1);
    expect(TIP_PGD, 1);
    CHECK_EQ(checked, size);

    trace_start(TRACE_USER | TRACE_CR3);
    run(nops_64, 1000, USER_64, 0);
    expect_start(0);
    CHECK_EQ(checked, size);
}

TEST(without_branches, "")
{
    trace_set_output(SPARE_RAM, 0xfff);
    trace_own_ring(TRACE_OS | TRACE_EN, read_cr3(), read_cr3());
    expect_start(read_cr3());
    expect_pip(read_cr3());
    expect_pip(read_cr3());
    CHECK_EQ(checked, size);
}

/* With a count of bytes, there is no PSB+, and the first address is whole. */
TEST(a_later_enable, "")
{
    trace_set_output(SPARE_RAM, 0xfff);
    wrmsr(MSR_TRACE_STATUS, BIT(32));
    wrmsr(MSR_TRACE_CTL, TRACE_USER | TRACE_BRANCHES | TRACE_EN);
    run(nops_64, 1, USER_64, 0);
    size = trace_stop();
    checked = 4; /* CBR */
    expect(0x0199, 2);
    expect(TIP_PGE | 0x60 | (uintptr_t)run_call_64 << 8, 7);
    CHECK_EQ(rdmsr(MSR_TRACE_STATUS), (size + 1) << 32);
}
