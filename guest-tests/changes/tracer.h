/*
 * cs_etm events, and what their buffers say about the sink that they asked for.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_TESTS_CHANGES_TRACER_H
#define GUEST_TESTS_CHANGES_TRACER_H

#include "guest-tests/lib/event.h"
#include "guest-tests/lib/harness.h"

enum {
    ANY = -1
};

typedef struct Tracer {
    int fd;
    Ring *ring; /* NULL until tracer_map() */
} Tracer;

/* A pinned event, so that a refusal is final, for the sink of this name. */
struct perf_event_attr tracer_attr(const char *sink);

/* @thread or @cpu may be ANY. */
Tracer tracer_open(struct perf_event_attr attr, pid_t thread, int cpu);

void tracer_map(Tracer *tracer);

/* Has the sink let the event in? This consumes the event's records. */
bool tracer_was_admitted(const Tracer *tracer);

/* How many trace sources have data in the event's AUX buffer, or in either's.
 */
int tracer_sources(const Tracer *tracer);
int tracer_pair_sources(const Tracer *first, const Tracer *second);

#endif
