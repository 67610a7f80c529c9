/*
 * What only x86 has of guest-tests/lib/patterns.h.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_TESTS_X86_PATTERNS_H
#define GUEST_TESTS_X86_PATTERNS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "guest-tests/lib/patterns.h"

/* Each runs its loop @passes times. */
void run_nops(long passes);       /* 98 NOPs */
void toss_coins(long passes);     /* a branch on a random bit */
void alternate(long passes);      /* the same on the pass's lowest bit */
void jump_at_random(long passes); /* an indirect jump to one of two places */
void jump_in_turn(long passes);   /* the same, to each in turn */
void recurse(long passes, long depth);
void divide(long passes);
void add_in_turn(long passes); /* 8 ADDSD, each of which needs the last */

/* A jump from each of so many pages of code, made at run time. */
typedef void Hops(void);
Hops *make_hops(long pages);

/* Load from, or store to, @count addresses that are @stride bytes apart. */
void scan(const void *start, long count, long stride);
void fill(void *start, long count, long stride);

/* In the order of PERF_METRICS: a workload that mostly fills each share. */
typedef struct Pattern {
    const char *name;
    void (*run)(long passes);
    long passes; /* for about a million cycles */
} Pattern;

#define SHARES 4
extern const Pattern topdown_patterns[SHARES];

#endif
