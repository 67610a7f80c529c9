/*
 * A Processor Trace of the calling thread, in user mode.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_TESTS_X86_TRACING_H
#define GUEST_TESTS_X86_TRACING_H

#include "guest-tests/lib/event.h"
#include "guest-tests/x86/tally.h"

/* Bits of the event's configuration. */
#define PT_CYC (1 << 1)
#define PT_MTC (1 << 9 | 3 << 14)
#define PT_TSC (1 << 10)
#define PT_NORETCOMP (1 << 11)

typedef struct Trace {
    int fd; /* disabled at first */
    Ring *ring;
} Trace;

Trace trace_open(uint64_t config, size_t pages);

/* Close the event. Its trace must be whole. */
Tally trace_close(Trace trace);

#endif
