/*
 * Key files as people write them.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "launcher/board/key-file.h"

#include <errno.h>
#include <stdio.h>

#include "launcher/cli/message.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* A pattern that never matches. */
#define NOTHING "(?!)"

char *text_load(const char *kind, const char *path, size_t limit)
{
    g_autofree char *text = g_malloc0(limit + 2);
    FILE *file = fopen(path, "re");
    size_t size = file ? fread(text, 1, limit + 1, file) : 0;

    if (!file || ferror(file)) {
        fatal("cannot read the %s %s: %s", kind, path, g_strerror(errno));
    }
    fclose(file);
    if (size > limit) {
        fatal("%s is too long for a %s: the limit is %zu KiB", path, kind,
              limit / 1024);
    }
    if (!g_utf8_validate_len(text, size, NULL)) {
        fatal("%s is not UTF-8 text: save the %s as UTF-8", path, kind);
    }
    return g_strdup(text + (g_str_has_prefix(text, BYTE_ORDER_MARK)
                                ? strlen(BYTE_ORDER_MARK)
                                : 0));
}

/* What @keep matches is passed over. */
static char *edit(char *text, const char *keep, const char *pattern,
                  const char *replacement)
{
    g_autofree char *whole =
        g_strconcat("(?:", keep, ")(*SKIP)(*FAIL)|", pattern, NULL);
    g_autoptr(GRegex) regex = g_regex_new(whole, G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *before = text;

    return g_regex_replace(regex, before, -1, 0, replacement, 0, NULL);
}

char *key_file_load(const char *kind, const char *path, size_t limit,
                    const KeyKinds *kinds)
{
    g_autofree char *verbatim =
        g_strdup_printf("^(?:%s) ?=.*", kinds ? kinds->verbatim : NOTHING);
    g_autofree char *no_comment =
        g_strconcat(verbatim, "|^\\[.*?\\](?= ?$| [#;])", NULL);
    g_autofree char *no_list =
        g_strdup_printf("^(?!(?:%s) ?=).+", kinds ? kinds->lists : NOTHING);
    const char *const edits[][3] = {
        {NOTHING, "\\r\\n?", "\n"},
        {NOTHING, "^\\h+|(?<!\\h)\\h+$", ""},
        {NOTHING, "^([\\w-]+)\\h*=\\h*", "\\1="},
        {verbatim, "\\h+", " "}, /* tabs, odd spaces */
        /* In a list, a ';' before one word or setting starts no comment. */
        {no_list, " ;(?= ?[^ ;]*(?: ?[=;]| #|$))", ";"},
        {no_comment, "(^| )[#;].*", ""},
        {NOTHING, "^\\[ ?(.*?) ?\\]$", "[\\1]"},
        {verbatim, "^([^=\\n]*=)\"([^\"\\n]*)\"$", "\\1\\2"}, /* key="value" */
    };
    char *text = text_load(kind, path, limit);

    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        text = edit(text, edits[i][0], edits[i][1], edits[i][2]);
    }
    return text;
}

GKeyFile *key_file_parse(const char *path, const char *text)
{
    g_autoptr(GError) error = NULL;
    GKeyFile *file = g_key_file_new();

    if (!g_key_file_load_from_data(file, text, strlen(text), G_KEY_FILE_NONE,
                                   &error)) {
        fatal("%s: %s", path, error->message);
    }
    return file;
}

char *key_file_value(GKeyFile *file, const char *group, const char *key)
{
    char *value = g_key_file_get_value(file, group, key, NULL);

    return value ? g_strstrip(value) : NULL;
}

GStrv key_file_list(GKeyFile *file, const char *group, const char *key,
                    const char *separators)
{
    g_autofree char *value = key_file_value(file, group, key);
    g_auto(GStrv) items = g_strsplit_set(value ? value : "", separators, -1);
    g_autoptr(GStrvBuilder) list = g_strv_builder_new();

    for (char **item = items; *item; item++) {
        if (*g_strstrip(*item)) {
            g_strv_builder_add(list, *item);
        }
    }
    return g_strv_builder_end(list);
}

void key_file_check(GKeyFile *file, const char *path, const char *group,
                    const char *const *known)
{
    g_auto(GStrv) keys = g_key_file_get_keys(file, group, NULL, NULL);

    for (char **key = keys; key && *key; key++) {
        if (!g_strv_contains(known, *key)) {
            fatal_unknown(g_strdup_printf("key in [%s] of %s:", group, path),
                          *key, known);
        }
    }
}
