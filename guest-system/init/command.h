/*
 * Start the user's command on pipes or on a terminal, and clear up after it.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_SYSTEM_INIT_COMMAND_H
#define GUEST_SYSTEM_INIT_COMMAND_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/ioctl.h>
#include <sys/types.h>

typedef struct Command {
    pid_t pid; /* 0 if none is running */
    uint32_t flags;
    int fd[3]; /* our non-blocking ends of its streams; -1 once closed */
    struct winsize window;
    char folder[PATH_MAX];
} Command;

/* @request is the body of a FRAME_EXEC. */
void command_start(Command *command, char *request);

void command_close(Command *command, int stream);

/* End whatever the command left running. Returns false if some will not. */
bool command_kill_rest(void);

/* Close the streams, and discard any scratch folder. */
void command_finish(Command *command);

#endif
