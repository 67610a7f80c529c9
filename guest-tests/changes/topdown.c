/*
 * Groups of TopDown events.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-tests/changes/topdown.h"

#include <unistd.h>

struct perf_event_attr slots_attr(void)
{
    return event_attr(PERF_TYPE_RAW, SLOTS);
}

struct perf_event_attr cycles_attr(void)
{
    return event_attr(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES);
}

Topdown topdown_open(struct perf_event_attr leader)
{
    struct perf_event_attr member = slots_attr();
    bool slots_leads =
        leader.type == member.type && leader.config == member.config;
    Topdown group = {.leader = event_open(&leader, -1)};

    member.disabled = 0;
    member.inherit = leader.inherit;
    member.enable_on_exec = leader.enable_on_exec;
    group.slots =
        slots_leads ? group.leader : event_open(&member, group.leader);
    for (int i = 0; i < METRICS; i++) {
        member.config = METRIC_CONFIG(i);
        group.metric[i] = event_open(&member, group.leader);
    }
    return group;
}

void topdown_close(const Topdown *group)
{
    for (int i = 0; i < METRICS; i++) {
        close(group->metric[i]);
    }
    if (group->slots != group->leader) {
        close(group->slots);
    }
    close(group->leader);
}

void work(void)
{
    for (volatile int i = 0; i < 100000; i++) {
    }
}

bool is_in_error(int fd)
{
    uint64_t values[16];

    return MUST(read(fd, values, sizeof(values))) == 0;
}

void check_shares(uint64_t slots, const uint64_t metric[METRICS])
{
    uint64_t error = slots * METRICS / 255, sum = 0;

    for (int i = 0; i < METRICS; i++) {
        sum += metric[i];
    }
    CHECK(slots > 0, "no slots were counted");
    CHECK_RANGE(sum, slots - error, slots + error);
}

void check_group_shares(const Topdown *group)
{
    uint64_t metric[METRICS];

    event_disable(group->leader);
    for (int i = 0; i < METRICS; i++) {
        metric[i] = event_read(group->metric[i]);
    }
    check_shares(event_read(group->slots), metric);
}

void fail_to_schedule_group(void)
{
    struct perf_event_attr pinned = slots_attr();
    Topdown group;

    pinned.pinned = 1;
    group = topdown_open(pinned);
    event_enable(group.leader);
    CHECK(is_in_error(group.leader), "two groups got the one slots counter");
    topdown_close(&group);
}
