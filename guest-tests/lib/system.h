/*
 * CPUs, scheduling, memory, and the files of /proc and /sys, for selftests. Any
 * error fails the test.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_TESTS_LIB_SYSTEM_H
#define GUEST_TESTS_LIB_SYSTEM_H

#include <stddef.h>

/* Keep the calling thread on one CPU. */
void pin_to_cpu(int cpu);

/* In a hybrid, keep it on the P-cores, whose PMU an event is for by default. */
void keep_to_p_cores(void);

/* Make the calling thread SCHED_FIFO, so that ordinary tasks leave it alone. */
void run_realtime(void);

/* The number in a one-line file of /proc or /sys, in any C base. */
__attribute__((format(printf, 1, 2))) long read_number(const char *path_format,
                                                       ...);

void write_text(const char *path, const char *text);

/* Zeroed memory that can be written and run. */
char *map_code(size_t size);

/* Take a CPU offline and bring it back. */
void replug_cpu(int cpu);

#endif
