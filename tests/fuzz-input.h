/*
 * Reads a fuzzer's input as a series of numbers.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TESTS_FUZZ_INPUT_H
#define TESTS_FUZZ_INPUT_H

#include <stddef.h>
#include <stdint.h>

typedef struct Input {
    const uint8_t *data;
    size_t size;
} Input;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The next @bytes as a number. Past the end there are zeros. */
static inline uint64_t take(Input *input, unsigned bytes)
{
    uint64_t value = 0;

    for (; bytes > 0 && input->size > 0; bytes--, input->size--) {
        value = value << 8 | *input->data++;
    }
    return value;
}

#endif
