/*
 * Processor Trace's registers, and where its bytes go.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <cpuid.h>

#include "hw-pmu/intel/tests/bare/interrupts.h"
#include "hw-pmu/intel/tests/bare/trace.h"

#define PAGE 4096L
#define TOPA_PMI BIT(55)
#define ON (TRACE_USER | TRACE_BRANCHES | TRACE_NO_RETC | TRACE_EN)

static uint64_t tables[2][512] __attribute__((aligned(PAGE)));

static bool write_faults(uint32_t msr, uint64_t value)
{
    skipped = 0;
    wrmsr(msr, value);
    return skipped;
}

TEST(identity, "")
{
    uint32_t eax, ebx, ecx, edx;

    __cpuid_count(7, 0, eax, ebx, ecx, edx);
    CHECK_EQ(ebx & BIT(25), BIT(25));
    __cpuid_count(0x14, 0, eax, ebx, ecx, edx);
    CHECK(eax == 1 && ebx == 0xf && ecx == 7 && edx == 0, "subleaf 0");
    __cpuid_count(0x14, 1, eax, ebx, ecx, edx);
    CHECK(eax == 0x02490002 && ebx == 0x003f1fff && !ecx && !edx, "subleaf 1");
    __cpuid(0x16, eax, ebx, ecx, edx);
    CHECK_RANGE(rdmsr(0xce) >> 8, eax / 100, eax / 100 + 1);
    CHECK_EQ(rdmsr(MSR_OUTPUT_POINTERS), 0x7f);
}

/* Each is a register, the bits that it takes alone, and those that it keeps. */
TEST(write_masks, "")
{
    static const uint64_t rows[][3] = {
        {MSR_TRACE_CTL, 0x3307782f8f, 0x3307782f8f},
        {MSR_TRACE_STATUS, 0x1ffff00000037, 0x1ffff00000030},
        {MSR_OUTPUT_BASE, BIT(40) - BIT(7), BIT(40) - BIT(7)},
        {MSR_CR3_MATCH, -BIT(5), -BIT(5)},
        {MSR_LIMITS, BIT(47) - 1, BIT(47) - 1},
        {MSR_LIMITS + 3, BIT(47) - 1, BIT(47) - 1},
        {MSR_LIMITS + 4, 0, 0},
    };

    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        for (int bit = 0; bit < 64; bit++) {
            trace_set_output(SPARE_RAM, 0);
            CHECK(write_faults(rows[i][0], BIT(bit)) ==
                      !(rows[i][1] & BIT(bit)),
                  "bit %d of MSR %#lx", bit, rows[i][0]);
            CHECK(skipped || rdmsr(rows[i][0]) == (rows[i][2] & BIT(bit)),
                  "bit %d of MSR %#lx was kept or lost", bit, rows[i][0]);
        }
    }
}

TEST(only_the_offered_encodings, "")
{
    for (uint64_t n = 0; n < 16; n++) {
        CHECK_EQ(write_faults(MSR_TRACE_CTL, n << 14), n % 3 || n > 9);
        CHECK_EQ(write_faults(MSR_TRACE_CTL, n << 19), n > 12);
        CHECK_EQ(write_faults(MSR_TRACE_CTL, n << 24), n > 5);
        CHECK_EQ(write_faults(MSR_TRACE_CTL, n << 36), n > 2);
    }
}

TEST(nothing_changes_while_it_runs, "")
{
    static const uint32_t others[] = {MSR_TRACE_STATUS, MSR_OUTPUT_BASE,
                                      MSR_OUTPUT_POINTERS, MSR_CR3_MATCH,
                                      MSR_LIMITS};

    trace_start(ON);
    CHECK_EQ(rdmsr(MSR_TRACE_STATUS) & 7, 5); /* all but ContextEn */
    for (size_t i = 0; i < ARRAY_SIZE(others); i++) {
        CHECK(write_faults(others[i], 0), "MSR %#x", others[i]);
    }
    CHECK(!write_faults(MSR_TRACE_CTL, ON), "the same value");
    CHECK(write_faults(MSR_TRACE_CTL, ON | TRACE_OS), "another value");
    CHECK(!write_faults(MSR_TRACE_CTL, TRACE_OS), "a stop with a change");
    CHECK_EQ(rdmsr(MSR_TRACE_STATUS) & 7, 0);
}

/* A PSB is late by one word of outcomes at most, which is eleven bytes. */
TEST(psb_period, "")
{
    for (int n = 0; n <= 5; n++) {
        long period = 2048 << n;
        Tally tally;

        trace_start(ON | TRACE_PSB(n));
        run(nops_64, 6 * 10 * period, USER_64, 0);
        tally = tally_packets(TRACE, trace_stop());
        CHECK_EQ(tally.taken, 6 * 10 * period - 1);
        CHECK_RANGE(tally.syncs, 1 + tally.size / (period + 11),
                    1 + tally.size / period);
    }
}

/* The same loop into one large range, as what the others must hold. */
static size_t reference(long passes)
{
    trace_start(ON);
    run(nops_64, passes, USER_64, 0);
    return trace_stop();
}

static void check_bytes(uint64_t address, size_t offset, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        CHECK(((uint8_t *)address)[i] == TRACE[offset + i], "byte %ld differs",
              offset + i);
    }
}

TEST(a_single_range_wraps, "")
{
    const uint64_t ring = SPARE_RAM + 64 * PAGE;
    size_t size = reference(10000);

    trace_set_output(ring, 0xff);
    wrmsr(MSR_TRACE_CTL, ON);
    run(nops_64, 10000, USER_64, 0);
    CHECK_EQ(trace_stop(), size % 256);
    check_bytes(ring, size - size % 256, size % 256);
    check_bytes(ring + size % 256, size - 256, 256 - size % 256);
}

/* Three regions of 1, 2 and 1 pages, the last of them in a second table. */
static void trace_through_tables(long passes, uint64_t flags,
                                 uint64_t last_flags)
{
    tables[0][0] = (SPARE_RAM + 70 * PAGE) | flags;
    tables[0][1] = (SPARE_RAM + 64 * PAGE) | flags | TOPA_PAGES_LOG(1);
    tables[0][2] = (uintptr_t)tables[1] | TOPA_END;
    tables[1][0] = (SPARE_RAM + 68 * PAGE) | last_flags;
    tables[1][1] = (uintptr_t)tables[0] | TOPA_END;
    trace_set_output((uintptr_t)tables[0], 0);
    wrmsr(MSR_TRACE_CTL, ON | TRACE_TOPA);
    run(nops_64, passes, USER_64, 0);
}

TEST(a_stop_cuts_the_trace_at_the_last_byte, "")
{
    reference(200000);
    trace_through_tables(200000, 0, TOPA_STOP);
    CHECK_EQ((uint32_t)rdmsr(MSR_TRACE_STATUS), TRACE_STOPPED);
    CHECK_EQ(trace_stop(), PAGE);
    CHECK_EQ(rdmsr(MSR_OUTPUT_BASE), tables[1]);
    CHECK_EQ((uint32_t)rdmsr(MSR_OUTPUT_POINTERS), 0x7f);
    check_bytes(SPARE_RAM + 70 * PAGE, 0, PAGE);
    check_bytes(SPARE_RAM + 64 * PAGE, PAGE, 2 * PAGE);
    check_bytes(SPARE_RAM + 68 * PAGE, 3 * PAGE, PAGE);
    CHECK_EQ(rdmsr(MSR_STATUS), 0);
}

TEST(the_tables_go_round, "")
{
    size_t size = reference(6 * 6 * PAGE);

    trace_through_tables(6 * 6 * PAGE, 0, 0);
    CHECK_EQ(trace_stop(), size - 5 * PAGE);
    CHECK_EQ(rdmsr(MSR_OUTPUT_BASE), tables[0]);
    CHECK_EQ((uint32_t)rdmsr(MSR_OUTPUT_POINTERS), 0xff);
    check_bytes(SPARE_RAM + 64 * PAGE, 5 * PAGE, size - 5 * PAGE);
}

/* It comes whatever IA32_PERF_GLOBAL_CTRL says, and the trace goes on. */
TEST(an_interrupt_for_each_marked_region, "")
{
    catch_interrupts(LVT_NMI);
    wrmsr(MSR_DEBUGCTL, BIT(11) | BIT(12));
    trace_through_tables(6 * 6 * PAGE, TOPA_INT, 0);
    trace_stop();
    CHECK_EQ(interrupt_count, 3);
    CHECK_EQ(interrupts[0].status, TOPA_PMI | BIT(58) | BIT(59));
    CHECK_EQ(interrupts[0].rip, nops_64);
}

TEST(a_masked_interrupt_is_kept, "")
{
    catch_interrupts(LVT_NMI | LVT_MASKED);
    trace_through_tables(6 * 2 * PAGE, TOPA_INT, 0);
    trace_stop();
    CHECK_EQ(interrupt_count, 0);
    catch_interrupts(LVT_NMI);
    asm volatile("pause" ::: "memory");
    CHECK_EQ(interrupt_count, 1);
}

static void check_error(uint64_t base, uint64_t pointers, uint64_t ctl)
{
    trace_set_output(base, pointers);
    wrmsr(MSR_TRACE_CTL, ON | ctl);
    run(nops_64, 50000, USER_64, 0);
    CHECK((uint32_t)rdmsr(MSR_TRACE_STATUS) == TRACE_ERROR && !skipped,
          "no error for %#lx, %#lx and the entry %#lx", base, pointers,
          tables[0][0]);
}

TEST(operational_errors, "")
{
    const uint64_t table = (uintptr_t)tables[0];
    const uint64_t bad_entries[] = {
        SPARE_RAM | BIT(1),
        SPARE_RAM | BIT(40),
        (SPARE_RAM + PAGE) | TOPA_PAGES_LOG(1),
        table | TOPA_END,
        APIC,
        0xfffe0000,
    };

    check_error(SPARE_RAM, 0x17f, 0);
    check_error(SPARE_RAM + 128, 0xff, 0);
    check_error(SPARE_RAM, 0xff | BIT(32 + 8), 0);
    check_error(APIC, 0xff, 0);
    check_error(APIC, 0, TRACE_TOPA);
    for (size_t i = 0; i < ARRAY_SIZE(bad_entries); i++) {
        tables[0][0] = bad_entries[i];
        check_error(table, 0, TRACE_TOPA);
    }
    tables[0][0] = tables[0][16] = SPARE_RAM;
    tables[0][1] = table | TOPA_END | TOPA_STOP;
    check_error(table + 128, 0, TRACE_TOPA);
    check_error(table, PAGE << 32, TRACE_TOPA);
    check_error(table, 0, TRACE_TOPA);
}
