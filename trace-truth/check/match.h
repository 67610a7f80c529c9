/*
 * Follows a decode through one truth file, up to the first place where the two
 * differ.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TRACE_TRUTH_CHECK_MATCH_H
#define TRACE_TRUTH_CHECK_MATCH_H

#include <glib.h>
#include <stdio.h>

#include "trace-truth/check/step.h"

/* The length of the x86 instruction that @code starts with, or 0. */
typedef unsigned MatchMeasure(const uint8_t *code, size_t size,
                              unsigned code_bits);

typedef struct Match {
    uint64_t instructions; /* how many agreed */
    uint64_t exceptions;
    /* A decode may leave out exceptions, until it has shown one. */
    bool expects_exceptions;

    /* After a departure: what each side has, and where the truth says so. */
    char *truth_has;
    char *decode_has;
    uint64_t truth_line;

    MatchMeasure *measure;
    FILE *file;
    char *line;
    size_t line_size;
    uint64_t line_number;
    bool line_is_held;
    GQueue ahead;
    GHashTable *image;
    uint64_t true_context[CONTEXT_FIELDS];
    uint64_t decoded_context[CONTEXT_FIELDS];
} Match;

/* The match takes over @truth_file. */
Match *match_new(FILE *truth_file, MatchMeasure *measure);
void match_free(Match *match);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Match, match_free)

/* Take the decode's next step; return false if it departs from the truth. */
bool match_step(Match *match, const Step *step);

/* The decode has a gap, after which its context is not known. */
void match_forget_context(Match *match);

/* image_read() of the code as it was where the decode has come to. */
size_t match_read_code(Match *match, uint64_t address, void *data, size_t size);

#endif
