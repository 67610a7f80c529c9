/*
 * What perf's commands cost as people type them, from start to exit.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef BENCH_TYPED_H
#define BENCH_TYPED_H

void compare_typed_commands(const char *board);

#endif
