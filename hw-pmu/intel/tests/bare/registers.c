/*
 * The register interface: identity, write masks, status, RDPMC and the
 * threshold fields.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <cpuid.h>

#include "hw-pmu/intel/tests/bare/machine.h"

extern const char rdpmc_64[], divides_64[];

static bool write_faults(uint32_t msr, uint64_t value)
{
    skipped = 0;
    wrmsr(msr, value);
    return skipped;
}

static bool read_faults(uint32_t msr)
{
    skipped = 0;
    rdmsr(msr);
    return skipped;
}

TEST(identity, "")
{
    uint32_t eax, ebx, ecx, edx;

    __cpuid(0xa, eax, ebx, ecx, edx);
    CHECK_EQ(eax, 0x08300805);
    CHECK_EQ(ebx, 0);
    CHECK_EQ(ecx, 0xf);
    CHECK_EQ(edx, 0x8604);
    __cpuid(1, eax, ebx, ecx, edx);
    CHECK_EQ(ecx & 0x80008004, 0x80008004);
    CHECK_EQ(edx & BIT(21), BIT(21));
    __cpuid_count(4, 0, eax, ebx, ecx, edx);
    CHECK_EQ(((ebx >> 22) + 1) * 64 * (ecx + 1), 48 * 1024);
    CHECK_EQ(rdmsr(0x345), 0xf4c5);
    CHECK_EQ(rdmsr(0x1a0) & 0x1880, 0x80);
}

static void check_mask(uint32_t msr, uint64_t mask)
{
    for (int bit = 0; bit < 64; bit++) {
        uint64_t kept = mask & BIT(bit);

        CHECK(write_faults(msr, BIT(bit)) == !kept && rdmsr(msr) == kept,
              "bit %d of MSR %#x", bit, msr);
        wrmsr(msr, 0);
    }
}

TEST(write_masks, "")
{
    for (int i = 0; i < PLAIN_BLOCKS; i++) {
        const RegisterBlock *block = &writable_blocks[i];

        for (uint32_t n = 0; n < block->count; n++) {
            check_mask(block->first + n, block->mask);
        }
    }
    CHECK(!write_faults(MSR_DS_AREA, -BIT(47)), "a kernel address");
    CHECK(write_faults(MSR_METRICS, BIT(32)), "a level 2 metric");
}

TEST(read_only_and_absent_registers, "")
{
    static const uint32_t read_only[] = {MSR_STATUS, MSR_IN_USE, 0x345};
    static const uint32_t absent[] = {0x40,  0x60,  0xc9,  0x18e, 0x30d,
                                      0x4c9, 0x6a0, 0xde0, 0x14ce};

    for (size_t i = 0; i < ARRAY_SIZE(read_only); i++) {
        CHECK(!read_faults(read_only[i]) && write_faults(read_only[i], 0),
              "MSR %#x", read_only[i]);
    }
    for (size_t i = 0; i < ARRAY_SIZE(absent); i++) {
        CHECK(read_faults(absent[i]) && write_faults(absent[i], 0), "MSR %#x",
              absent[i]);
    }
}

TEST(narrow_writes_extend_the_sign, "")
{
    wrmsr(MSR_PMC0 + 3, 0x1234567880000001);
    CHECK_EQ(rdmsr(MSR_FULL_PMC0 + 3), 0xffff80000001);
    wrmsr(MSR_PMC0 + 3, 0x123456787fffffff);
    CHECK_EQ(rdmsr(MSR_PMC0 + 3), 0x7fffffff);
    wrmsr(MSR_FIXED0, 0x80000001);
    CHECK_EQ(rdmsr(MSR_FIXED0), 0x80000001);
    CHECK_EQ(skipped, 0);
}

TEST(status_is_set_and_reset, "")
{
    wrmsr(MSR_STATUS_SET, 0x4c01000f000000ff);
    CHECK_EQ(rdmsr(MSR_STATUS), 0x4c01000f000000ff);
    wrmsr(MSR_STATUS_RESET, 0x840000010000000f);
    CHECK_EQ(rdmsr(MSR_STATUS), 0x4801000e000000f0);
    CHECK_EQ(rdmsr(MSR_STATUS_RESET), 0);
    CHECK(write_faults(MSR_STATUS_SET, BIT(8)), "a ninth counter");
    CHECK(write_faults(MSR_STATUS_RESET, BIT(36)), "a fifth fixed counter");
}

TEST(in_use, "")
{
    CHECK_EQ(rdmsr(MSR_IN_USE), 0);
    program(5, INSTRUCTIONS, 0);
    program(FIXED + 2, USR, 0);
    CHECK_EQ(rdmsr(MSR_IN_USE), BIT(5) | BIT(34));
    program(5, INSTRUCTIONS | INT, 0);
    CHECK_EQ(rdmsr(MSR_IN_USE), BIT(5) | BIT(34) | BIT(63));
}

static long rdpmc_difference(uint32_t selector, uint64_t counters)
{
    uint32_t *words = (uint32_t *)scratch;

    words[0] = selector;
    skipped = 0;
    run(rdpmc_64, 1, USER_64, counters);
    return skipped ? -1 : (long)(words[2] - words[1]);
}

static void flip_user_rdpmc(void)
{
    asm volatile("mov %%cr4, %%rax; xor $0x100, %%rax; mov %%rax, %%cr4" ::
                     : "rax");
}

/* The first RDPMC, its store and the NOPs lie between the two values. */
TEST(rdpmc_in_user_mode, "")
{
    program(7, INSTRUCTIONS | USR, 0);
    program(FIXED, USR, 0);
    CHECK_EQ(rdpmc_difference(7, BIT(7)), 12);
    CHECK_EQ(rdpmc_difference(0x40000000, BIT(FIXED)), 12);
    CHECK_EQ(rdpmc_difference(0x20000000, 0), 0);
    CHECK_EQ(rdpmc_difference(8, 0), -1);
    CHECK_EQ(rdpmc_difference(0x40000004, 0), -1);
    CHECK_EQ(rdpmc_difference(0x20000001, 0), -1);
    flip_user_rdpmc();
    CHECK_EQ(rdpmc_difference(7, BIT(7)), -1);
    flip_user_rdpmc();
}

/* Each pass has one store, and a division that is longer than a cycle. */
TEST(cmask_invert_and_edge, "")
{
    const long passes = 1000;
    uint64_t cycles;

    program(0, STORES | USR | CMASK(1), 0);
    program(1, STORES | USR | CMASK(1) | INVERT, 0);
    program(2, STORES | USR | CMASK(1) | EDGE, 0);
    program(3, STORES | USR | CMASK(1) | EDGE | INVERT, 0);
    program(4, STORES | USR | CMASK(2), 0);
    program(5, INSTRUCTIONS | USR | CMASK(6) | INVERT, 0);
    program(6, CYCLES | USR | CMASK(1), 0);
    program(7, STORES | USR | INVERT, 0);
    program(FIXED + 1, USR, 0);
    run(divides_64, passes, USER_64, 0xff | BIT(FIXED + 1));

    /* The call from run() is one more store. */
    cycles = read_counter(FIXED + 1);
    CHECK_EQ(read_counter(0), passes + 1);
    CHECK_EQ(read_counter(1), cycles - (passes + 1));
    CHECK_EQ(read_counter(2), passes + 1);
    CHECK_RANGE(read_counter(3), passes + 1, passes + 2);
    CHECK_EQ(read_counter(4), 0);
    CHECK_EQ(read_counter(5), cycles);
    CHECK_EQ(read_counter(6), cycles);
    CHECK_EQ(read_counter(7), passes + 1);
}

TEST(an_unknown_event_counts_nothing, "")
{
    program(0, 0x0403 | USR, 0);
    program(1, 0x0403 | USR | CMASK(1) | INVERT, 0);
    run(nops_64, 100, USER_64, 3);
    CHECK_EQ(read_counter(0), 0);
    CHECK_EQ(read_counter(1), 0);
}
