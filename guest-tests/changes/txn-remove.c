/*
 * A TopDown group that is scheduled out reads PERF_METRICS once, and loses no
 * count by it. The kernel's msr:rdpmc tracepoint counts the reads.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <unistd.h>
#include <x86intrin.h>

#include "guest-tests/changes/topdown.h"

/* Without the transaction, slots and each of the four metrics read it. */
#define NEEDS_TXN_REMOVE "needs=txn-remove\nfails-with=reads is 5 "

#define MAX_SAMPLE_RATE "/proc/sys/kernel/perf_event_max_sample_rate"
#define CPU_TIME_PERCENT "/proc/sys/kernel/perf_cpu_time_max_percent"

enum {
    ATTEMPTS = 50,
    DISTURBED = -1
};

static int open_read_counter(void)
{
    struct perf_event_attr attr =
        event_attr(PERF_TYPE_TRACEPOINT,
                   read_number("/sys/kernel/tracing/events/msr/rdpmc/id"));
    int fd;

    attr.exclude_kernel = 0;
    fd = event_open(&attr, -1);
    MUST(ioctl(fd, PERF_EVENT_IOC_SET_FILTER, "msr == 0x20000000"));
    event_enable(fd);
    return fd;
}

static long context_switches(void)
{
    struct rusage usage;

    MUST(getrusage(RUSAGE_THREAD, &usage));
    return usage.ru_nvcsw + usage.ru_nivcsw;
}

/* Run a group, and return the reads of PERF_METRICS that stopping it takes. */
static long reads_to_stop(const Topdown *group, int counter)
{
    long switches = context_switches();
    uint64_t before, reads;

    event_enable(group->leader);
    work();
    before = event_read(counter);
    event_disable(group->leader);
    reads = event_read(counter) - before;
    return context_switches() == switches ? (long)reads : DISTURBED;
}

static void check_one_read(const Topdown *group)
{
    int counter = open_read_counter();
    long reads = DISTURBED;

    run_realtime();
    for (int i = 0; i < ATTEMPTS && reads == DISTURBED; i++) {
        reads = reads_to_stop(group, counter);
    }
    CHECK_EQ(reads, 1);
    check_group_shares(group);
}

TEST(one_read, NEEDS_TXN_REMOVE)
{
    Topdown group = topdown_open(slots_attr());

    check_one_read(&group);
}

/* Upstream has no such group: it refuses the metrics unless slots leads. */
TEST(software_leader, NEEDS_TXN_REMOVE "|opening event 0x8000")
{
    Topdown group =
        topdown_open(event_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY));

    check_one_read(&group);
}

/* Undoing a failed ADD removes events too, inside that other transaction. */
TEST(after_failed_add, NEEDS_TXN_REMOVE)
{
    struct perf_event_attr pinned = slots_attr();
    Topdown group;

    pinned.pinned = 1;
    group = topdown_open(pinned);
    event_enable(group.leader);
    work();
    fail_to_schedule_group();
    check_one_read(&group);
}

static void write_number(const char *path, long number)
{
    char text[32];

    snprintf(text, sizeof(text), "%ld", number);
    write_text(path, text);
}

/* The kernel takes a new rate only while it is free to lower it by itself. */
static void set_max_sample_rate(long rate)
{
    long percent = read_number(CPU_TIME_PERCENT);

    write_number(CPU_TIME_PERCENT, 99);
    write_number(MAX_SAMPLE_RATE, rate);
    write_number(CPU_TIME_PERCENT, percent);
}

static bool ends_throttled(Ring *ring)
{
    const struct perf_event_header *record;
    bool throttled = false;

    while ((record = ring_next(ring))) {
        throttled = record->type == PERF_RECORD_THROTTLE;
    }
    return throttled;
}

/* Throttled members are stopped but not yet updated, so each needs its turn. */
TEST(throttled, NEEDS_TXN_REMOVE)
{
    Topdown group = topdown_open(slots_attr());
    struct perf_event_attr sampler = cycles_attr();
    Ring *ring = ring_map(group.leader, 8);
    long rate = read_number(MAX_SAMPLE_RATE), reads = DISTURBED;
    int counter = open_read_counter();

    sampler.disabled = 0;
    sampler.sample_period = 5000;
    event_open(&sampler, group.leader);
    run_realtime();
    set_max_sample_rate(1);
    for (int i = 0; i < ATTEMPTS && reads == DISTURBED; i++) {
        reads = reads_to_stop(&group, counter);
        if (!ends_throttled(ring)) {
            reads = DISTURBED;
        }
    }
    set_max_sample_rate(rate);
    CHECK_EQ(reads, 1);
    check_group_shares(&group);
}

/* What the one read saved is what comes back when the task runs again. */
TEST(registers_survive_sleep, "")
{
    Topdown group = topdown_open(slots_attr());
    Ring *ring = ring_map(group.slots, 0);
    uint64_t before, after;

    event_enable(group.leader);
    work();
    before = __rdpmc((int)ring->page->index - 1);
    usleep(1000);
    after = __rdpmc((int)ring->page->index - 1);
    CHECK_RANGE(after, before + 1, 2 * before);
}
