/*
 * cs_etm events and their buffers.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-tests/changes/tracer.h"

enum {
    AUX_PAGES = 256,
    FRAME_SIZE = 16,
    LAST_TRACE_ID = 0x6f
};

struct perf_event_attr tracer_attr(const char *sink)
{
    struct perf_event_attr attr = event_attr(event_pmu_type("cs_etm"), 0);

    attr.config2 =
        read_number("/sys/bus/event_source/devices/cs_etm/sinks/%s", sink);
    attr.pinned = 1;
    return attr;
}

Tracer tracer_open(struct perf_event_attr attr, pid_t thread, int cpu)
{
    return (Tracer){.fd = (int)MUST(event_try_open(&attr, thread, cpu, -1))};
}

void tracer_map(Tracer *tracer)
{
    tracer->ring = ring_map(tracer->fd, 1);
    ring_map_aux(tracer->ring, tracer->fd, AUX_PAGES);
}

/* The driver announces the trace ID once the whole path is enabled. */
bool tracer_was_admitted(const Tracer *tracer)
{
    const struct perf_event_header *record;
    bool admitted = false;

    while ((record = ring_next(tracer->ring))) {
        admitted |= record->type == PERF_RECORD_AUX_OUTPUT_HW_ID;
    }
    return admitted;
}

/* An even byte of a frame names a source if its low bit is set. */
static int count_new_sources(const Ring *ring, bool *seen)
{
    int sources = 0;

    CHECK_RANGE(ring->page->aux_head, 0, ring->page->aux_size);
    CHECK_EQ(ring->page->aux_head % FRAME_SIZE, 0);
    for (uint64_t i = 0; i < ring->page->aux_head; i += 2) {
        int id = ring->aux[i] >> 1;

        if ((ring->aux[i] & 1) && id > 0 && id <= LAST_TRACE_ID && !seen[id]) {
            seen[id] = true;
            sources++;
        }
    }
    return sources;
}

int tracer_sources(const Tracer *tracer)
{
    return tracer_pair_sources(tracer, tracer);
}

int tracer_pair_sources(const Tracer *first, const Tracer *second)
{
    bool seen[LAST_TRACE_ID + 1] = {};
    int sources = count_new_sources(first->ring, seen);

    return sources + count_new_sources(second->ring, seen);
}
