/*
 * The lifecycle test on Arm. One CPU is traced throughout, so a snapshot
 * finds packets in its ETM and half a frame in the ETR. On armv9 the other CPU
 * also takes turns at SPE and BRBE.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <unistd.h>

#include "guest-tests/arm/decode.h"
#include "guest-tests/arm/profile.h"
#include "guest-tests/lifecycle/lifecycle.h"

#define STRETCH_ROUNDS 2000000
#define STACK_PERIOD 100003
#define STEP_ROUNDS 4000
#define AUX_PAGES 1024

static int fd;
static Ring *ring;

struct perf_event_attr instructions_attr(void)
{
    return event_attr(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS);
}

static void profile_stretch(void)
{
    Profile profile = profile_open(profile_attr(0));
    uint64_t taken = 0;
    Sample sample;

    run_enabled(profile.fd, divide, STRETCH_ROUNDS, NULL);
    for (; profile_next(&profile, &sample); taken++) {
        CHECK_EQ((sample.pc - (uintptr_t)divide) / 4,
                 (SPE_INTERVAL - 1 - BEFORE_LOOP_INSNS + taken * SPE_PERIOD) %
                     3);
    }
    CHECK_EQ(taken, SPE_SAMPLES_IN(3 * STRETCH_ROUNDS + 1 + RUN_ENABLED_INSNS));
    profile_close(&profile);
}

static void record_stretch(void)
{
    Profile profile = stacks_open(
        PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_USER, STACK_PERIOD);
    uint64_t records = 0;
    const Stack *stack;

    run_enabled(profile.fd, divide, STRETCH_ROUNDS, NULL);
    while ((stack = stacks_next(&profile))) {
        for (size_t i = 0; i < stack->count; i++, records++) {
            CHECK_EQ(stack->entries[i].to, (uintptr_t)divide);
        }
    }
    CHECK_RANGE(records, 3 * STRETCH_ROUNDS / STACK_PERIOD * 30, INT64_MAX);
    profile_close(&profile);
}

uint64_t run_stretch(int counter)
{
    if (access("/sys/bus/event_source/devices/arm_spe_0", F_OK) == 0) {
        profile_stretch();
        record_stretch();
    }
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
