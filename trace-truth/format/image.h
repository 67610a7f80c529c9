/*
 * A sparse image of code: the bytes that were seen at each address.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TRACE_TRUTH_FORMAT_IMAGE_H
#define TRACE_TRUTH_FORMAT_IMAGE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define IMAGE_PAGE_SIZE 4096

typedef struct ImagePage {
    uint64_t address;
    uint8_t bytes[IMAGE_PAGE_SIZE];
    bool known[IMAGE_PAGE_SIZE];
} ImagePage;

/* The table's values are ImagePages. */
GHashTable *image_new(void);

/* Read up to the first byte that is not known, and return how many that is. */
size_t image_read(GHashTable *image, uint64_t address, void *data, size_t size);

/* Return whether the image held nothing, or something else, in any byte. */
bool image_write(GHashTable *image, uint64_t address, const void *data,
                 size_t size);

/* The same for one instruction of A64. */
bool image_get(GHashTable *image, uint64_t address, uint32_t *opcode);
bool image_set(GHashTable *image, uint64_t address, uint32_t opcode);

#endif
