/*
 * Seeded random x86 programs, with every kind of branch and many of exception.
 * Those parts that run as 32-bit code would decode alike as 64-bit code, which
 * is what perf takes all of a 64-bit program for.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_TESTS_X86_RANDOM_CODE_H
#define GUEST_TESTS_X86_RANDOM_CODE_H

#include <stddef.h>
#include <stdint.h>

#define RANDOM_CODE_SIZE (128 << 10)
#define RANDOM_DATA_SIZE (64 << 10)
#define RANDOM_FUNCTIONS 16

/* Each fault is two bytes long, for its handler to skip. */
#define RANDOM_FAULT_LENGTH 2

typedef uint32_t RandomFunction(uint32_t random);

typedef struct RandomCode {
    uint8_t *start, *data; /* these and the stack must lie below 2 GiB */
    size_t size;
    RandomFunction *functions[RANDOM_FUNCTIONS];
} RandomCode;

/* Fill in the rest, from random(). */
void random_code_generate(RandomCode *program);

#endif
