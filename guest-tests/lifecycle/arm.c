/*
 * The lifecycle test on coresight. One CPU is traced throughout, so a snapshot
 * finds packets in its ETM and half a frame in the ETR.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-tests/arm/decode.h"
#include "guest-tests/lifecycle/lifecycle.h"

#define STRETCH_ROUNDS 2000000
#define STEP_ROUNDS 4000
#define AUX_PAGES 1024

static int fd;
static Ring *ring;

struct perf_event_attr instructions_attr(void)
{
    return event_attr(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS);
}

uint64_t run_stretch(int counter)
{
    run_enabled(counter, three_to_one, STRETCH_ROUNDS, NULL);
    return THREE_TO_ONE_INSNS(STRETCH_ROUNDS) + RUN_ENABLED_INSNS;
}

static void start(void)
{
    struct perf_event_attr attr = event_attr(event_pmu_type("cs_etm"), 0);

    fd = (int)MUST(event_try_open(&attr, -1, STEPPED_CPU, -1));
    ring = ring_map(fd, 1);
    ring_map_aux(ring, fd, AUX_PAGES);
    event_enable(fd);
}

static void step(void)
{
    three_to_one(STEP_ROUNDS, NULL);
}

static void check(int steps)
{
    Tally tally = {0};

    event_disable(fd);
    decode(&tally, trace_id(ring), ring->aux, ring->page->aux_head);
    CHECK_EQ(tally.instructions, steps * THREE_TO_ONE_INSNS(STEP_ROUNDS));
}

const Tracing *const tracing = &(const Tracing){start, step, check};
