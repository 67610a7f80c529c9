/*
 * The frontend: the cache of decoded operations, the instruction cache behind
 * it, and what a branch costs. Code that is decoded already costs nothing.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef CPU_MODEL_FRONTEND_H
#define CPU_MODEL_FRONTEND_H

#include "cpu-model/tlb.h"

#define KNOWN_CODE_LINES 2048

/* Why the next instruction is late, as a bit for each of these signals. */
#define LATE(signal) (1u << (SIGNAL_LATE_##signal - SIGNAL_LATE_DECODE))

typedef struct Frontend {
    /* The virtual line that the decoders are in, until a branch is taken. */
    uint64_t decoding;
    uint64_t decoded;                  /* when they will have reached its end */
    uint64_t decoding_on;              /* where their latest branch went */
    uint32_t late_cycles, late_causes; /* for observer.c, which clears them */
    Cache operations, l1;
    uint64_t known[KNOWN_CODE_LINES]; /* of the nearer of those two */
} Frontend;

void frontend_init(Frontend *f, const CoreTiming *core);
void frontend_destroy(Frontend *f);
void frontend_reset(Frontend *f);

/* The next instruction starts at @address, or runs into the line there. */
void frontend_fetch(Timing *t, uint64_t address);

void frontend_drop(Frontend *f, uint64_t line);

/* The decoders have found a taken branch at @pc, which was foreseen. */
void frontend_decode_branch(Timing *t, uint64_t pc);

/* A branch of this @kind was not foreseen, as was found out at @resolved. */
void frontend_mispredict(Timing *t, Signal kind, uint64_t resolved);

/* Throw away what has been fetched, since the code has changed. */
void frontend_clear(Timing *t);

/* 0 if frontend_fetch() would do nothing for the line at @physical. */
static inline uint64_t frontend_unknown(const Frontend *f, uint64_t physical)
{
    uint64_t line = physical >> LINE_BITS;

    return f->known[line % KNOWN_CODE_LINES] ^ line;
}

#endif
