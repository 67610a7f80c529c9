/*
 * The soak on coresight: all CPUs sample their instructions while they trace
 * into the one ETR. A short run must decode to exactly its loops. A long one
 * wraps the buffer many times, and what is left must still decode.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <unistd.h>

#include "guest-tests/arm/decode.h"
#include "guest-tests/lib/event.h"
#include "guest-tests/lib/harness.h"
#include "guest-tests/soak/soak.h"

#define INST_RETIRED 0x08
#define SHORT_ROUNDS 4000
#define LONG_ROUNDS 20000000
#define PAGES 256

/* A round has two atoms, and a byte holds at least three of any kind. */
#define LEAST_ROUNDS_IN(bytes) ((bytes)*3 / 2)

static uint64_t rounds;

static uint64_t rounds_on(int cpu)
{
    return rounds + UINT64_C(4) * cpu;
}

static void sample(int cpu)
{
    struct perf_event_attr attr = event_attr(PERF_TYPE_RAW, INST_RETIRED);
    uint64_t due = THREE_TO_ONE_INSNS(rounds_on(cpu)) + RUN_ENABLED_INSNS;
    uint64_t samples = 0;
    Ring *ring;
    int fd;

    attr.sample_period = due / (100 + random() % 900);
    attr.sample_type = PERF_SAMPLE_IP;
    fd = event_open(&attr, -1);
    ring = ring_map(fd, 16);
    run_enabled(fd, three_to_one, rounds_on(cpu), NULL);
    while (ring_next_sample(ring)) {
        samples++;
    }
    CHECK_EQ(event_read(fd), due);
    CHECK_EQ(samples, due / attr.sample_period);
}

/* Returns in @traced the instructions of the loops in each CPU's trace. */
static void trace(uint64_t how_many, uint64_t traced[SOAK_CPUS])
{
    struct perf_event_attr attr = event_attr(event_pmu_type("cs_etm"), 0);
    Ring *rings[SOAK_CPUS], *last;
    size_t loop = place_of(three_to_one);
    int fds[SOAK_CPUS];

    for (int cpu = 0; cpu < SOAK_CPUS; cpu++) {
        fds[cpu] = (int)MUST(event_try_open(&attr, -1, cpu, -1));
        rings[cpu] = ring_map(fds[cpu], 1);
        ring_map_aux(rings[cpu], fds[cpu], PAGES);
        event_enable(fds[cpu]);
    }
    rounds = how_many;
    on_every_cpu(sample);
    for (int cpu = 0; cpu < SOAK_CPUS; cpu++) {
        event_disable(fds[cpu]);
    }

    /* The event that stops last gets the whole of the shared buffer. */
    last = rings[SOAK_CPUS - 1];
    for (int cpu = 0; cpu < SOAK_CPUS; cpu++) {
        Tally tally = {0};

        decode(&tally, trace_id(rings[cpu]), last->aux, last->page->aux_head);
        traced[cpu] = tally.instructions;
        /* One round in four runs the third instruction. */
        CHECK_RANGE(tally.hits[loop] - 4 * tally.hits[loop + 2], -4, 4);
        ring_unmap(rings[cpu]);
        close(fds[cpu]);
    }
}

void soak_round(void)
{
    uint64_t traced[SOAK_CPUS], sum = 0;

    trace(SHORT_ROUNDS, traced);
    for (int cpu = 0; cpu < SOAK_CPUS; cpu++) {
        CHECK_EQ(traced[cpu], THREE_TO_ONE_INSNS(rounds_on(cpu)));
    }
    trace(LONG_ROUNDS, traced);
    for (int cpu = 0; cpu < SOAK_CPUS; cpu++) {
        sum += traced[cpu];
    }
    /* Frames, syncs and the code after the loops take well under half. */
    CHECK_RANGE(sum, THREE_TO_ONE_INSNS(LEAST_ROUNDS_IN(PAGES * 4096 / 2)),
                THREE_TO_ONE_INSNS(rounds));
}
