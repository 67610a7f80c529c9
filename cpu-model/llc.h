/*
 * The last-level cache, which the CPUs share. It includes their own caches and
 * knows who may have each line, so it is also what moves lines between them.
 *
 * No CPU ever changes another's caches. It leaves a letter, which the other
 * reads at its next branch.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef CPU_MODEL_LLC_H
#define CPU_MODEL_LLC_H

#include <glib.h>

#include "cpu-model/cache.h"
#include "cpu-model/core.h"

/* Physical lines have no more bits than this. */
#define LLC_LINE_BITS 36

typedef enum LetterKind {
    LETTER_DROP,  /* give the line up */
    LETTER_SHARE, /* keep it only for reading */
    LETTER_STALE, /* from the CPU itself: it has stored to cached code */
} LetterKind;

typedef struct Letter {
    uint64_t line : LLC_LINE_BITS;
    uint64_t kind : 2;
} Letter;

typedef struct Llc Llc;

typedef struct LlcMember {
    int has_mail;
    Llc *llc;
    unsigned number;
    const Cache *l1d, *l2; /* for snoops */
    GMutex lock;           /* of the mail */
    GArray *mail, *read;
} LlcMember;

/* Join the CPUs whose last level has so many @lines. */
void llc_join(LlcMember *member, uint64_t lines, const Cache *l1d,
              const Cache *l2);
void llc_leave(LlcMember *member);

/* The member has emptied its caches. The first one empties this cache too. */
void llc_reset(LlcMember *member);

/*
 * Bring @line to the member, to itself alone if it @writes. Returns where it
 * was, and sets @writable to whether no other member may have it.
 */
AccessSource llc_request(LlcMember *member, uint64_t line, bool writes,
                         bool *writable);

/* Drop @line, and tell the other members to. */
void llc_flush(LlcMember *member, uint64_t line);

void llc_post(LlcMember *to, uint64_t line, LetterKind kind);

static inline bool llc_has_mail(const LlcMember *member)
{
    return __atomic_load_n(&member->has_mail, __ATOMIC_RELAXED);
}

/* The Letters since the previous call. They last until the next one. */
const GArray *llc_take_mail(LlcMember *member);

#endif
