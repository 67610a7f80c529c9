/*
 * The formatter packs the streams of many sources into 16-byte frames.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_CORESIGHT_FORMATTER_H
#define HW_CORESIGHT_FORMATTER_H

#include <stddef.h>
#include <stdint.h>

#define FRAME_SIZE 16

/* The most that formatter_put() writes for @length bytes of trace. */
#define FORMATTED_SIZE(length) (((length) / 14 + 2) * FRAME_SIZE)

/* All zeros is an empty formatter. */
typedef struct Formatter {
    uint8_t frame[FRAME_SIZE];
    uint8_t used;
    uint8_t id;
} Formatter;

/* Add trace. Write the frames that it completes, and return their size. */
size_t formatter_put(Formatter *f, uint8_t id, const uint8_t *data,
                     size_t length, uint8_t *frames);

/* Pad and write the unfinished frame, if any, and return its size. */
size_t formatter_flush(Formatter *f, uint8_t *frame);

#endif
