/*
 * Records one CPU with ETE, SPE and BRBE at once, for the oracle of armv9. The
 * buffers end up in cpuN.ete, cpuN.spe and cpuN.brbe, which holds perf's
 * samples.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_TESTS_ARM_RECORDER_H
#define GUEST_TESTS_ARM_RECORDER_H

#include <stdbool.h>

#define RECORDER_SPE_INTERVAL 1024
#define RECORDER_STACK_PERIOD 20011

/*
 * Start the trace. Without the kernel there are no stacks, and the buffers of
 * the other two fill every few pages.
 */
void recorder_open(int cpu, bool with_kernel);

/* Of SPE and BRBE. */
void recorder_set_sampling(bool on);

void recorder_close(void);

#endif
