/*
 * The last branch records: contents, filters, call stacks and freezing.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/tests/bare/machine.h"

#define NOT_KERNEL BIT(0)
#define NOT_USER BIT(1)
#define NO_KIND 0x1fcul
#define NOT_COND BIT(2)
#define NOT_FAR BIT(8)
#define CALL_STACK 0x3c4

extern const char calls_64[], calls_inner[], faults_64[];
extern const char handle_fault[], returns_astray_64[], watched_64[];

static uint64_t entry(uint32_t block, unsigned age)
{
    return rdmsr(block + (rdmsr(MSR_LBR_TOS) - age) % 32);
}

/* Returns how far the top of the stack moved. */
static uint64_t record(uint64_t select, const void *code, uint32_t passes)
{
    pmu_clear();
    wrmsr(MSR_LBR_SELECT, select);
    wrmsr(MSR_DEBUGCTL, 1);
    run(code, passes, USER_64, 0);
    wrmsr(MSR_DEBUGCTL, 0);
    return rdmsr(MSR_LBR_TOS);
}

/* A pass takes 9 slots: eight NOPs, and DEC with JNZ. */
TEST(the_latest_32_with_their_cycles, "")
{
    long cycles = 0;

    CHECK_EQ(record(NOT_KERNEL | (NO_KIND & ~NOT_COND), nops_64, 1001),
             1000 % 32);
    for (unsigned age = 0; age < 32; age++) {
        CHECK_EQ(entry(MSR_LBR_FROM, age), nops_64 + 10);
        CHECK_EQ(entry(MSR_LBR_TO, age), nops_64);
        CHECK_RANGE(entry(MSR_LBR_INFO, age), 1, 2);
        cycles += age < 30 ? (long)entry(MSR_LBR_INFO, age) : 0;
    }
    CHECK_EQ(cycles, 30 * 9 / 5);
}

/* One pass of the workload, and run()'s IRET, call and the return to it. */
TEST(kind_filters, "")
{
    static const long taken[] = {
        [2] = 4, [3] = 1, [4] = 2, [5] = 3, [6] = 1, [7] = 1, [8] = 1,
    };

    for (int bit = 2; bit <= 8; bit++) {
        CHECK_EQ(record(NOT_KERNEL | (NO_KIND & ~BIT(bit)), branches_64, 1),
                 taken[bit]);
        CHECK_EQ(record(NOT_KERNEL | BIT(bit), branches_64, 1),
                 13 - taken[bit]);
    }
}

/* The workload faults three times, and each handler returns. */
TEST(the_ring_is_the_destination_s, "")
{
    uint64_t only_far = NO_KIND & ~NOT_FAR;

    CHECK_EQ(record(only_far, faults_64, 1), 8);
    CHECK_EQ(record(only_far | NOT_KERNEL | NOT_USER, faults_64, 1), 0);
    CHECK_EQ(record(only_far | NOT_KERNEL, faults_64, 1), 4);
    CHECK_EQ(entry(MSR_LBR_TO, 3), run_call_64);
    CHECK_EQ(entry(MSR_LBR_TO, 2), faults_64 + 4);
    CHECK_EQ(record(only_far | NOT_USER, faults_64, 1), 4);
    CHECK_EQ(entry(MSR_LBR_FROM, 3), faults_64 + 2);
    CHECK_EQ(entry(MSR_LBR_TO, 3), handle_fault);
    CHECK_EQ(entry(MSR_LBR_FROM, 0), run_call_64 + 2);
}

/* The workload leaves run() from inside two calls. */
TEST(call_stack, "")
{
    CHECK_EQ(record(NOT_KERNEL | CALL_STACK, calls_64, 1), 2);
    CHECK_EQ(entry(MSR_LBR_TO, 0), calls_inner);
    CHECK_EQ(entry(MSR_LBR_FROM, 1), run_call_64);
    CHECK_EQ(entry(MSR_LBR_FROM, -1), 0);
    CHECK_EQ(record(NOT_KERNEL | CALL_STACK, branches_64, 100), 0);
}

/* Of the 26 taken branches, the 8 stray returns cannot be foreseen. */
TEST(mispredictions_are_marked, "")
{
    long marked = 0;

    program(0, 0x20c5 | USR, 0);
    wrmsr(MSR_LBR_SELECT, NOT_KERNEL);
    wrmsr(MSR_DEBUGCTL, 1);
    run(returns_astray_64, 8, USER_64, BIT(0));
    wrmsr(MSR_DEBUGCTL, 0);
    for (unsigned age = 0; age < 32; age++) {
        marked += (long)(entry(MSR_LBR_INFO, age) >> 63);
    }
    CHECK_RANGE(marked, 8, 16);
    CHECK_EQ(marked, read_counter(0));
}

/* The workload's second instruction stores to the watched word. */
TEST(a_debug_exception_turns_it_off, "")
{
    asm volatile("mov %0, %%dr0; mov %1, %%dr7" ::"r"(scratch + 4096),
                 "r"(0x10001ul));
    wrmsr(MSR_DEBUGCTL, 1 | BIT(11));
    run(watched_64, 1, USER_64, 0);
    asm volatile("mov %0, %%dr7" ::"r"(0ul));
    CHECK_EQ(rdmsr(MSR_DEBUGCTL), BIT(11));
    CHECK_EQ(entry(MSR_LBR_TO, 0), watched_64);
}

TEST(freeze_on_pmi, "")
{
    wrmsr(MSR_LBR_SELECT, NOT_KERNEL | (NO_KIND & ~NOT_COND));
    wrmsr(MSR_DEBUGCTL, 1 | BIT(11));
    program(0, COND_TAKEN | USR | INT, 9);
    run(nops_64, 20, USER_64, BIT(0));
    CHECK_EQ(rdmsr(MSR_LBR_TOS), 9);
    CHECK_EQ(rdmsr(MSR_STATUS), BIT(0) | BIT(58));
    CHECK_EQ(rdmsr(MSR_DEBUGCTL), 1 | BIT(11));

    wrmsr(MSR_STATUS_RESET, BIT(58));
    run(nops_64, 4, USER_64, 0);
    CHECK_EQ(rdmsr(MSR_LBR_TOS), 12);
}
