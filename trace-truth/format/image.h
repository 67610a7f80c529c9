/*
 * A sparse image of A64 code: the words that were seen at each address.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TRACE_TRUTH_FORMAT_IMAGE_H
#define TRACE_TRUTH_FORMAT_IMAGE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define IMAGE_PAGE_SIZE 4096
#define IMAGE_PAGE_WORDS (IMAGE_PAGE_SIZE / 4)

typedef struct ImagePage {
    uint64_t address;
    uint32_t words[IMAGE_PAGE_WORDS]; /* little-endian, as in memory */
    bool known[IMAGE_PAGE_WORDS];
} ImagePage;

/* The table's values are ImagePages. */
GHashTable *image_new(void);

bool image_get(GHashTable *image, uint64_t address, uint32_t *opcode);

/* Return whether the image held nothing, or something else, at @address. */
bool image_set(GHashTable *image, uint64_t address, uint32_t opcode);

#endif
