/*
 * Finding an event's name, in the user's command or in perf's list.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "launcher/session/event-names.h"

#include <stdbool.h>

#define CODE_MASK 0xffff
#define UMASK_SHIFT 8

/* A PMU with its terms, or else a name or a raw code. */
#define EVENT_PATTERN "\\w+/[^/\\s]*=[^/\\s]*/|\\w[\\w.]*"

static GPtrArray *listed_names(const EventCode *event, const char *table)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) lines = g_strsplit(table, "\n", -1);

    for (char **line = lines; *line; line++) {
        char *rest = *line;
        guint64 number = g_ascii_strtoull(rest, &rest, 0);
        guint64 umask = g_ascii_strtoull(rest, &rest, 0);
        guint64 response = g_ascii_strtoull(rest, &rest, 0);

        if (*rest && (number | umask << UMASK_SHIFT) == event->code &&
            (!event->response || response == event->response)) {
            g_ptr_array_add(names, g_strdup(rest + 1));
        }
    }
    return names;
}

/* The number that follows @prefix, a pattern, in @word; or 0. */
static guint64 number_after(const char *prefix, const char *word, guint base)
{
    g_auto(GStrv) parts = g_regex_split_simple(prefix, word, G_REGEX_RAW, 0);

    return parts[0] && parts[1] ? g_ascii_strtoull(parts[1], NULL, base) : 0;
}

static bool spells(const char *word, const EventCode *event, GPtrArray *names)
{
    g_autofree char *name = g_ascii_strdown(word, -1);
    guint64 code = number_after("^r(?=(?:0x)?[0-9a-f]+$)", name, 16) |
                   number_after("[/,](?:event|config)=", name, 0) |
                   number_after("[/,]umask=", name, 0) << UMASK_SHIFT;
    guint64 response = number_after("[/,](?:offcore_rsp|config1)=", name, 0);

    return g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL) ||
           ((code & CODE_MASK) == event->code &&
            (!event->response || response == event->response));
}

/* Several names can differ only in what the device does not report. */
static char *common_name(const EventCode *event, const GPtrArray *names)
{
    size_t length = names->len ? strlen(names->pdata[0]) : 0;

    for (guint i = 1; i < names->len; i++) {
        while (strncmp(names->pdata[0], names->pdata[i], length) != 0) {
            length--;
        }
    }
    return length
               ? g_strdup_printf("%.*s%s", (int)length, (char *)names->pdata[0],
                                 names->len > 1 ? "*" : "")
               : g_strdup_printf("r%" G_GINT64_MODIFIER "x", event->code);
}

static void add_once(GPtrArray *list, char *name)
{
    if (g_ptr_array_find_with_equal_func(list, name, g_str_equal, NULL)) {
        g_free(name);
    } else {
        g_ptr_array_add(list, name);
    }
}

static void name_event(GPtrArray *list, const EventCode *event,
                       const char *command, const char *table)
{
    g_autoptr(GRegex) words = g_regex_new(EVENT_PATTERN, G_REGEX_RAW, 0, NULL);
    g_autoptr(GPtrArray) names = listed_names(event, table);
    g_autoptr(GMatchInfo) match = NULL;
    bool typed = false;

    for (g_regex_match(words, command, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *word = g_match_info_fetch(match, 0);

        if (spells(word, event, names)) {
            add_once(list, g_steal_pointer(&word));
            typed = true;
        }
    }
    if (!typed) {
        add_once(list, common_name(event, names));
    }
}

char *event_names(const GArray *codes, const char *command, const char *table)
{
    g_autoptr(GPtrArray) list = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < codes->len; i++) {
        name_event(list, &g_array_index(codes, EventCode, i), command, table);
    }
    g_ptr_array_add(list, NULL);
    return g_strjoinv(", ", (char **)list->pdata);
}
