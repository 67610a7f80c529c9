/*
 * TopDown metrics may follow a slots event that is not the leader. They count
 * only while it does, and are stranded in ERROR state for good when it or the
 * leader is closed.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "guest-tests/changes/preempt.h"
#include "guest-tests/changes/topdown.h"

/* Upstream does not get as far as the symptom: it refuses the first metric. */
#define AFTER_CONSUMER(changes)          \
    "needs=slots-anywhere;" changes "\n" \
    "fails-with-slots-anywhere=opening event 0x8000\n"
#define NEEDS_EVENT_CAPS(symptom) \
    AFTER_CONSUMER("event-caps") "fails-with=" symptom
#define NEEDS_CONSUMER(symptom) "needs=slots-anywhere\nfails-with=" symptom

enum {
    CLOSED = -1
};

static struct perf_event_attr leader_attr(void)
{
    struct perf_event_attr attr = cycles_attr();

    attr.read_format = PERF_FORMAT_GROUP;
    return attr;
}

typedef struct GroupValues {
    uint64_t members, leader, slots, metric[METRICS];
} GroupValues;

static GroupValues read_group(int leader)
{
    GroupValues values = {};

    CHECK(MUST(read(leader, &values, sizeof(values))), "the leader is dead");
    return values;
}

static void close_event(int fd)
{
    MUST(close(fd));
}

static void check_stranded(int metric)
{
    CHECK(is_in_error(metric), "a metric outlived its group");
    event_enable(metric);
    CHECK(is_in_error(metric), "a stranded metric could be enabled");
}

TEST(slots_closed, NEEDS_EVENT_CAPS("outlived its group"))
{
    Topdown group = topdown_open(leader_attr());
    GroupValues before, after;

    event_enable(group.leader);
    work();
    before = read_group(group.leader);
    check_shares(before.slots, before.metric);
    close(group.slots);
    for (int i = 0; i < METRICS; i++) {
        check_stranded(group.metric[i]);
    }
    before = read_group(group.leader);
    work();
    after = read_group(group.leader);
    CHECK_EQ(after.members, 1);
    CHECK(after.leader > before.leader, "the leader stopped counting");
}

static void check_survivors(const Topdown *group)
{
    bool whole = group->leader != CLOSED && group->slots != CLOSED;
    int members = 1 + (group->slots != CLOSED);

    for (int i = 0; i < METRICS; i++) {
        if (group->metric[i] != CLOSED && whole) {
            event_read(group->metric[i]);
            members++;
        } else if (group->metric[i] != CLOSED) {
            check_stranded(group->metric[i]);
        }
    }
    if (group->slots != CLOSED) {
        event_read(group->slots);
    }
    if (group->leader != CLOSED) {
        CHECK_EQ(read_group(group->leader).members, members);
    }
}

/* Close the leader, slots and two metrics in the @order-th of their orders. */
static void close_in_order(int order, bool running)
{
    Topdown group = topdown_open(leader_attr());
    int *open[] = {&group.leader, &group.slots, &group.metric[0],
                   &group.metric[METRICS - 1]};

    if (running) {
        event_enable(group.leader);
    }
    for (int left = ARRAY_SIZE(open); left > 0; order /= left--) {
        int **next = &open[order % left];

        close(**next);
        **next = CLOSED;
        *next = open[left - 1];
        check_survivors(&group);
    }
    topdown_close(&group);
}

TEST(every_close_order, NEEDS_EVENT_CAPS("outlived its group"))
{
    for (int order = 0; order < 4 * 3 * 2; order++) {
        close_in_order(order, false);
        close_in_order(order, true);
    }
}

TEST(slots_disabled, NEEDS_EVENT_CAPS("counted without slots"))
{
    Topdown group = topdown_open(leader_attr());
    GroupValues before, after;
    uint64_t retired;

    event_enable(group.leader);
    work();
    event_disable(group.slots);
    retired = event_read(group.metric[0]);
    work();
    usleep(1000);
    work();
    CHECK(event_read(group.metric[0]) == retired,
          "a metric counted without slots");

    before = read_group(group.leader);
    event_enable(group.slots);
    work();
    after = read_group(group.leader);
    CHECK(after.metric[0] > before.metric[0], "the metrics did not resume");
    check_shares(after.slots, after.metric);
}

TEST(slots_closed_during_open, NEEDS_EVENT_CAPS("joined a group without"))
{
    Topdown group = topdown_open(leader_attr());
    struct perf_event_attr metric = event_attr(PERF_TYPE_RAW, METRIC_CONFIG(0));
    int error;

    close(group.metric[0]);
    preempt_after("perf_event_alloc", close_event, group.slots);
    error = event_try_open(&metric, 0, -1, group.leader) < 0 ? errno : 0;
    check_preempted();
    CHECK(error, "a metric joined a group without slots");
    CHECK_EQ(error, EINVAL);
}

TEST(inherited_copies, NEEDS_EVENT_CAPS("members is 5 "))
{
    struct perf_event_attr leader = leader_attr();
    int link[2];
    Topdown group;
    char byte;

    leader.inherit = 1;
    group = topdown_open(leader);
    event_enable(group.leader);
    MUST(socketpair(AF_UNIX, SOCK_STREAM, 0, link));
    if (MUST(fork()) == 0) {
        close(group.slots);
        close(link[0]);
        shutdown(link[1], SHUT_WR);
        _exit((int)read(link[1], &byte, 1));
    }
    CHECK_EQ(read(link[0], &byte, 1), 0);
    close(group.slots);

    /* This read fails unless the child's group has shrunk in the same way. */
    CHECK_EQ(read_group(group.leader).members, 1);
}

static void fork_and_exit(int exit_status)
{
    int status;

    if (MUST(fork()) == 0) {
        _exit(exit_status);
    }
    MUST(wait(&status));
    CHECK_EQ(status, W_EXITCODE(exit_status, 0));
}

static void fork_after_closing_slots(struct perf_event_attr leader)
{
    leader.inherit = 1;
    close(topdown_open(leader).slots);
    fork_and_exit(EXIT_SUCCESS);
}

TEST(fork_with_orphans, NEEDS_EVENT_CAPS("fork..: Invalid argument"))
{
    fork_after_closing_slots(leader_attr());
}

TEST(fork_with_orphans_of_leading_slots,
     "needs=event-caps\nfails-with=fork..: Invalid argument")
{
    fork_after_closing_slots(slots_attr());
}

/* Slots is gone, but the thread that forks has not yet lost its own copy. */
TEST(fork_during_close, NEEDS_EVENT_CAPS("fork..: Invalid argument"))
{
    struct perf_event_attr leader = leader_attr();
    Topdown group;

    leader.inherit = 1;
    group = topdown_open(leader);
    preempt_after("perf_remove_from_context", fork_and_exit, EXIT_SUCCESS);
    close(group.slots);
    check_preempted();
}

/* The descriptors survive the exec, so the new program looks at the metric. */
static void exec_after_closing_slots(struct perf_event_attr leader)
{
    Topdown group;

    leader.enable_on_exec = 1;
    group = topdown_open(leader);
    close(group.slots);
    MUST(dup2(group.metric[0], STDIN_FILENO));
    MUST(execlp("sh", "sh", "-c",
                "[ $(head -c 8 | wc -c) = 0 ] ||"
                "{ echo '# a stranded metric runs after exec'; exit 1; }",
                NULL));
}

TEST(exec_with_orphans, NEEDS_EVENT_CAPS("runs after exec"))
{
    exec_after_closing_slots(leader_attr());
}

TEST(exec_with_orphans_of_leading_slots,
     "needs=event-caps\nfails-with=runs after exec")
{
    exec_after_closing_slots(slots_attr());
}

/* A stranded metric is a leader, so anyone can build a new group under it. */
TEST(group_under_orphan,
     AFTER_CONSUMER("event-caps;flagged-leader") "fails-with-event-caps="
                                                 "outlived its group\n"
                                                 "fails-with=WARNING.* "
                                                 "(__perf_remove_from_context|"
                                                 "perf_group_d)")
{
    Topdown group = topdown_open(leader_attr());
    struct perf_event_attr attr = slots_attr();
    int orphan = group.metric[0], slots, metric;

    close(group.leader);
    check_stranded(orphan);
    slots = event_open(&attr, orphan);
    attr.config = METRIC_CONFIG(1);
    metric = event_open(&attr, orphan);
    close(slots);
    check_stranded(metric);
}

/* What the change is for: TopDown shares in the samples of another event. */
TEST(leader_sampling, NEEDS_CONSUMER("opening event 0x8000"))
{
    struct perf_event_attr leader = leader_attr();
    const GroupValues *sample;
    uint64_t slots = 0;
    int samples = 0;
    Topdown group;
    Ring *ring;

    leader.sample_period = 10000;
    leader.sample_type = PERF_SAMPLE_READ;
    group = topdown_open(leader);
    ring = ring_map(group.leader, 16);
    event_enable(group.leader);
    work();
    event_disable(group.leader);
    while ((sample = (const GroupValues *)ring_next_sample(ring))) {
        CHECK(sample->slots > slots, "slots stood still between samples");
        check_shares(sample->slots, sample->metric);
        slots = sample->slots;
        samples++;
    }
    CHECK_RANGE(samples, 2, read_group(group.leader).leader / 10000);
}

static void check_metric_refused(int leader)
{
    struct perf_event_attr metric = event_attr(PERF_TYPE_RAW, METRIC_CONFIG(0));

    CHECK(event_try_open(&metric, 0, -1, leader) < 0 && errno == EINVAL,
          "a metric was accepted without a counting slots event");
}

TEST(no_usable_slots, "")
{
    struct perf_event_attr cycles = cycles_attr(), slots = slots_attr();
    int leader = event_open(&cycles, -1);

    check_metric_refused(-1);
    check_metric_refused(leader);
    slots.sample_period = 100000;
    event_open(&slots, leader);
    check_metric_refused(leader);
}

/* Breakpoints ignore their config, so one can have that of slots. */
TEST(other_pmu_is_not_slots, NEEDS_CONSUMER("accepted without a counting"))
{
    static uint64_t watched;
    struct perf_event_attr cycles = cycles_attr();
    struct perf_event_attr fake = watchpoint_attr(&watched);
    int leader = event_open(&cycles, -1);

    fake.config = SLOTS;
    event_open(&fake, leader);
    check_metric_refused(leader);
    check_metric_refused(event_open(&fake, -1));
}
