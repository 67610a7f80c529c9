/*
 * The tests that `perfboard test` knows. docs/testing.md describes the keys.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LAUNCHER_SUITE_CATALOGUE_H
#define LAUNCHER_SUITE_CATALOGUE_H

#include <glib.h>
#include <stdbool.h>

typedef struct Test {
    char *name;
    GStrv argv;
    GStrv boards;   /* globs; empty for all */
    GStrv kernels;  /* the same */
    GStrv settings; /* KEY=VALUE for the board, cpus and memory included */
    char *append;
    unsigned timeout;
    bool slow, misuse;
    GStrv needs;
    GPtrArray *symptoms; /* a GRegex for each of those */
} Test;

/* An array of Test that lasts as long as the program. */
const GPtrArray *catalogue_load(const char *path);

/* Whether a test's boards or kernels include this one. */
bool globs_admit(char *const *globs, const char *name);

/* The first change that the test needs and is in @lacks, or NULL. */
const char *test_misses(const Test *test, char *const *lacks);

/* How the test fails for want of @change, which test_misses() has returned. */
const GRegex *test_symptom(const Test *test, const char *change);

#endif
