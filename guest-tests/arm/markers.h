/*
 * Two instructions that do nothing, and that no compiler emits. The oracle
 * test compares what each CPU runs from the one to the other.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_TESTS_ARM_MARKERS_H
#define GUEST_TESTS_ARM_MARKERS_H

#define START_MARKER 0xd28f59df /* mov xzr, #0x7ace */
#define END_MARKER 0xd29c1a1f   /* mov xzr, #0xe0d0 */

#endif
