/*
 * Byte buffers for the guest's init.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-system/init/buffer.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "guest-system/init/protocol.h"
#include "guest-system/init/support.h"

static void reserve(Buffer *buffer, size_t room)
{
    size_t offset = buffer->data - buffer->memory;
    char *memory;

    if (offset + buffer->size + room <= buffer->capacity) {
        return;
    }
    buffer->capacity = 2 * (buffer->size + room);
    memory = malloc(buffer->capacity);
    if (!memory) {
        give_up("the guest is out of memory: raise --memory");
    }
    if (buffer->size) {
        memcpy(memory, buffer->data, buffer->size);
    }
    free(buffer->memory);
    buffer->memory = buffer->data = memory;
}

void buffer_append(Buffer *buffer, const void *data, size_t size)
{
    if (size) {
        reserve(buffer, size);
        memcpy(buffer->data + buffer->size, data, size);
        buffer->size += size;
    }
}

void buffer_drop(Buffer *buffer, size_t size)
{
    buffer->size -= size;
    buffer->data = buffer->size ? buffer->data + size : buffer->memory;
}

ssize_t buffer_read(Buffer *buffer, int fd)
{
    ssize_t got;

    reserve(buffer, CHUNK_SIZE);
    got = read(fd, buffer->data + buffer->size, CHUNK_SIZE);
    if (got > 0) {
        buffer->size += got;
    }
    return got;
}

void buffer_load(Buffer *buffer, const char *path)
{
    int fd = open(path, O_RDONLY);

    if (fd >= 0) {
        while (buffer_read(buffer, fd) > 0) {
        }
        close(fd);
    }
}
