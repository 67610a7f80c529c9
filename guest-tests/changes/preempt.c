/*
 * A return probe wakes a real-time thread on the probed thread's own CPU.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-tests/changes/preempt.h"

#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

#include "guest-tests/lib/event.h"
#include "guest-tests/lib/harness.h"

enum {
    KPROBE_ON_RETURN = 1
};

static struct {
    struct pollfd probe;
    void (*action)(int);
    int argument;
    sem_t ready;
    pthread_t thread;
    atomic_bool woken;
} intruder;

static void *intrude(void *unused)
{
    (void)unused;
    run_realtime();
    sem_post(&intruder.ready);
    MUST(poll(&intruder.probe, 1, -1));
    intruder.woken = true;
    intruder.action(intruder.argument);
    return NULL;
}

void preempt_after(const char *function, void (*action)(int), int argument)
{
    struct perf_event_attr attr =
        event_attr(event_pmu_type("kprobe"), KPROBE_ON_RETURN);

    attr.kprobe_func = (uintptr_t)function;
    attr.exclude_kernel = 0;
    attr.sample_period = 1;
    attr.wakeup_events = 1;
    pin_to_cpu(0);
    intruder.probe = (struct pollfd){event_open(&attr, -1), POLLIN, 0};
    intruder.action = action;
    intruder.argument = argument;
    ring_map(intruder.probe.fd, 1);
    sem_init(&intruder.ready, 0, 0);
    CHECK_EQ(pthread_create(&intruder.thread, NULL, intrude, NULL), 0);
    MUST(sem_wait(&intruder.ready));
    event_enable(intruder.probe.fd);
}

void check_preempted(void)
{
    CHECK(intruder.woken, "the probe did not preempt its thread");
    CHECK_EQ(pthread_join(intruder.thread, NULL), 0);
}
