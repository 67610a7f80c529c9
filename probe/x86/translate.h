/*
 * What the x86 translator needs to know of translate.c.inc before it includes
 * it.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef PROBE_X86_TRANSLATE_H
#define PROBE_X86_TRANSLATE_H

#include "probe/common/translate.h"

/* A member of DisasContext. */
typedef struct ProbeX86Gen {
    ProbeGen *gen;
    Signal exits[2]; /* what the instruction is, by the exit that it takes */
    int exit;        /* the one being emitted, as in tcg_gen_goto_tb() */
    int skip;        /* how far that exit jumps, if it is direct */
    uint8_t operand; /* what the instruction's helper does at A0 */
    bool writes_cr3;
    X86DecodedInsn *decode; /* while its code is generated */
} ProbeX86Gen;

static void probe_x86_before_emit(struct DisasContext *s,
                                  X86DecodedInsn *decode);
static void probe_x86_after_emit(struct DisasContext *s);
static void probe_x86_repeats(struct DisasContext *s);
static void probe_x86_jump(struct DisasContext *s, int exit, int skip);
static void probe_x86_exit(struct DisasContext *s, bool may_leave);

#endif
