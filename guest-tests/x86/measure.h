/*
 * Runs a workload of known length under Linux. Programs that use this are
 * linked with -no-pie, so that 32-bit code can reach everything.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_TESTS_X86_MEASURE_H
#define GUEST_TESTS_X86_MEASURE_H

#include "guest-tests/lib/event.h"
#include "guest-tests/lib/harness.h"
#include "guest-tests/x86/codes.h"
#include "guest-tests/x86/loops.h"

/* Enable the group of @leader, run the workload, and disable the group. */
void measure(int leader, const void *code, uint32_t passes, bool is_32_bit);

/* What it retires around the workload. Two instructions come before it. */
#define MEASURE_ITSELF \
    ((Retired){8, .loads = 3, .stores = 2, .indirect_calls = 1, .far = 3})
#define MEASURE_LEAD_IN 2

/* The user-mode instructions in measuring so many passes of nops_64. */
static inline long nops_instructions(long passes)
{
    return passes * NOPS_LENGTH + 1 + MEASURE_ITSELF.insns;
}

#endif
