/*
 * The soak: every CPU samples, and on Arm traces, for a quarter of an hour.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_TESTS_SOAK_SOAK_H
#define GUEST_TESTS_SOAK_SOAK_H

#include <stdlib.h>

#define SOAK_CPUS 8

/* Run @work in one process for each CPU, all at once, and wait for them. */
void on_every_cpu(void (*work)(int cpu));

/* Each architecture's checks, for some seconds. */
void soak_round(void);

#endif
