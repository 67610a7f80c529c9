/*
 * Replay of the bug that upstream fixed in 3dbde6957563: the metrics of a group
 * that could not be scheduled stayed on the CPU's books, until no TopDown group
 * could be scheduled there at all.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <unistd.h>

#include "guest-tests/changes/topdown.h"

/* The driver's INTEL_TD_METRIC_NUM: how many metrics a CPU may have. */
enum {
    METRIC_LIMIT = 8
};

TEST(group_after_failed_groups,
     "needs=metric-rollback-fix\nfails-with=no slots were counted")
{
    struct perf_event_attr attr = slots_attr();
    Topdown group;
    int blocker;

    pin_to_cpu(0);
    attr.pinned = 1;
    blocker = event_open(&attr, -1);
    event_enable(blocker);
    for (int i = 0; i < METRIC_LIMIT / METRICS; i++) {
        fail_to_schedule_group();
    }
    close(blocker);

    group = topdown_open(slots_attr());
    event_enable(group.leader);
    work();
    check_group_shares(&group);
}
