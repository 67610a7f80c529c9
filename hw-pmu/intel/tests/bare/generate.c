/*
 * Strings the fragments of fragments.S together at random, with conditional
 * branches over some of them.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/tests/bare/generate.h"

#include "hw-pmu/intel/tests/bare/machine.h"

#define FRAGMENTS_PER_PROGRAM 150

typedef struct Fragment {
    const uint8_t *start, *end;
} Fragment;

/* The plain ones come first, and are picked more often. */
extern const Fragment fragments[], plain_fragments_end[], fragments_end[];

static uint8_t code[3 * 4096] __attribute__((aligned(4096)));
static uint8_t *cursor;

static void emit(uint64_t bytes, int count)
{
    for (; count; count--, bytes >>= 8) {
        *cursor++ = bytes;
    }
}

static void emit_fragment(uint64_t *seed)
{
    const Fragment *end =
        next_random(seed) % 4 ? plain_fragments_end : fragments_end;
    const Fragment *f = &fragments[next_random(seed) % (end - fragments)];

    if (next_random(seed) % 8 == 0) {
        emit(0x70 + next_random(seed) % 16, 1); /* Jcc over it */
        emit(f->end - f->start, 1);
    }
    for (const uint8_t *byte = f->start; byte < f->end; byte++) {
        emit(*byte, 1);
    }
}

const void *generate_program(uint64_t *seed)
{
    /* It starts near the end of a page, so that it crosses into the next. */
    uint8_t *start = code + 4096 - next_random(seed) % 512, *loop;

    cursor = start;
    for (int reg = 0; reg < 4; reg++) {
        emit(0xb8 + reg, 1); /* MOV to EAX, ECX, EDX and EBX */
        emit(next_random(seed), 4);
    }
    loop = cursor;
    for (int i = 0; i < FRAGMENTS_PER_PROGRAM; i++) {
        emit_fragment(seed);
    }
    emit(0x850fcdff, 4); /* DEC EBP; JNZ */
    emit(loop - (cursor + 4), 4);
    emit(0xc3, 1); /* RET */
    return start;
}
