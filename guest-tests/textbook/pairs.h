/*
 * Slow programs from the textbooks, each with its usual cure.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_TESTS_TEXTBOOK_PAIRS_H
#define GUEST_TESTS_TEXTBOOK_PAIRS_H

#include <stdbool.h>

typedef struct Pair {
    const char *name;
    /* The same work either way. The first call also sets up its data. */
    void (*run)(bool cured);
} Pair;

/* A NULL name ends them. */
extern const Pair pairs[];

#endif
