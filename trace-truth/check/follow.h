/*
 * Decoding a source with the library for its kind, into a Match.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TRACE_TRUTH_CHECK_FOLLOW_H
#define TRACE_TRUTH_CHECK_FOLLOW_H

#include "trace-truth/check/match.h"
#include "trace-truth/format/snapshot.h"

typedef struct Followed {
    uint64_t offset; /* how far into the trace the decode came */
    char *complaint; /* if the library gave up there; the caller frees it */
} Followed;

Followed follow_etm(Match *match, const SnapshotSource *source, GBytes *trace);
Followed follow_pt(Match *match, GBytes *trace);

#endif
