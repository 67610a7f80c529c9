/*
 * PEBS and TopDown events for the stress test.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <sched.h>
#include <unistd.h>

#include "guest-tests/changes/stress.h"
#include "guest-tests/changes/topdown.h"

#define E_CORES "/sys/devices/cpu_atom"

/* Single, auto-reload or large PEBS, as the period and the fields fall. */
static struct perf_event_attr make_pebs(void)
{
    struct perf_event_attr attr =
        event_attr(PERF_TYPE_HARDWARE, one_in(2) ? PERF_COUNT_HW_INSTRUCTIONS
                                                 : PERF_COUNT_HW_CPU_CYCLES);

    if (one_in(2) && access(E_CORES, F_OK) == 0) {
        attr.config |= (uint64_t)event_pmu_type("cpu_atom")
                       << PERF_PMU_TYPE_SHIFT;
    }
    attr.precise_ip = 1 + pick(2);
    attr.freq = one_in(4);
    attr.sample_period = attr.freq ? 100 : 100000 + pick(100000);
    attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID;
    if (one_in(2)) {
        attr.sample_type |=
            one_in(2) ? PERF_SAMPLE_READ : PERF_SAMPLE_CALLCHAIN;
    }
    return attr;
}

static struct perf_event_attr make_metric(void)
{
    return event_attr(PERF_TYPE_RAW, METRIC_CONFIG(pick(METRICS)));
}

const Kind board_kinds[] = {
    {"PEBS", make_pebs},
    {"slots", slots_attr},
    {"metric", make_metric},
    {},
};

static void check_e_core_recovered(void)
{
    struct perf_event_attr attr =
        event_attr(event_pmu_type("cpu_atom"), BRANCHES);
    int fd = event_open(&attr, -1);

    event_enable(fd);
    work();
    CHECK(event_read(fd) >= 100000, "an E-core does not count");
    close(fd);
}

void check_board_recovered(void)
{
    Topdown group;

    if (access(E_CORES, F_OK) == 0 &&
        sched_getcpu() >= read_number(E_CORES "/cpus")) {
        check_e_core_recovered();
        return;
    }
    group = topdown_open(slots_attr());
    event_enable(group.leader);
    work();
    check_group_shares(&group);
    topdown_close(&group);
}
