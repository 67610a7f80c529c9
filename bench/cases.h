/*
 * The boards that the benchmark measures, and the ways in which it runs a
 * workload on them.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef BENCH_CASES_H
#define BENCH_CASES_H

#include <stdbool.h>

typedef struct Case {
    const char *name;
    const char *boards; /* those that have it, or NULL for all */
    const char *perf;   /* the command that the workloads run under, or NULL */
    bool plain;         /* on unmodified QEMU */
    const char *plugin; /* with its arguments */
    const char *set;    /* a board key and its value */
    bool scales;        /* also time two busy vCPUs against one */
} Case;

/* The two yardsticks come first. */
enum {
    CASE_PLAIN,
    CASE_IDLE,
};

/* A NULL name ends each list. */
extern const Case cases[], typed_commands[];

bool case_is_for(const Case *how, const char *board);

#endif
