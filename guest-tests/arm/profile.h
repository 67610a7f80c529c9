/*
 * A thread's own profile by SPE, and its own branch stacks by BRBE.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_TESTS_ARM_PROFILE_H
#define GUEST_TESTS_ARM_PROFILE_H

#include "guest-tests/arm/spe-reader.h"
#include "guest-tests/lib/event.h"

/* The bits of an arm_spe event's config. */
#define SPE_TIME (UINT64_C(1) << 0)
#define SPE_PHYSICAL (UINT64_C(1) << 1)
#define SPE_JITTER (UINT64_C(1) << 16)
#define SPE_BRANCHES (UINT64_C(1) << 32)
#define SPE_LOADS (UINT64_C(1) << 33)
#define SPE_STORES (UINT64_C(1) << 34)
#define SPE_DISCARD (UINT64_C(1) << 35)

/* The first sample is of the last instruction of an interval. */
#define SPE_INTERVAL 256
#define SPE_PERIOD (SPE_INTERVAL + 1)
#define SPE_SAMPLES_IN(instructions) (((instructions) + 1) / SPE_PERIOD)

/* PMSIDR_EL1 advises at least this. Linux 6.12 raises a shorter one to it. */
#define SPE_ADVISED_INTERVAL 1024

/* run_enabled() has so many of its instructions before the loop. */
#define BEFORE_LOOP_INSNS 3

typedef struct Profile {
    int fd;
    Ring *ring;
    SpeReader reader;
} Profile;

struct perf_event_attr profile_attr(uint64_t config);
Profile profile_open(struct perf_event_attr attr);
void profile_close(Profile *profile);

/* The next sample of a disabled event, whose buffer has not wrapped. */
bool profile_next(Profile *profile, Sample *sample);

typedef struct Stack {
    uint64_t count;
    uint64_t index;
    struct perf_branch_entry entries[]; /* newest first */
} Stack;

/* Samples every @period instructions. @filter has PERF_SAMPLE_BRANCH bits. */
Profile stacks_open(uint64_t filter, uint64_t period);
const Stack *stacks_next(Profile *profile);

#endif
