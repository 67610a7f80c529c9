/*
 * The SLOTS counter and PERF_METRICS.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/tests/bare/machine.h"

#define SLOTS_COUNTER (FIXED + 3)
#define WITH_METRICS (BIT(SLOTS_COUNTER) | BIT(48))

extern const char divides_64[], products_64[];

static long share(int which)
{
    return (uint8_t)(rdmsr(MSR_METRICS) >> 8 * which);
}

static void check_whole(void)
{
    CHECK_EQ(share(0) + share(1) + share(2) + share(3), 255);
    CHECK_EQ(rdmsr(MSR_METRICS) >> 32, 0);
}

/* A pass takes 24 cycles, and 9 of their 120 slots retire. */
TEST(shares_of_a_known_loop, "")
{
    program(SLOTS_COUNTER, USR, 0);
    CHECK_EQ(rdmsr(MSR_METRICS), 0);
    run(products_64, 100000, USER_64, WITH_METRICS);
    CHECK_RANGE(read_counter(SLOTS_COUNTER), 12000000, 12010000);
    CHECK_RANGE(share(0), 19, 20);
    CHECK_RANGE(share(3), 235, 236);
    check_whole();
}

TEST(shares_always_add_up, "")
{
    for (uint32_t passes = 1; passes < 300; passes++) {
        program(SLOTS_COUNTER, USR, 0);
        wrmsr(MSR_METRICS, 0);
        run(passes % 2 ? branches_64 : divides_64, passes, USER_64,
            WITH_METRICS);
        check_whole();
    }
}

TEST(metrics_need_their_own_enable_and_the_ring, "")
{
    program(SLOTS_COUNTER, USR, 0);
    run(nops_64, 1000, USER_64, BIT(SLOTS_COUNTER));
    run(nops_64, 1000, USER_64, BIT(48));
    run(nops_64, 1000, KERNEL_64, WITH_METRICS);
    CHECK_EQ(rdmsr(MSR_METRICS), 0);
}

/* As many slots again, which all retire, halve the restored share. */
TEST(restored_metrics_keep_their_weight, "")
{
    program(SLOTS_COUNTER, USR, 0);
    for (uint64_t slots = 0; slots < COUNTER_MASK; slots = slots * 7 + 1) {
        wrmsr(MSR_FIXED0 + 3, slots);
        wrmsr(MSR_METRICS, 0x7f410a35);
        CHECK_EQ(rdmsr(MSR_METRICS), 0x7f410a35);
    }
    wrmsr(MSR_FIXED0 + 3, 900000);
    wrmsr(MSR_METRICS, 0xff000000);
    run(nops_64, 100000, USER_64, WITH_METRICS);
    CHECK_RANGE(share(3), 127, 128);
    CHECK_RANGE(share(0), 127, 128);
}

TEST(a_slots_overflow_leaves_the_metrics_alone, "")
{
    program(SLOTS_COUNTER, USR, 1000);
    run(products_64, 100000, USER_64, WITH_METRICS);
    CHECK_EQ(rdmsr(MSR_STATUS), BIT(SLOTS_COUNTER));
    CHECK_RANGE(share(0), 19, 20);
}

TEST(metrics_overflow_past_48_bits_of_slots, "")
{
    program(SLOTS_COUNTER, USR, 1000);
    wrmsr(MSR_METRICS, 0xff00);
    run(nops_64, 1000, USER_64, WITH_METRICS);
    CHECK_EQ(rdmsr(MSR_STATUS), WITH_METRICS);
    CHECK_EQ(rdmsr(MSR_METRICS), 0xff00);
}
