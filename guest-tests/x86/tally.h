/*
 * Counts the packets of a Processor Trace, by the manual's opcodes. It needs no
 * C library, so that the bare-metal tests can use it too.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_TESTS_X86_TALLY_H
#define GUEST_TESTS_X86_TALLY_H

#include <stddef.h>
#include <stdint.h>

typedef struct Tally {
    long taken, not_taken;
    long tips, enables, disables;
    long events; /* FUPs outside PSB+ */
    long syncs, stops;
    long cycles;
    size_t size; /* of the packets that are whole and known */
} Tally;

Tally tally_packets(const uint8_t *trace, size_t size);

#endif
