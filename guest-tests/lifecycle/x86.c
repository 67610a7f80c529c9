/*
 * The lifecycle test on icelake. The samples are large PEBS, so a snapshot
 * finds records in the buffer.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-tests/lifecycle/lifecycle.h"
#include "guest-tests/x86/measure.h"

#define STRETCH_PASSES 1000000

struct perf_event_attr instructions_attr(void)
{
    struct perf_event_attr attr = event_attr(PERF_TYPE_RAW, INSTRUCTIONS);

    attr.precise_ip = 2;
    return attr;
}

uint64_t run_stretch(int fd)
{
    measure(fd, nops_64, STRETCH_PASSES, false);
    return nops_instructions(STRETCH_PASSES);
}

const Tracing *const tracing = NULL;
