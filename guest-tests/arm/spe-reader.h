/*
 * Reads SPE's records. It shares nothing with the model, and needs only the C
 * library, so that the oracle on the host can use it too.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_TESTS_ARM_SPE_READER_H
#define GUEST_TESTS_ARM_SPE_READER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    CLASS_OTHER,
    CLASS_ACCESS,
    CLASS_BRANCH
};

/* What a record lacks is 0. */
typedef struct Sample {
    uint64_t pc, target, address, physical, time;
    uint32_t context[2];
    unsigned level, class, subclass, events, source;
    unsigned latency, wait;
} Sample;

typedef struct SpeReader {
    const uint8_t *next, *end;
    bool failed; /* at a packet that is unknown, or cut short */
} SpeReader;

/* Returns false at the end. */
bool spe_next(SpeReader *reader, Sample *sample);

#endif
