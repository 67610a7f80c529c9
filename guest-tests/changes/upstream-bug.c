/*
 * Reproducers for bugs that the stress test found in upstream code, and that
 * none of the changes mends. Each makes the kernel warn, so they suit no board
 * and `perfboard test` leaves them out.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <sched.h>
#include <unistd.h>

#include "guest-tests/changes/preempt.h"
#include "guest-tests/changes/topdown.h"

#define NO_BOARD "boards=none"

/* The sampling period of slots is taken for a saved value of PERF_METRICS. */
TEST(late_metric, NO_BOARD)
{
    struct perf_event_attr attr = slots_attr();
    int slots = event_open(&attr, -1);

    event_enable(slots);
    work();
    event_disable(slots);
    attr.config = METRIC_CONFIG(0);
    event_open(&attr, slots);
    event_enable(slots);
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
TEST(moved_group, NO_BOARD)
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
