/*
 * Events of SPE and BRBE, and their buffers.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-tests/arm/profile.h"

#include <unistd.h>

#include "guest-tests/lib/harness.h"

#define AUX_PAGES 512
#define STACK_PAGES 512

struct perf_event_attr profile_attr(uint64_t config)
{
    struct perf_event_attr attr =
        event_attr(event_pmu_type("arm_spe_0"), config);

    attr.sample_period = SPE_INTERVAL;
    return attr;
}

Profile profile_open(struct perf_event_attr attr)
{
    Profile profile = {.fd = event_open(&attr, -1)};

    profile.ring = ring_map(profile.fd, 16);
    ring_map_aux(profile.ring, profile.fd, AUX_PAGES);
    profile.reader.next = profile.ring->aux;
    return profile;
}

void profile_close(Profile *profile)
{
    ring_unmap(profile->ring);
    close(profile->fd);
}

bool profile_next(Profile *profile, Sample *sample)
{
    const struct perf_event_mmap_page *page = profile->ring->page;
    bool found;

    CHECK_RANGE(page->aux_head, 0, page->aux_size - getpagesize());
    profile->reader.end = profile->ring->aux + page->aux_head;
    found = spe_next(&profile->reader, sample);
    CHECK(!profile->reader.failed, "a record of SPE is broken");
    return found;
}

Profile stacks_open(uint64_t filter, uint64_t period)
{
    struct perf_event_attr attr =
        event_attr(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS);
    Profile profile = {0};

    attr.sample_period = period;
    attr.sample_type = PERF_SAMPLE_BRANCH_STACK;
    attr.branch_sample_type =
        filter | PERF_SAMPLE_BRANCH_TYPE_SAVE | PERF_SAMPLE_BRANCH_HW_INDEX;
    attr.exclude_kernel = !(filter & PERF_SAMPLE_BRANCH_KERNEL);
    attr.exclude_hv = attr.exclude_kernel;
    profile.fd = event_open(&attr, -1);
    profile.ring = ring_map(profile.fd, STACK_PAGES);
    return profile;
}

const Stack *stacks_next(Profile *profile)
{
    return (const Stack *)ring_next_sample(profile->ring);
}
