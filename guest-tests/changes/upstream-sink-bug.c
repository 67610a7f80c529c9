/*
 * Two races in upstream's driver for a shared ETR, which the fix sink-drain
 * mends. The driver decides whether a CPU is the sink's last user, and only
 * later takes it off the count. Here CPU 0 is held in between, while CPU 1
 * acts.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <pthread.h>
#include <unistd.h>

#include "guest-tests/changes/stall.h"
#include "guest-tests/changes/tracer.h"

#define KEYS "boards=coresight\nneeds=sink-drain\nfails-with=trace was lost"

/* A busy host may keep CPU 1 away for as long as CPU 0 can be held. */
#define ATTEMPTS 5

static Tracer tracers[2];
static volatile uint64_t *stall;

static void *stop_first(__attribute__((unused)) void *unused)
{
    pin_to_cpu(0);
    *stall = STALL_ARMED;
    event_disable(tracers[0].fd);
    return NULL;
}

/* Have CPU 0 stop while CPU 1 does @action, and count the sources collected. */
static int race(void (*action)(int fd))
{
    pthread_t thread;
    int sources;

    pin_to_cpu(1);
    for (int cpu = 0; cpu < 2; cpu++) {
        tracers[cpu] = tracer_open(tracer_attr("tmc_etr0"), ANY, cpu);
        tracer_map(&tracers[cpu]);
    }
    event_enable(tracers[0].fd);
    if (action == event_disable) {
        event_enable(tracers[1].fd);
    }
    CHECK_EQ(pthread_create(&thread, NULL, stop_first, NULL), 0);
    while (*stall != STALL_HOLDING) {
        usleep(1000);
    }
    action(tracers[1].fd);
    *stall = STALL_OFF;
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

    stall = stall_after("tmc_update_etr_buffer");
    for (int i = 0; i < ATTEMPTS; i++) {
        lost += race(action) < 2;
    }
    CHECK(lost == 0, "trace was lost %d times of %d", lost, ATTEMPTS);
}

/* Each sees that the other is still there, so neither empties the sink. */
TEST(both_leave, KEYS)
{
    check_never_lost(event_disable);
}

/* One has stopped the sink, and the other joins it without starting it. */
TEST(late_join, KEYS)
{
    check_never_lost(event_enable);
}
