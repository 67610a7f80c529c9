/*
 * Picking the user's notes from the console and from QEMU's log.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "launcher/session/notes.h"

#include <stdio.h>

#include "guest-system/init/protocol.h"
#include "launcher/session/event-names.h"

/* How a device tells what it lacks from a guest's mistake. */
#define NOT_MODELLED "not modelled"

/* A trace event's name may start with the driver's too, but has no colon. */
static bool is_from_device(const char *line, const Board *board)
{
    for (char **driver = board->drivers; *driver; driver++) {
        if (g_str_has_prefix(line, *driver) && line[strlen(*driver)] == ':') {
            return true;
        }
    }
    return false;
}

static void add_note(Outcome *outcome, const char *line)
{
    g_string_append_printf(outcome->notes, "perfboard: %s\n", line);
}

static void take_device_line(Outcome *outcome, const char *line, GArray *events)
{
    EventCode event = {0};

    if (sscanf(line,
               "%*s event %" G_GINT64_MODIFIER
               "x with response %" G_GINT64_MODIFIER "x",
               &event.code, &event.response) > 0) {
        g_array_append_val(events, event);
    } else {
        outcome->misused |= !strstr(line, NOT_MODELLED);
        add_note(outcome, line);
    }
}

static void note_events(Outcome *outcome, const Machine *machine,
                        const GArray *events)
{
    g_autofree char *names =
        event_names(events, outcome->command, machine->event_names);

    g_string_append_printf(outcome->notes,
                           "perfboard: " NOT_MODELLED ", so counted as 0: %s\n",
                           names);
}

/* QEMU's own devices also log what Linux probes for, which is no news. */
void notes_collect(Outcome *outcome, const Machine *machine,
                   const QemuProcess *qemu)
{
    g_auto(GStrv) console = g_strsplit(qemu->console.text->str, "\n", -1);
    g_auto(GStrv) log = g_strsplit(qemu->log.text->str, "\n", -1);
    g_autoptr(GArray) events = g_array_new(false, false, sizeof(EventCode));

    for (char **line = console; *line; line++) {
        if (g_str_has_prefix(*line, INIT_PREFIX INIT_NOTE)) {
            add_note(outcome, *line + strlen(INIT_PREFIX INIT_NOTE));
        }
    }
    for (char **line = log; *line && !outcome->our_fault; line++) {
        if (is_from_device(*line, machine->board)) {
            take_device_line(outcome, *line, events);
        } else if (**line && !strstr(*line, ": terminating on signal") &&
                   (machine->options->qemu_args ||
                    g_str_has_prefix(*line, "qemu-system-"))) {
            g_string_append_printf(outcome->notes, "%s\n", *line);
        }
    }
    if (events->len) {
        note_events(outcome, machine, events);
    }
    if (outcome->report & EXIT_SURVIVORS) {
        add_note(outcome, "the command left a process that cannot be killed");
    }
}
