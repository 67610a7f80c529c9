/*
 * Picking the user's notes from the console and from QEMU's log.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "launcher/session/notes.h"

#include "guest-system/init/protocol.h"
#include "hw-common/note-format.h"
#include "launcher/board/qmp.h"
#include "launcher/session/event-names.h"

static void add_note(Outcome *outcome, const char *line)
{
    g_string_append_printf(outcome->notes, "perfboard: %s\n", line);
}

/* Returns whether the line of QEMU's log is a device's note. */
static bool take_device_note(Outcome *outcome, const char *line, GArray *events)
{
    const char *start = strstr(line, NOTE_EVENT " {");
    g_autoptr(JsonReader) note =
        start ? qmp_read_line(start + strlen(NOTE_EVENT)) : NULL;
    const char *kind = note ? qmp_string(note, "kind") : NULL;

    if (!kind) {
        return false;
    }
    if (g_str_equal(kind, NOTE_KIND_EVENT)) {
        EventCode event = {qmp_number(note, "code"),
                           qmp_number(note, "response")};

        g_array_append_val(events, event);
    } else if (g_str_equal(kind, NOTE_KIND_DATA_LOST)) {
        g_free(outcome->data_lost);
        outcome->data_lost = g_strdup(qmp_string(note, "text"));
    } else {
        g_autofree char *words = g_strjoin(": ", qmp_string(note, "device"),
                                           qmp_string(note, "text"), NULL);

        outcome->misused |= g_str_equal(kind, NOTE_KIND_MISUSE);
        add_note(outcome, words);
    }
    return true;
}

static void note_events(Outcome *outcome, const Machine *machine,
                        const GArray *events)
{
    g_autofree char *names =
        event_names(events, outcome->command, machine->event_names);

    g_string_append_printf(outcome->notes,
                           "perfboard: not modelled, so counted as 0: %s\n",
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
        if (!take_device_note(outcome, *line, events) && **line &&
            !strstr(*line, ": terminating on signal") &&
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
