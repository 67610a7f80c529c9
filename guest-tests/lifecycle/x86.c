/*
 * The lifecycle test on icelake. The samples are large PEBS, so a snapshot
 * finds records in the buffer. The sampled thread is traced meanwhile.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-tests/lifecycle/lifecycle.h"
#include "guest-tests/x86/measure.h"
#include "guest-tests/x86/tracing.h"

#define STRETCH_PASSES 1000000
#define TRACE_PAGES 256

/* At most so many returns and branches lie around the loop. */
#define OTHER_OUTCOMES 10

struct perf_event_attr instructions_attr(void)
{
    struct perf_event_attr attr = event_attr(PERF_TYPE_RAW, INSTRUCTIONS);

    attr.precise_ip = 2;
    return attr;
}

uint64_t run_stretch(int fd)
{
    Trace trace = trace_open(PT_TSC | PT_MTC, TRACE_PAGES);

    event_enable(trace.fd);
    measure(fd, nops_64, STRETCH_PASSES, false);
    event_disable(trace.fd);
    CHECK_RANGE(trace_close(trace).taken, STRETCH_PASSES - 1,
                STRETCH_PASSES + OTHER_OUTCOMES);
    return nops_instructions(STRETCH_PASSES);
}

const Tracing *const tracing = NULL;
