/*
 * The prefetcher. It follows streams of lines, up or down, and is always in
 * time: a miss that continues a stream is simply cheaper.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef CPU_MODEL_STREAM_H
#define CPU_MODEL_STREAM_H

#include "cpu-model/predictor.h"

/* A stream ends if this many other misses come before its next. */
#define STREAM_PATIENCE 16
#define STREAM_BITS 8

/* First-level misses, by a hash of their virtual line. */
typedef struct MissHistory {
    uint64_t count;
    struct {
        uint64_t line;
        uint64_t number;
    } recent[1 << STREAM_BITS];
} MissHistory;

static inline unsigned stream_place(uint64_t line)
{
    return hash_word(line) >> (64 - STREAM_BITS);
}

/* The host could not predict the answer, so this takes no branch on it. */
static inline unsigned stream_missed_lately(const MissHistory *history,
                                            uint64_t line)
{
    unsigned place = stream_place(line);

    return (history->recent[place].line == line) &
           (history->count - history->recent[place].number < STREAM_PATIENCE);
}

/* Note a miss on @line. Returns whether it continues a stream. */
static inline bool stream_follows(MissHistory *history, uint64_t line)
{
    bool follows = stream_missed_lately(history, line - 1) |
                   stream_missed_lately(history, line + 1);
    unsigned place = stream_place(line);

    history->recent[place].line = line;
    history->recent[place].number = ++history->count;
    return follows;
}

#endif
