/*
 * Replay of the bug that upstream fixed in f9bdf1f95339: reading TopDown events
 * for a PEBS sample restarted the PMU inside its own interrupt handler, and the
 * auto-reload code warned.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <unistd.h>

#include "guest-tests/changes/topdown.h"

enum {
    PERIOD = 100000
};

TEST(precise_event_reads_topdown,
     "needs=sample-read-fix\n"
     "fails-with=WARNING.*arch/x86/events/intel/ds.c")
{
    Topdown group = topdown_open(slots_attr());
    struct perf_event_attr attr =
        event_attr(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS);
    const uint64_t *sample;
    uint64_t samples = 0, values[1 + 1 + METRICS + 1];
    Ring *ring;
    int fd;

    attr.disabled = 0;
    attr.precise_ip = 1;
    attr.sample_period = PERIOD;
    attr.sample_type = PERF_SAMPLE_READ;
    attr.read_format = PERF_FORMAT_GROUP;
    fd = event_open(&attr, group.leader);
    ring = ring_map(fd, 1);
    event_enable(group.leader);
    work();
    event_disable(group.leader);

    /* Both hold the number of members, slots, the metrics, instructions. */
    while ((sample = ring_next_sample(ring))) {
        check_shares(sample[1], &sample[2]);
        samples++;
    }
    CHECK_EQ(read(fd, values, sizeof(values)), sizeof(values));
    CHECK(samples > 0, "there were no samples");
    CHECK_EQ(samples, values[2 + METRICS] / PERIOD);
}
