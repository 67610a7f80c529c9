/*
 * Make a race in the kernel go one way every time, whatever the host's load.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_TESTS_CHANGES_PREEMPT_H
#define GUEST_TESTS_CHANGES_PREEMPT_H

/*
 * When the calling thread next returns from the kernel's @function, run
 * @action(@argument) on another thread before it goes on. The kernel must be
 * preemptible there. This moves the caller to CPU 0.
 */
void preempt_after(const char *function, void (*action)(int), int argument);

/* Fail unless the action has begun, and wait for its end. */
void check_preempted(void);

#endif
