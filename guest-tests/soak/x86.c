/*
 * The soak on icelake: interrupts, PEBS and branch stacks by turns, with and
 * without the timing model. Counts and the number of samples must be exact.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <unistd.h>

#include "guest-tests/soak/soak.h"
#include "guest-tests/x86/measure.h"

#define RUNS 8
#define MOST_SAMPLES 1000

static void sample_once(void)
{
    struct perf_event_attr attr = event_attr(PERF_TYPE_RAW, INSTRUCTIONS);
    struct perf_event_attr cycles =
        event_attr(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES);
    long period = 1000 + random() % 20000, due = 1 + random() % MOST_SAMPLES;
    /* Linux may lengthen a period, so the run ends well inside one. */
    long passes = (due * period + period / 2) / NOPS_LENGTH, samples = 0;
    bool modelled = random() % 2;
    const uint64_t *sample;
    int fd, cycles_fd;
    Ring *ring;

    attr.sample_period = period;
    attr.precise_ip = random() % 3;
    attr.sample_type = PERF_SAMPLE_IP;
    if (random() % 4 == 0) {
        attr.sample_type |= PERF_SAMPLE_BRANCH_STACK;
        attr.branch_sample_type = PERF_SAMPLE_BRANCH_ANY;
    }
    fd = event_open(&attr, -1);
    ring = ring_map(fd, 256);
    cycles.disabled = !modelled;
    cycles_fd = event_open(&cycles, -1);

    measure(fd, nops_64, passes, false);
    for (; (sample = ring_next_sample(ring)); samples++) {
        CHECK_RANGE(sample[0], nops_address(0), nops_address(NOPS_LENGTH - 1));
    }
    CHECK_EQ(samples, due);
    CHECK_EQ(event_read(fd), nops_instructions(passes));
    if (modelled) {
        /* A cycle has five slots, and the loop's DEC and JNZ share one. */
        CHECK_RANGE(event_read(cycles_fd), passes * (NOPS_LENGTH - 1) / 5,
                    INT64_MAX);
    } else {
        CHECK_EQ(event_read(cycles_fd), 0);
    }
    ring_unmap(ring);
    close(cycles_fd);
    close(fd);
}

static void sample(__attribute__((unused)) int cpu)
{
    for (int run = 0; run < RUNS; run++) {
        sample_once();
    }
}

void soak_round(void)
{
    on_every_cpu(sample);
}
