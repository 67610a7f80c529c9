/*
 * The throughput of two busy vCPUs against one.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef BENCH_SCALING_H
#define BENCH_SCALING_H

void compare_vcpus(const char *board);

#endif
