/*
 * Messages for the user, and the launcher's own exit statuses.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LAUNCHER_CLI_MESSAGE_H
#define LAUNCHER_CLI_MESSAGE_H

#include <glib.h>
#include <stdbool.h>

enum {
    STATUS_WARNED = 122,
    STATUS_PANICKED = 123,
    STATUS_TIMEOUT = 124,
    STATUS_FAILED = 125,
    STATUS_CANNOT_RUN = 126,
    STATUS_NOT_FOUND = 127,
    STATUS_SIGNAL = 128,
};

/* What `git bisect run` understands. */
enum {
    BISECT_BAD = 1,
    BISECT_SKIP = 125,
    BISECT_ABORT = 255
};

/* Make fatal() stop a bisection, which STATUS_FAILED would not. */
void message_use_bisect(void);

/* One line on standard error, whatever characters its arguments hold. */
G_GNUC_PRINTF(1, 2) void say(const char *format, ...);

/* Say it, and exit as for wrong usage. */
G_GNUC_NORETURN G_GNUC_PRINTF(1, 2) void fatal(const char *format, ...);

/* The same, when a build step has already said it. */
G_GNUC_NORETURN void fatal_said(void);

/* Refuse @word as an unknown @kind, and name the nearest of @known. */
G_GNUC_NORETURN void fatal_unknown(const char *kind, const char *word,
                                   const char *const *known);

/* @text as a number from @low to @high, or else a fatal error about @what. */
unsigned parse_number(const char *what, const char *text, unsigned low,
                      unsigned high);

#endif
