/*
 * The guest's side of tests/lifecycle-test.c. One CPU samples without a pause,
 * while the other obeys the host, which saves or resets the machine between its
 * commands. In the end no count, sample or packet may be missing.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-tests/lifecycle/lifecycle.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/reboot.h>
#include <time.h>
#include <unistd.h>

#define PERIOD 100003

/* The low bits of the ID of a CPU-time clock. */
#define CPUCLOCK_KIND 3
#define CPUCLOCK_VIRT 1

static atomic_long stretches;
static atomic_bool finishing;

static void *sample(__attribute__((unused)) void *unused)
{
    struct perf_event_attr attr = instructions_attr();
    uint64_t due = 0, samples = 0;
    Ring *ring;
    int fd;

    pin_to_cpu(SAMPLED_CPU);
    attr.sample_period = PERIOD;
    attr.sample_type = PERF_SAMPLE_IP;
    fd = event_open(&attr, -1);
    ring = ring_map(fd, 16);
    for (; !finishing; stretches++) {
        due += run_stretch(fd);
        while (ring_next_sample(ring)) {
            samples++;
        }
    }
    CHECK_EQ(event_read(fd), due);
    CHECK_EQ(samples, due / PERIOD);
    return NULL;
}

/* A thread's time in user mode, which only its CPU's timer advances. */
static long user_ticks(pthread_t thread)
{
    struct timespec spent;
    clockid_t clock;

    CHECK_EQ(pthread_getcpuclockid(thread, &clock), 0);
    MUST(clock_gettime((clock & ~CPUCLOCK_KIND) | CPUCLOCK_VIRT, &spent));
    return spent.tv_sec * 1000000000 + spent.tv_nsec;
}

static void take_step(pthread_t sampler)
{
    for (long start = stretches; stretches < start + 2;) {
        usleep(1000);
    }
    for (long start = user_ticks(sampler); user_ticks(sampler) == start;) {
        usleep(1000);
    }
    if (tracing) {
        tracing->step();
    }
    note("stepped");
}

TEST(as_the_host_commands, "boards=none")
{
    pthread_t sampler;
    char line[16];
    int steps = 0;

    pin_to_cpu(STEPPED_CPU);
    CHECK_EQ(pthread_create(&sampler, NULL, sample, NULL), 0);
    if (tracing) {
        tracing->start();
    }
    note("ready");
    while (fgets(line, sizeof(line), stdin) && strcmp(line, "finish\n") != 0) {
        if (strcmp(line, "reboot\n") == 0) {
            MUST(reboot(RB_AUTOBOOT));
        }
        take_step(sampler);
        steps++;
    }
    finishing = true;
    CHECK_EQ(pthread_join(sampler, NULL), 0);
    if (tracing) {
        tracing->check(steps);
    }
}
