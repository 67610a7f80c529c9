/*
 * A device knows an event by its code. The user knows it by what they typed.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LAUNCHER_SESSION_EVENT_NAMES_H
#define LAUNCHER_SESSION_EVENT_NAMES_H

#include <glib.h>

typedef struct EventCode {
    guint64 code;     /* the event's number, and above it any unit mask */
    guint64 response; /* what an offcore event selects, or 0 */
} EventCode;

/*
 * Name an array of EventCode, with commas between. Each is named as @command
 * spells it, or else as @table does, which scripts/steps/event-names writes.
 */
char *event_names(const GArray *codes, const char *command, const char *table);

#endif
