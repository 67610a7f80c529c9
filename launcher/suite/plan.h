/*
 * Which tests run, on which board and kernel, and what each is expected to do.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LAUNCHER_SUITE_PLAN_H
#define LAUNCHER_SUITE_PLAN_H

#include "launcher/suite/catalogue.h"
#include "launcher/boot/machine.h"

typedef enum {
    VERDICT_PASSED,
    VERDICT_FAILED,
    VERDICT_EXPECTED_FAILURE,
    VERDICT_SKIPPED,
    VERDICT_COUNT,
} Verdict;

/* One test on one board with one kernel. */
typedef struct Trial {
    char *name;
    const Test *test;
    const Board *board;
    const char *kernel;
    const char *lacks; /* a change that it needs and the kernel lacks */
    char *machine_key; /* the same for trials that can share a boot */
    const Machine *machine;
    bool may_pass; /* the user's kernel or perf may have what it lacks */

    /* The result */
    bool our_fault; /* QEMU would not start this machine */
    Verdict verdict;
    unsigned rounds; /* those that went as expected */
    int bisect_status;
    char *reason; /* one line, or NULL */
    char *log;
    double seconds;
} Trial;

/*
 * An array of Trial, with those that share a boot together. Only a shard can be
 * empty.
 */
GPtrArray *plan_make(const Options *options);

/* Give each trial its machine, building any kernel that is needed. */
void plan_equip(GPtrArray *plan, const Options *options);

/* Add the verdicts of the first @finished trials to @counts. */
void plan_count(const GPtrArray *plan, guint finished,
                unsigned counts[VERDICT_COUNT]);

#endif
