/*
 * The selftest harness without an operating system.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_INTEL_TESTS_BARE_REPORT_H
#define HW_PMU_INTEL_TESTS_BARE_REPORT_H

/* Reports in TAP on QEMU's debug console, then turns the machine off. */
__attribute__((noreturn)) void run_tests_and_exit(void);

#endif
