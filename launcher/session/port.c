/*
 * Frames over a socket.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "launcher/session/port.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>

void port_init(Port *port)
{
    *port = (Port){-1, false, g_byte_array_new(), g_byte_array_new()};
}

void port_clear(Port *port)
{
    g_byte_array_unref(port->in);
    g_byte_array_unref(port->out);
}

void port_send(Port *port, FrameType type, const void *body, size_t size)
{
    FrameHeader header = {type, size};

    g_byte_array_append(port->out, (const guint8 *)&header, sizeof(header));
    g_byte_array_append(port->out, body, size);
}

void port_send_number(Port *port, FrameType type, int32_t number)
{
    port_send(port, type, &number, sizeof(number));
}

/* Reading no further than one frame holds back a guest that prints too fast. */
static bool wants_input(const Port *port)
{
    FrameHeader header;

    return !port->closed && !port_peek(port, &header);
}

short port_events(const Port *port)
{
    return (short)((wants_input(port) ? POLLIN : 0) |
                   (port->out->len ? POLLOUT : 0));
}

void port_move(Port *port)
{
    guint8 chunk[CHUNK_SIZE];
    ssize_t size;

    if (port->out->len) {
        size = send(port->fd, port->out->data, port->out->len, MSG_NOSIGNAL);
        if (size >= 0 || errno != EAGAIN) {
            g_byte_array_remove_range(port->out, 0,
                                      size < 0 ? port->out->len : size);
        }
    }
    if (wants_input(port)) {
        size = recv(port->fd, chunk, sizeof(chunk), 0);
        if (size > 0) {
            g_byte_array_append(port->in, chunk, size);
        } else {
            port->closed = size == 0 || errno != EAGAIN;
        }
    }
}

const char *port_peek(const Port *port, FrameHeader *header)
{
    if (port->in->len < sizeof(*header)) {
        return NULL;
    }
    memcpy(header, port->in->data, sizeof(*header));
    return port->in->len - sizeof(*header) < header->size
               ? NULL
               : (const char *)port->in->data + sizeof(*header);
}

void port_pop(Port *port)
{
    FrameHeader header;

    if (port_peek(port, &header)) {
        g_byte_array_remove_range(port->in, 0, sizeof(header) + header.size);
    }
}
