/*
 * Bugs in upstream's x86 perf code that guest-kernel/fixes/linux/ mends.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <sched.h>
#include <unistd.h>

#include "guest-tests/changes/preempt.h"
#include "guest-tests/changes/topdown.h"
#include "guest-tests/lib/system.h"

#define NEEDS_LATE_METRIC "needs=late-metric\nfails-with="

/* Far more slots than work() takes, and far fewer than half a counter. */
#define SANE_SLOTS (INT64_C(1) << 32)

static void check_metric_joins(bool stopped)
{
    struct perf_event_attr attr = slots_attr();
    int slots = event_open(&attr, -1), metric;

    /* Every kernel restores the registers of a task that may use RDPMC. */
    ring_map(slots, 0);
    event_enable(slots);
    work();
    if (stopped) {
        event_disable(slots);
    }
    attr.config = METRIC_CONFIG(0);
    attr.disabled = 0;
    metric = event_open(&attr, slots);
    event_enable(slots);
    work();
    event_disable(slots);
    CHECK_RANGE(event_read(slots), 1, SANE_SLOTS);
    CHECK_RANGE(event_read(metric), 1, event_read(slots));
}

/* The sampling period of slots is taken for a saved value of PERF_METRICS. */
TEST(late_metric,
     NEEDS_LATE_METRIC "unchecked MSR access error: WRMSR to 0x329")
{
    check_metric_joins(true);
}

/*
 * The value from which slots counts up is taken for a count, and hides the true
 * ones. A context switch would end that, so none may come.
 */
TEST(metric_joins_running_slots, NEEDS_LATE_METRIC "read.metric. is 0,")
{
    run_realtime();
    check_metric_joins(false);
}

/* Turns of NOPs and then of divisions, with no read in between. */
TEST(shares_after_many_turns,
     "needs=frozen-metrics\nfails-with=read.retiring. is")
{
    const long turns = 500, passes = 200;
    const long retired = turns * passes * (100 + 1 + 2 + 1);
    struct perf_event_attr attr = slots_attr();
    int slots = event_open(&attr, -1), retiring;

    attr.config = METRIC_CONFIG(0);
    attr.disabled = 0;
    retiring = event_open(&attr, slots);
    for (long turn = 0; turn < 2 * turns; turn++) {
        long left = passes;

        event_enable(slots);
        if (turn < turns) {
            asm volatile("1: .fill 100, 1, 0x90; dec %0; jnz 1b" : "+r"(left));
        } else {
            asm volatile("1: divsd %%xmm1, %%xmm0; sqrtsd %%xmm0, %%xmm0;"
                         "dec %0; jnz 1b"
                         : "+r"(left)::"xmm0");
        }
        event_disable(slots);
    }
    CHECK_RANGE(event_read(retiring), retired * 0.98, retired * 1.02);
}

static void move_to_second_cpu(int thread)
{
    cpu_set_t second;

    CPU_ZERO(&second);
    CPU_SET(1, &second);
    MUST(sched_setaffinity(thread, sizeof(second), &second));
}

/*
 * A hardware event moves a software group to its PMU, leader first. A context
 * switch just then misses the siblings, which stay on the CPU that they were
 * on.
 */
TEST(moved_group,
     "needs=moved-group\nfails-with=Can't find any breakpoint slot")
{
    static uint64_t watched;
    struct perf_event_attr dummy =
        event_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY);
    struct perf_event_attr watchpoint = watchpoint_attr(&watched);
    struct perf_event_attr cycles = cycles_attr();
    int leader = event_open(&dummy, -1);

    event_enable(event_open(&watchpoint, leader));
    event_enable(leader);
    preempt_after("perf_remove_from_context", move_to_second_cpu, gettid());
    event_open(&cycles, leader);
    check_preempted();
}
