/*
 * Where a trace unit puts its bytes. The trace bus is one such place.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_CORESIGHT_SINK_H
#define HW_CORESIGHT_SINK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct TraceSink {
    /* Take whole packets of the source with this trace @id. */
    void (*write)(void *opaque, uint8_t id, const uint8_t *data, size_t length);
    /* The name of what would now store those packets, or NULL. */
    const char *(*name)(void *opaque, uint8_t id);
    void *opaque;
    bool is_raw; /* it stores the bytes of one source, with no frames or ID */
} TraceSink;

#endif
