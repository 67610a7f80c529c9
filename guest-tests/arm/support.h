/*
 * What the tests of counting and of tracing both need.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_TESTS_ARM_SUPPORT_H
#define GUEST_TESTS_ARM_SUPPORT_H

#include <stddef.h>
#include <stdint.h>

/* A key for a test: the kernel runs at EL1, and not at EL2. */
#define AT_EL1 "set=machine=virt-10.0,gic-version=3"

/* The keys of a test for the board armv9. */
#define ARMV9 "boards=armv9\n"

/* Pages that have never been touched, so that each will fault once. */
void *fresh_pages(size_t count);

uint64_t virtual_time(void);

/* Run a 32-bit program whose code is at this address, and wait for it. */
#define COMPAT_ADDRESS 0x10000
void run_compat_program(void);

#endif
