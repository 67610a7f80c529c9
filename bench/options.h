/*
 * The benchmark's command line.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include <glib.h>
#include <stdbool.h>

#define FULL_WORK 100

typedef struct Options {
    int rounds;
    int work; /* in percent */
    gboolean as_json, cpu_time;
    char *board; /* or NULL for all */
    char *cases, *workloads;
} Options;

extern Options options;

/* Ended by NULL. */
extern const char *const boards[];

/* Exits if they are wrong. */
void options_parse(int argc, char **argv);

/* Whether @list, which has commas, holds @name or is empty. */
bool is_listed(const char *list, const char *name);

#endif
