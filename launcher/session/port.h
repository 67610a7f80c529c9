/*
 * Frames to and from the guest's init, over a socket that never blocks.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LAUNCHER_SESSION_PORT_H
#define LAUNCHER_SESSION_PORT_H

#include <glib.h>
#include <stdbool.h>

#include "guest-system/init/protocol.h"

typedef struct Port {
    int fd;
    bool closed; /* by the other side; frames may still wait in @in */
    GByteArray *in, *out;
} Port;

void port_init(Port *port);
void port_clear(Port *port);

/* Queue a frame. */
void port_send(Port *port, FrameType type, const void *body, size_t size);
void port_send_number(Port *port, FrameType type, int32_t number);

/* The poll() events that port_move() can use. */
short port_events(const Port *port);

/* Write what is queued and read what has come, as far as the socket allows. */
void port_move(Port *port);

/* The body of the first frame if it has wholly arrived, or else NULL. */
const char *port_peek(const Port *port, FrameHeader *header);
void port_pop(Port *port);

#endif
