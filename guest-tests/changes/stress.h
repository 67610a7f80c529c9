/*
 * Between the parts of the stress test: the run, its steps, and a board's PMUs.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_TESTS_CHANGES_STRESS_H
#define GUEST_TESTS_CHANGES_STRESS_H

#include "guest-tests/lib/event.h"
#include "guest-tests/lib/harness.h"

typedef struct Kind {
    const char *name;
    struct perf_event_attr (*make)(void);
} Kind;

/* The kinds of event that only this architecture has, up to a nameless one. */
extern const Kind board_kinds[];

/* Fail unless the calling thread's CPU can still run the board's events. */
void check_board_recovered(void);

void steps_prepare(void);

/* For a worker: take a random step, and in the end drop its mappings. */
void steps_take(void);
void steps_leave(void);

/* Close every event, and fail unless each step and kind has succeeded. */
void steps_finish(void);

#define MAX_WORKERS 32

extern _Atomic pid_t worker_ids[MAX_WORKERS];
extern int workers, cpus;

/* The calling worker's next random number below @limit. */
unsigned pick(unsigned limit);

static inline bool one_in(unsigned odds)
{
    return pick(odds) == 0;
}

#endif
