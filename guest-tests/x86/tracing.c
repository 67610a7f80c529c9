/*
 * A Processor Trace of the calling thread.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-tests/x86/tracing.h"

#include <unistd.h>

#include "guest-tests/lib/harness.h"

#define DATA_PAGES 16

Trace trace_open(uint64_t config, size_t pages)
{
    struct perf_event_attr attr =
        event_attr(event_pmu_type("intel_pt"), config);
    Trace trace = {.fd = event_open(&attr, -1)};

    trace.ring = ring_map(trace.fd, DATA_PAGES);
    ring_map_aux(trace.ring, trace.fd, pages);
    return trace;
}

Tally trace_close(Trace trace)
{
    uint64_t size = trace.ring->page->aux_head;
    Tally tally;

    CHECK(size < trace.ring->page->aux_size, "the buffer is full");
    tally = tally_packets(trace.ring->aux, size);
    CHECK_EQ(tally.size, size);
    ring_unmap(trace.ring);
    MUST(close(trace.fd));
    return tally;
}
