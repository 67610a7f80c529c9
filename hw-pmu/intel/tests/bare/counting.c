/*
 * The exact events, in both rings and both widths, against their source's
 * counts.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/tests/bare/machine.h"

#define PASSES 7

DECLARE_WORKLOAD(faults);
DECLARE_WORKLOAD(traps);
DECLARE_WORKLOAD(page_faults);
DECLARE_WORKLOAD(mmio);
DECLARE_WORKLOAD(stepped);
DECLARE_WORKLOAD(watched);
extern const char halts_64[];

/* Of the @counters, the first three count @event and the fixed one cycles. */
static void check_mode(const Workload *workload, uint16_t cs, uint16_t event,
                       uint64_t counters)
{
    bool user = cs & 3, narrow = cs == KERNEL_32 || cs == USER_32;
    long own = workload_count(event, workload, PASSES) +
               event_count(event, &RUN_IN_MODE);
    long kernel = PASSES * event_count(event, &workload->handlers) +
                  event_count(event, &RUN_IN_KERNEL);
    long expected[] = {user ? own : 0, kernel + (user ? 0 : own), kernel + own};

    program(0, event | USR, 0);
    program(1, event | OS, 0);
    program(2, event | USR | OS, 0);
    program(FIXED + 1, USR | OS, 0);
    run(workload->code[narrow], PASSES, cs, counters);
    for (int i = 0; i < 3; i++) {
        long count = (long)read_counter(i);

        CHECK(count == (counters & BIT(i) ? expected[i] : 0),
              "%s in segment %#x, event %#x, counter %d: %ld, expected %ld",
              workload->name, cs, event, i, count, expected[i]);
    }
}

/*
 * Counting cycles too changes how the code is translated, and nothing else. So
 * does a lone counter of instructions or branches, whose blocks are lumped.
 */
static void check(const Workload *workload)
{
    static const uint16_t segments[] = {KERNEL_64, KERNEL_32, USER_64, USER_32};

    for (size_t i = 0; i < ARRAY_SIZE(segments); i++) {
        for (const uint16_t *event = exact_events; *event; event++) {
            check_mode(workload, segments[i], *event, 7);
            check_mode(workload, segments[i], *event, 7 | BIT(FIXED + 1));
        }
        for (int counter = 0; counter < 3; counter++) {
            check_mode(workload, segments[i], INSTRUCTIONS, BIT(counter));
            check_mode(workload, segments[i], BRANCHES, BIT(counter));
        }
    }
}

TEST(common_workloads, "")
{
    for (const Workload *w = common_workloads; w->name; w++) {
        check(w);
    }
}

TEST(faulting_instructions_do_not_count, "")
{
    check(&(Workload){WORKLOAD(faults), .body = {.insns = 3},
                      .handlers = {10, .loads = 9, .stores = 6, .far = 3}});
}

TEST(trapping_instructions_count, "")
{
    check(&(Workload){WORKLOAD(traps), .body = {3, .far = 1},
                      .handlers = {1, .loads = 1, .far = 1}});
}

TEST(restarted_instructions_count_once, "")
{
    check(&(Workload){WORKLOAD(page_faults),
                      .body = {7, .loads = 1, .stores = 2, .far = 2},
                      .handlers = {12, .loads = 8, .stores = 4, .far = 4}});
}

TEST(device_accesses_count_once, "")
{
    check(&(Workload){WORKLOAD(mmio), .body = {4, .loads = 1, .stores = 1}});
}

/* Seven instructions trap, and TCG traps on each of the three elements too. */
TEST(single_steps_count_once, "")
{
    check(&(Workload){WORKLOAD(stepped),
                      .body = {12, .loads = 3, .stores = 4, .taken = 1},
                      .handlers = {10, .loads = 10, .far = 10}});
}

static void watch_writes(const void *address, uint64_t control)
{
    asm volatile("mov %0, %%dr0; mov %1, %%dr7" ::"r"(address), "r"(control));
}

TEST(watched_stores_count_once, "")
{
    watch_writes(scratch + 4096, 0x10001);
    check(&(Workload){WORKLOAD(watched), .body = {3, .stores = 1},
                      .handlers = {1, .loads = 1, .far = 1}});
    watch_writes(NULL, 0);
}

/* It sleeps for 2 ms each time, in which a real CPU could run millions. */
TEST(halt_counts_once_and_stops_the_cycles, "")
{
    const Workload halts = {.body = {5}};

    *apic(APIC_LVT_TIMER) = VECTOR_TIMER;
    program(FIXED, OS, 0);
    program(FIXED + 1, OS, 0);
    run(halts_64, PASSES, KERNEL_64, BIT(FIXED) | BIT(FIXED + 1));
    CHECK_EQ(read_counter(FIXED), workload_count(INSTRUCTIONS, &halts, PASSES) +
                                      2L * PASSES + RUN_IN_MODE.insns +
                                      RUN_IN_KERNEL.insns);
    CHECK_RANGE(read_counter(FIXED + 1), PASSES, 10000);
}

TEST(interrupts_add_nothing, "")
{
    const long passes = 5000000, periodic = 1 << 17;

    *apic(APIC_LVT_TIMER) = VECTOR_TIMER | periodic;
    *apic(APIC_TIMER_COUNT) = 100000;
    do {
        program(FIXED, USR, 0);
        program(0, FAR_BRANCHES | OS, 0);
        run(nops_64, passes, USER_64, BIT(FIXED) | BIT(0));
        CHECK_EQ(read_counter(FIXED), passes * NOPS_LENGTH + 3);
    } while (read_counter(0) < 3); /* the handler's IRETs show that it ran */
    *apic(APIC_TIMER_COUNT) = 0;
}

TEST(the_write_that_stops_counts_and_the_one_that_starts_does_not, "")
{
    program(0, INSTRUCTIONS | OS, 0);
    program(1, INSTRUCTIONS | OS, 0);
    asm volatile("mov $1, %%eax; wrmsr\n"
                 "mov $3, %%eax; wrmsr\n"
                 "mov $0, %%eax; wrmsr\n" ::"c"(MSR_GLOBAL_CTRL),
                 "d"(0)
                 : "eax");
    CHECK_EQ(read_counter(0), 4);
    CHECK_EQ(read_counter(1), 2);
}

TEST(every_counter_counts, "")
{
    uint64_t tsc = __builtin_ia32_rdtsc();

    for (int i = 0; i < 8; i++) {
        program(i, INSTRUCTIONS | USR, 0);
    }
    for (int i = 0; i < 4; i++) {
        program(FIXED + i, USR, 0);
    }
    run(nops_64, 1000, USER_64, 0xf000000ff);
    for (int i = 0; i < 8; i++) {
        CHECK_EQ(read_counter(i), 1000 * NOPS_LENGTH + 3);
    }
    CHECK_EQ(read_counter(FIXED), 1000 * NOPS_LENGTH + 3);
    CHECK_RANGE(read_counter(FIXED + 1), 1800, 3800);
    CHECK_RANGE(read_counter(FIXED + 2), 1, __builtin_ia32_rdtsc() - tsc);
    CHECK_EQ(read_counter(FIXED + 3), 5 * read_counter(FIXED + 1));
}
