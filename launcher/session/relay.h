/*
 * Make a command in the guest feel local: its streams are the launcher's own,
 * and it gets the launcher's signals and terminal.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LAUNCHER_SESSION_RELAY_H
#define LAUNCHER_SESSION_RELAY_H

#include <poll.h>

#include "launcher/session/port.h"

enum {
    RELAY_INPUT,
    RELAY_OUTPUT,
    RELAY_SIGNALS,
    RELAY_WATCHES
};

typedef struct Relay {
    bool terminal;
    bool started;    /* the command has been sent */
    bool input_open; /* our standard input may have more */
    bool input_sent; /* and the guest has not yet taken it */
    unsigned escapes;
    bool output_closed[3];
    size_t output_done;   /* bytes of the port's first frame */
    int output_error;     /* errno, if output was lost */
    char last_words[512]; /* the end of the output, as a string */
    int signals;
    int signal;     /* the last one that asked for an end, or 0 */
    gint64 give_up; /* when to stop waiting for that end, or 0 */
} Relay;

/* Takes over the process's signals. @terminal wants standard input a tty. */
void relay_init(Relay *relay, bool terminal);

/* Call just before the command is sent. */
void relay_start(Relay *relay, Port *port);

/* Queue all of standard input, up to @limit bytes, within @timeout seconds. */
void relay_take_all_input(Relay *relay, Port *port, size_t limit,
                          unsigned timeout);

/* Fill @watch, poll it, and hand it to relay_move(). */
void relay_watch(const Relay *relay, const Port *port,
                 struct pollfd watch[RELAY_WATCHES]);

/* Output frames at the head of the port are consumed here. */
void relay_move(Relay *relay, Port *port,
                const struct pollfd watch[RELAY_WATCHES]);

/* Put the terminal back as it was. */
void relay_finish(void);

#endif
