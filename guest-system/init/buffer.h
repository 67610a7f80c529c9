/*
 * Byte buffers for the guest's init, which has only libc.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_SYSTEM_INIT_BUFFER_H
#define GUEST_SYSTEM_INIT_BUFFER_H

#include <stddef.h>
#include <sys/types.h>

/* Bytes go in at the end and come out at the start. */
typedef struct Buffer {
    char *memory;
    char *data;
    size_t size;
    size_t capacity;
} Buffer;

void buffer_append(Buffer *buffer, const void *data, size_t size);
void buffer_drop(Buffer *buffer, size_t size);

/* Append the result of one read(), and return that result. */
ssize_t buffer_read(Buffer *buffer, int fd);

/* Append a whole file, if it exists. */
void buffer_load(Buffer *buffer, const char *path);

#endif
