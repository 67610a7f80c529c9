/*
 * Event codes from Intel's tables, restated here rather than taken from the
 * model.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_TESTS_X86_CODES_H
#define GUEST_TESTS_X86_CODES_H

enum {
    INSTRUCTIONS = 0x00c0,
    BRANCHES = 0x00c4,
    COND = 0x11c4,
    COND_TAKEN = 0x01c4,
    COND_NOT_TAKEN = 0x10c4,
    NEAR_CALLS = 0x02c4,
    NEAR_RETURNS = 0x08c4,
    NEAR_TAKEN = 0x20c4,
    FAR_BRANCHES = 0x40c4,
    INDIRECT = 0x80c4,
    LOADS = 0x81d0,
    STORES = 0x82d0,

    CYCLES = 0x003c,
    BRANCH_MISSES = 0x00c5,
    LOAD_LATENCY = 0x01cd,
    L1D_REPLACEMENT = 0x0151,
    LLC_MISSES = 0x412e,
    SLOTS = 0x0400,
    FIRST_METRIC = 0x8000, /* and the others at steps of 0x100 */
};

#endif
