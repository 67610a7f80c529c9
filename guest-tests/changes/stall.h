/*
 * Make a race between two CPUs go one way, where interrupts are off and
 * preempt.h cannot.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_TESTS_CHANGES_STALL_H
#define GUEST_TESTS_CHANGES_STALL_H

#include <stdint.h>

enum {
    STALL_OFF,
    STALL_ARMED,
    STALL_HOLDING
};

/*
 * Returns a word. Once it is STALL_ARMED, the next CPU to return from the
 * kernel's @function makes it STALL_HOLDING, and spins there until it changes.
 * The kernel ends that spin itself after a quarter of a second at most.
 */
volatile uint64_t *stall_after(const char *function);

#endif
