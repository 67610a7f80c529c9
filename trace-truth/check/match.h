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

typedef struct Match {
    uint64_t instructions; /* how many agreed */
    uint64_t exceptions;
    /* A decode may leave out exceptions, until it has shown one. */
    bool expects_exceptions;

    /* After a departure: what each side has, and where the truth says so. */
    char *truth_has;
    char *decode_has;
    uint64_t truth_line;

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
Match *match_new(FILE *truth_file);
void match_free(Match *match);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Match, match_free)

/* Take the decode's next step; return false if it departs from the truth. */
bool match_step(Match *match, const Step *step);

/* The decode has a gap, after which its context is not known. */
void match_forget_context(Match *match);

/* The code as it was at the point that the decode has reached. */
bool match_read_opcode(Match *match, uint64_t address, uint32_t *opcode);

#endif
