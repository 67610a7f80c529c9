/*
 * What each feature costs while a program runs.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef BENCH_LINEUP_H
#define BENCH_LINEUP_H

/* Add the figures of the cases that are asked for, if any. */
void compare_cases(const char *board);

#endif
