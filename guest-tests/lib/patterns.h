/*
 * Code and data that lean on one part of the timing model at a time. Each
 * architecture has the loops in its patterns.S.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_TESTS_LIB_PATTERNS_H
#define GUEST_TESTS_LIB_PATTERNS_H

#include <stdbool.h>

#define LINE_SIZE 64L
#define PAGE_SIZE 4096L

/* A jump from every other line of SPRAWL_LINES * 128 bytes of code. */
#define SPRAWL_LINES 1024
void sprawl(long passes);
void huddle(long passes); /* as many jumps, side by side */

/* Link @count nodes, @stride bytes apart, into one cycle in a random order. */
void *make_chain(long count, long stride);

/* Follow @steps links. On x86 the load is its second instruction, 3 bytes in.
 */
void *chase(void *node, long steps);

/* Zeroed memory whose pages are all there. */
void *allocate(long size);

/* With these, where the kernel puts a page cannot crowd a set of a cache. */
extern bool allocates_huge_pages;

#endif
