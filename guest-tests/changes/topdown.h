/*
 * Groups of TopDown events, for the tests of the changes that touch them.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_TESTS_CHANGES_TOPDOWN_H
#define GUEST_TESTS_CHANGES_TOPDOWN_H

#include "guest-tests/lib/event.h"
#include "guest-tests/lib/harness.h"
#include "guest-tests/x86/codes.h"

enum {
    METRICS = 4
};

#define METRIC_CONFIG(metric) (FIRST_METRIC + 0x100 * (metric))

typedef struct Topdown {
    int leader; /* may be slots */
    int slots;
    int metric[METRICS];
} Topdown;

struct perf_event_attr slots_attr(void);
struct perf_event_attr cycles_attr(void);

/*
 * Open a disabled group on the calling thread: @leader, then slots unless
 * @leader is that, then the metrics. They all inherit if the leader does.
 */
Topdown topdown_open(struct perf_event_attr leader);

void topdown_close(const Topdown *group);

/* Run enough code to give every enabled event something to count. */
void work(void);

/* Is the event in ERROR state, where it reads as end of file? */
bool is_in_error(int fd);

/* Fail unless the metrics share out some slots, to within their precision. */
void check_shares(uint64_t slots, const uint64_t metric[METRICS]);

/* The same for the counts of a group, which this stops. */
void check_group_shares(const Topdown *group);

/* Have the kernel try to schedule a second group, which cannot get slots. */
void fail_to_schedule_group(void);

#endif
