/*
 * The branch trace store.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <cpuid.h>

#include "hw-pmu/intel/tests/bare/buffer.h"
#include "hw-pmu/intel/tests/bare/interrupts.h"
#include "hw-pmu/intel/tests/bare/trace.h"

#define RECORD 24L
#define USER_ONLY (DEBUGCTL_BTS | DEBUGCTL_BTS_OFF_OS)
#define BASE (KERNEL_ALIAS + (uintptr_t)buffer)

extern const char handle_leave[];

static void prepare(long room, long threshold)
{
    buffer_start(0, 0, 0);
    debug_store.bts[0] = debug_store.bts[1] = BASE;
    debug_store.bts[2] = BASE + room * RECORD;
    debug_store.bts[3] = BASE + threshold * RECORD;
}

/* Returns how many records the index stands at. */
static long record(uint64_t debugctl, long passes)
{
    wrmsr(MSR_DEBUGCTL, debugctl);
    run(nops_64, passes, USER_64, 0);
    wrmsr(MSR_DEBUGCTL, 0);
    return (long)(debug_store.bts[1] - BASE) / RECORD;
}

static void check_record(long n, uint64_t from, const char *to)
{
    CHECK_EQ(buffer[3 * n], from);
    CHECK_EQ(buffer[3 * n + 1], to);
    CHECK_EQ(buffer[3 * n + 2], 0);
}

TEST(identity, "")
{
    uint32_t eax, ebx, ecx, edx;

    __cpuid(1, eax, ebx, ecx, edx);
    CHECK_EQ(ecx & BIT(4), BIT(4));
}

/* The IRET into the ring, the call, the loop's taken branches, the return. */
TEST(user_mode, "")
{
    prepare(100, 101);
    CHECK_EQ(record(USER_ONLY, 3), 5);
    check_record(0, (uintptr_t)run_call_64 - 2, run_call_64);
    check_record(1, (uintptr_t)run_call_64, nops_64);
    check_record(2, nops_address(NOPS_LENGTH - 1), nops_64);
    check_record(3, nops_address(NOPS_LENGTH - 1), nops_64);
    check_record(4, nops_address(NOPS_LENGTH - 1) + 2, run_call_64 + 2);
}

/* The call of run(), the INT n that ends it, and its return. */
TEST(kernel_mode, "")
{
    prepare(100, 101);
    CHECK_EQ(record(DEBUGCTL_BTS | DEBUGCTL_BTS_OFF_USR, 3), 3);
    check_record(1, (uintptr_t)run_call_64 + 2, handle_leave);
}

TEST(it_needs_both_bits, "")
{
    prepare(100, 101);
    CHECK_EQ(record(BIT(6), 3), 0);
    CHECK_EQ(record(BIT(7), 3), 0);
}

TEST(a_full_buffer_wraps_or_waits, "")
{
    prepare(100, 101);
    CHECK_EQ(record(USER_ONLY, 250 - 2), 50);
    check_record(49, nops_address(NOPS_LENGTH - 1) + 2, run_call_64 + 2);
    prepare(100, 101);
    buffer[3 * 100] = 7;
    CHECK_EQ(record(USER_ONLY | DEBUGCTL_BTINT, 250), 100);
    check_record(1, (uintptr_t)run_call_64, nops_64);
    CHECK_EQ(buffer[3 * 100], 7);
}

static long drained;

static void drain(uint64_t rip)
{
    CHECK_EQ(debug_store.bts[1], BASE + 50 * RECORD);
    CHECK_EQ(rip, nops_64);
    CHECK_EQ(rdmsr(MSR_STATUS), 0);
    drained++;
    debug_store.bts[1] = BASE;
    *apic(APIC_LVT_PMI) = LVT_NMI;
}

/* Each return from the handler is a record too. */
TEST(the_threshold_interrupts, "")
{
    prepare(100, 50);
    on_pmi = drain;
    *apic(APIC_LVT_PMI) = LVT_NMI;
    CHECK_EQ(record(USER_ONLY | DEBUGCTL_BTINT, 1000), 1000 + 2 + 20 - 20 * 50);
    CHECK_EQ(drained, 20);
}
