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
typedef struct PmuDisas {
    RetireGen *gen;
    Signal exits[2]; /* what the instruction is, by the exit that it takes */
    int exit;        /* the one being emitted, as in tcg_gen_goto_tb() */
    uint8_t operand; /* what its helper does at A0 */
} PmuDisas;

static void pmu_before_emit(struct DisasContext *s, X86DecodedInsn *decode);
static void pmu_after_emit(struct DisasContext *s);
static void pmu_repeats(struct DisasContext *s);
static void pmu_exit(struct DisasContext *s, bool may_leave);

#endif
