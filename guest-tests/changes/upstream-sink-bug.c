/*
 * Reproducers for two races in upstream's driver for a shared ETR, which none
 * of the changes mends. The driver decides whether a CPU is the sink's last
 * user, and only later takes it off the count. Each fails when trace is lost.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "guest-tests/changes/tracer.h"

#define NO_BOARD "boards=none"
#define ATTEMPTS 200

static Tracer tracers[2];
static atomic_int arrived;

/* Meet the other CPU, and set off at about the same time. */
static void meet(void)
{
    for (arrived++; arrived < 2;) {
        usleep(0);
    }
    for (volatile long i = random() % 20000; i > 0; i--) {
    }
}

static void *stop_first(__attribute__((unused)) void *unused)
{
    pin_to_cpu(0);
    meet();
    event_disable(tracers[0].fd);
    return NULL;
}

/* Have CPU 0 stop while CPU 1 does @action, and count the sources collected. */
static int race(void (*action)(int fd))
{
    pthread_t thread;
    int sources;

    pin_to_cpu(1);
    arrived = 0;
    for (int cpu = 0; cpu < 2; cpu++) {
        tracers[cpu] = tracer_open(tracer_attr("tmc_etr0"), ANY, cpu);
        tracer_map(&tracers[cpu]);
    }
    event_enable(tracers[0].fd);
    if (action == event_disable) {
        event_enable(tracers[1].fd);
    }
    CHECK_EQ(pthread_create(&thread, NULL, stop_first, NULL), 0);
    meet();
    action(tracers[1].fd);
    CHECK_EQ(pthread_join(thread, NULL), 0);
    event_disable(tracers[1].fd);
    sources = tracer_pair_sources(&tracers[0], &tracers[1]);
    for (int cpu = 0; cpu < 2; cpu++) {
        ring_unmap(tracers[cpu].ring);
        close(tracers[cpu].fd);
    }
    return sources;
}

static void check_never_lost(void (*action)(int fd))
{
    int lost = 0;

    for (int i = 0; i < ATTEMPTS; i++) {
        lost += race(action) < 2;
    }
    CHECK(lost == 0, "trace was lost %d times of %d", lost, ATTEMPTS);
}

/* Each sees that the other is still there, so neither empties the sink. */
TEST(both_leave, NO_BOARD)
{
    check_never_lost(event_disable);
}

/* One has stopped the sink, and the other joins it without starting it. */
TEST(late_join, NO_BOARD)
{
    check_never_lost(event_enable);
}
