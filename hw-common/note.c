/*
 * Writing a note for a person or for a program.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/log.h"
#include "qobject/qdict.h"
#include "qobject/qjson.h"
#include "trace/trace-hw_common.h"

#include "hw-common/note-format.h"
#include "hw-common/note.h"

typedef struct Note {
    const char *kind, *device, *text;
    uint32_t code;
    uint64_t response;
} Note;

static void note_trace(const Note *note)
{
    g_autoptr(QDict) members = qdict_new();
    g_autoptr(GString) json = NULL;

    qdict_put_str(members, "kind", note->kind);
    qdict_put_str(members, "device", note->device);
    qdict_put_str(members, "text", note->text);
    if (g_str_equal(note->kind, NOTE_KIND_EVENT)) {
        qdict_put_int(members, "code", note->code);
        qdict_put_int(members, "response", note->response);
    }
    json = qobject_to_json(QOBJECT(members));
    trace_perfboard_note(json->str);
}

static void note_write(const Note *note, bool is_logged)
{
    if (trace_event_get_state_backends(TRACE_PERFBOARD_NOTE)) {
        note_trace(note);
    } else if (is_logged) {
        qemu_log("%s: %s\n", note->device, note->text);
    }
}

static void note_write_once(const Note *note)
{
    static GMutex lock;
    static GHashTable *written;

    g_mutex_lock(&lock);
    if (!written) {
        written = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    }
    if (g_hash_table_add(written,
                         g_strconcat(note->device, note->text, NULL))) {
        note_write(note, qemu_loglevel_mask(LOG_UNIMP));
    }
    g_mutex_unlock(&lock);
}

void note_misuse(const char *device, const char *format, ...)
{
    g_autofree char *text = NULL;
    va_list args;

    va_start(args, format);
    text = g_strdup_vprintf(format, args);
    va_end(args);
    note_write(&(Note){NOTE_KIND_MISUSE, device, text},
               qemu_loglevel_mask(LOG_GUEST_ERROR));
}

void note_limit(const char *device, const char *text)
{
    note_write_once(&(Note){NOTE_KIND_LIMIT, device, text});
}

void note_event(const char *device, uint32_t code, uint64_t response)
{
    g_autofree char *detail =
        response ? g_strdup_printf(" with response 0x%" PRIx64, response)
                 : g_strdup("");
    g_autofree char *text = g_strdup_printf(
        "event 0x%04x%s is not modelled and counts 0", code, detail);

    note_write_once(&(Note){NOTE_KIND_EVENT, device, text, code, response});
}

void note_data_lost(const char *device, const char *text)
{
    note_write(&(Note){NOTE_KIND_DATA_LOST, device, text}, true);
}

void note_broken_rule(GHashTable *times, const char *device, const char *part,
                      const char *rule, const char *message)
{
    size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(times, rule)) + 1;

    g_hash_table_insert(times, (void *)rule, GSIZE_TO_POINTER(count));
    if (count == 1) {
        note_misuse(device, "%s: %s", part, message);
    } else if (note_is_due(count)) {
        note_misuse(device, "%s: %s (%zu times so far)", part, message, count);
    }
}
