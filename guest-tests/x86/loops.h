/*
 * Workloads of known length, and the exact events that should describe them.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_TESTS_X86_LOOPS_H
#define GUEST_TESTS_X86_LOOPS_H

#include <stdbool.h>
#include <stdint.h>

/* What some code retires, as its source shows. */
typedef struct Retired {
    long insns, loads, stores;
    long not_taken, taken, jumps, calls, indirect_jumps, indirect_calls;
    long returns, far;
} Retired;

typedef struct Workload {
    const char *name;
    const char *code[2]; /* 64-bit, 32-bit */
    Retired body;        /* without the END macro */
    Retired handlers;    /* in ring 0, for each run of the body */
} Workload;

#define DECLARE_WORKLOAD(name) extern const char name##_64[], name##_32[]
#define WORKLOAD(name)       \
#name,                   \
    {                        \
        name##_64, name##_32 \
    }

DECLARE_WORKLOAD(nops);
DECLARE_WORKLOAD(branches);
#define NOPS_LENGTH 10 /* instructions in one pass, with the loop's own */

/* The address of the instruction that follows so many of nops_64's own. */
uint64_t nops_address(long instructions);

extern char scratch[];

/* Those of loops.S. The last has no name. */
extern const Workload common_workloads[];

/* The exact events. The last is 0. */
extern const uint16_t exact_events[];

/* The code that an E-core has for one of those, or 0. */
uint16_t e_core_event(uint16_t event);

/* What one of those counts for @retired. */
long event_count(uint16_t event, const Retired *retired);

/* The same for a whole workload, in its own ring. */
long workload_count(uint16_t event, const Workload *workload, long passes);

#endif
