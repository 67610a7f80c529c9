/*
 * The programs that the benchmark runs. Each is text for sh, in which $work is
 * the percentage of a usual run.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef BENCH_WORKLOADS_H
#define BENCH_WORKLOADS_H

#include <stdbool.h>

typedef struct Workload {
    const char *name;
    const char *command; /* one program, so that it can follow `perf record` */
    const char *prepare; /* writes its input into the current folder; or NULL */
    bool is_typed;       /* the typed commands run on it too */
} Workload;

enum {
    GZIP,
    WORKLOADS = 9
};

/* Of Debian, for those that the guest's image lacks. */
#define WORKLOAD_PACKAGES "gcc", "sqlite3", "xz-utils"

extern const Workload workloads[WORKLOADS];

#endif
