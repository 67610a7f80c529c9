/*
 * Decodes a test's own trace with OpenCSD. Only this program's code is known
 * to the decoder, which picks up again whenever execution returns to it.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_TESTS_ARM_DECODE_H
#define GUEST_TESTS_ARM_DECODE_H

#include <stdbool.h>
#include <stddef.h>

#include "guest-tests/arm/loops.h"
#include "guest-tests/lib/event.h"

#define MAX_LOOP_INSNS 512

typedef struct Tally {
    /* Within the loops of loops.h. */
    uint64_t instructions;
    uint64_t hits[MAX_LOOP_INSNS];
    uint32_t
        thread[MAX_LOOP_INSNS]; /* the context ID or VMID at the last hit */
    uint64_t exceptions[16];

    /* In the whole trace. */
    uint64_t lowest_address;
    uint64_t gaps;
    uint64_t address_packets;
    uint64_t syncs;
    uint64_t cycles;
    uint64_t timestamps;
    uint64_t first_time, last_time; /* checked never to go back */
    unsigned levels;                /* a bit for each exception level */

    uint32_t current_thread;
} Tally;

/* The ID that a cs_etm event traces under. This consumes its first records. */
int trace_id(Ring *ring);

/* Add the trace of source @id to @tally. Any decoder error fails the test. */
void decode(Tally *tally, int id, const void *frames, size_t size);

/* The index in Tally.hits of a loop's first instruction. */
size_t place_of(Loop *loop);

#endif
