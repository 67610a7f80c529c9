/*
 * What each architecture adds to the lifecycle test.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_TESTS_LIFECYCLE_LIFECYCLE_H
#define GUEST_TESTS_LIFECYCLE_LIFECYCLE_H

#include "guest-tests/lib/event.h"
#include "guest-tests/lib/harness.h"

#define STEPPED_CPU 0
#define SAMPLED_CPU 1

/* The most precise event for instructions. */
struct perf_event_attr instructions_attr(void);

/* Run a loop with the event on, and return the instructions that it took. */
uint64_t run_stretch(int fd);

/* On STEPPED_CPU: start, run something at each step, and find them all. */
typedef struct Tracing {
    void (*start)(void);
    void (*step)(void);
    void (*check)(int steps);
} Tracing;

/* NULL if run_stretch() does the tracing. */
extern const Tracing *const tracing;

#endif
