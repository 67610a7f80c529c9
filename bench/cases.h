/*
 * What the benchmark runs, and the ways in which it runs it.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef BENCH_CASES_H
#define BENCH_CASES_H

#include <stdbool.h>

typedef struct Workload {
    const char *name;
    const char *command; /* for sh; $work is the percentage of a full run */
} Workload;

enum {
    GZIP,
    INTERPRETER,
    CHASE,
    STARTS,
    WORKLOADS
};

extern const Workload workloads[WORKLOADS];

#define GZIP_INPUT "head -c $((work * 5000)) /usr/bin/bash"

typedef struct Case {
    const char *name;
    const char *board;  /* NULL for all */
    const char *perf;   /* the command that the workloads run under, or NULL */
    bool plain;         /* on unmodified QEMU */
    const char *cache;  /* for snapshots; NULL for a real boot */
    const char *plugin; /* of that QEMU, with its arguments */
    const char *set;    /* a board key and its value */
    bool scales;        /* also time two busy vCPUs against one */
} Case;

/* The first is the yardstick. A NULL name ends them. */
extern const Case cases[];

#endif
