/*
 * What Golden Cove and Gracemont have beyond Ice Lake, and what they lack. The
 * ROM runs on either.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <cpuid.h>

#include "hw-pmu/intel/tests/bare/buffer.h"
#include "hw-pmu/intel/tests/bare/trace.h"

#define LBR_KERNEL BIT(1)
#define LBR_USER BIT(2)
#define LBR_CALL_STACK (BIT(3) | BIT(19) | BIT(20) | BIT(21))
#define LBR_COND BIT(16)
#define LBR_OTHER BIT(22)

#define TRACE_FUP_ON_PTW BIT(5)
#define TRACE_PTW BIT(12)

extern const char calls_64[], calls_inner[], faults_64[], handle_fault[];

static bool faults(uint32_t msr, uint64_t value)
{
    long before = skipped;

    wrmsr(msr, value);
    return skipped > before;
}

static bool rdpmc_faults(uint32_t selector)
{
    long before = skipped;

    asm volatile("rdpmc" ::"c"(selector) : "rax", "rdx", "memory");
    return skipped > before;
}

TEST(identity, "")
{
    uint32_t eax, ebx, ecx, edx;

    __cpuid(0xa, eax, ebx, ecx, edx);
    CHECK_EQ(eax, 0x07300605);
    CHECK_EQ(ecx, 7);
    CHECK_EQ(edx, 0x8603);
    __cpuid(0x1a, eax, ebx, ecx, edx);
    CHECK_EQ(eax, is_e_core() ? 0x20000001 : 0x40000001);
    __cpuid_count(0x1c, 0, eax, ebx, ecx, edx);
    CHECK_EQ(eax, 0xb);
    CHECK_EQ(ebx, 7);
    CHECK_EQ(ecx, 7);
    CHECK_EQ(rdmsr(0x345), is_e_core() ? 0x74ff : 0xf4ff);
}

TEST(an_e_core_faults_for_what_it_lacks, "")
{
    static const uint64_t writes[][2] = {
        {MSR_PMC0 + 6, 0},          {MSR_FULL_PMC0 + 7, 0},
        {MSR_EVTSEL0 + 6, 0},       {MSR_FIXED0 + 3, 0},
        {MSR_METRICS, 0},           {MSR_GLOBAL_CTRL, BIT(6)},
        {MSR_GLOBAL_CTRL, BIT(35)}, {MSR_GLOBAL_CTRL, BIT(48)},
        {MSR_FIXED_CTRL, BIT(12)},  {MSR_PEBS_ENABLE, BIT(7)},
    };

    for (size_t i = 0; i < ARRAY_SIZE(writes); i++) {
        CHECK_EQ(faults(writes[i][0], writes[i][1]), is_e_core());
    }
    CHECK_EQ(rdpmc_faults(6), is_e_core());
    CHECK_EQ(rdpmc_faults(0x40000003), is_e_core());
    CHECK_EQ(rdpmc_faults(0x20000000), is_e_core());
    CHECK(!rdpmc_faults(5) && !rdpmc_faults(0x40000002), "it has these");
    CHECK(faults(MSR_LBR_SELECT, 0) && faults(MSR_LBR_FROM, 0),
          "the older LBR answers");
}

/* Returns how many entries the run made. */
static long record(uint64_t control, const void *code, uint32_t passes)
{
    long count = 0;

    pmu_clear();
    wrmsr(MSR_ARCH_LBR_CTL, control | 1);
    run(code, passes, USER_64, 0);
    wrmsr(MSR_ARCH_LBR_CTL, 0);
    while (count < 32 && rdmsr(MSR_ARCH_LBR_TO + count)) {
        count++;
    }
    return count;
}

/* One pass of the workload, and run()'s IRET, call and the return to it. */
TEST(each_filter_lets_one_type_in, "")
{
    static const long taken[] = {4, 1, 1, 1, 2, 3, 1};
    static const long types[] = {0, 2, 1, 4, 3, 5, 8};

    for (size_t i = 0; i < ARRAY_SIZE(taken); i++) {
        CHECK_EQ(record(LBR_USER | LBR_COND << i, branches_64, 1), taken[i]);
        CHECK_EQ(rdmsr(MSR_ARCH_LBR_INFO) >> 56 & 0x1f, 0x10 | types[i]);
    }
    CHECK_EQ(record(LBR_USER | LBR_COND, nops_64, 100), 32);
}

/* The workload faults three times, and each handler returns. */
TEST(a_source_in_another_ring_is_hidden, "")
{
    CHECK_EQ(record(LBR_KERNEL | LBR_OTHER, faults_64, 1), 4);
    CHECK_EQ(rdmsr(MSR_ARCH_LBR_TO + 3), handle_fault);
    CHECK_EQ(rdmsr(MSR_ARCH_LBR_FROM + 3), UINT64_MAX);
    CHECK_EQ(record(LBR_KERNEL | LBR_USER | LBR_OTHER, faults_64, 1), 8);
    CHECK_EQ(rdmsr(MSR_ARCH_LBR_FROM + 6), faults_64 + 2);
}

/* The workload leaves run() from inside two calls. */
TEST(entry_0_is_the_newest, "")
{
    CHECK_EQ(record(LBR_USER | LBR_CALL_STACK, calls_64, 1), 2);
    CHECK_EQ(rdmsr(MSR_ARCH_LBR_TO), calls_inner);
    CHECK_EQ(rdmsr(MSR_ARCH_LBR_FROM + 1), run_call_64);

    /* Linux restores a stack this way. */
    wrmsr(MSR_ARCH_LBR_TO + 1, 0x1234);
    wrmsr(MSR_ARCH_LBR_CTL, LBR_USER | LBR_CALL_STACK | 1);
    run(calls_64, 1, USER_64, 0);
    CHECK_EQ(rdmsr(MSR_ARCH_LBR_TO + 3), 0x1234);
}

TEST(the_depth_empties_and_limits_it, "")
{
    record(LBR_USER | LBR_COND, nops_64, 100);
    CHECK(faults(MSR_ARCH_LBR_DEPTH, 24) && faults(MSR_ARCH_LBR_DEPTH, 64),
          "a depth that CPUID does not offer");
    CHECK_EQ(rdmsr(MSR_ARCH_LBR_TO), nops_64);
    wrmsr(MSR_ARCH_LBR_DEPTH, 8);
    CHECK_EQ(rdmsr(MSR_ARCH_LBR_TO), 0);
    CHECK(faults(MSR_ARCH_LBR_TO + 8, 0) && !faults(MSR_ARCH_LBR_TO + 7, 0),
          "it is not 8 deep");
}

/* The ROM is linked low, and its addresses take 4 bytes of a FUP. */
TEST(ptwrite, "")
{
    static const uint8_t plain[] = {2, 0x12, 4, 3, 2, 1, 2, 0x32,
                                    4, 3,    2, 1, 8, 7, 6, 5};
    uint64_t value = 0x0506070801020304, ip;
    size_t size;

    trace_set_output(SPARE_RAM, SPARE_RAM - 1);
    wrmsr(MSR_TRACE_CTL, TRACE_EN | TRACE_OS | TRACE_PTW);
    asm volatile("ptwritel %k0; ptwriteq %1" ::"r"(value), "m"(value));
    size = trace_stop() - sizeof(plain);
    for (size_t i = 0; i < sizeof(plain); i++) {
        CHECK_EQ(TRACE[size + i], plain[i]);
    }

    trace_set_output(SPARE_RAM, SPARE_RAM - 1);
    wrmsr(MSR_TRACE_CTL, TRACE_EN | TRACE_OS | TRACE_PTW | TRACE_FUP_ON_PTW);
    asm volatile("lea 1f(%%rip), %0; 1: ptwritel %k1" : "=&r"(ip) : "r"(value));
    size = trace_stop();
    CHECK_EQ(TRACE[size - 10], 0x92);
    CHECK_EQ(TRACE[size - 5], 0x5d);
    CHECK_EQ(*(uint32_t *)&TRACE[size - 4], ip);

    /* Neither in a ring that is not traced, nor unless it is asked for. */
    for (int i = 0; i < 2; i++) {
        trace_set_output(SPARE_RAM, SPARE_RAM - 1);
        wrmsr(MSR_TRACE_CTL,
              TRACE_EN | (i ? TRACE_OS : TRACE_USER | TRACE_PTW));
        size = rdmsr(MSR_OUTPUT_POINTERS) >> 32;
        asm volatile("ptwriteq %0" ::"r"(value));
        CHECK_EQ(trace_stop(), size);
    }
}
