/*
 * Key files as people write them: boards and test catalogues.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LAUNCHER_BOARD_KEY_FILE_H
#define LAUNCHER_BOARD_KEY_FILE_H

#include <glib.h>

/* Load a file of at most @limit bytes, or fail with a message about @kind. */
char *text_load(const char *kind, const char *path, size_t limit);

/* Patterns for the keys whose values are not plain text. */
typedef struct KeyKinds {
    const char *verbatim; /* with no comment, and their own quotes */
    const char *lists;    /* with ';' between their items */
} KeyKinds;

/*
 * The same, less all that people write in an INI file and GKeyFile would
 * misread: comments, quotes, odd spaces and line ends. @kinds may be NULL.
 */
char *key_file_load(const char *kind, const char *path, size_t limit,
                    const KeyKinds *kinds);

GKeyFile *key_file_parse(const char *path, const char *text);

/* A value with no space at its ends and no escapes undone; NULL if absent. */
char *key_file_value(GKeyFile *file, const char *group, const char *key);

/* The items of a value, between any of the @separators. Never NULL. */
GStrv key_file_list(GKeyFile *file, const char *group, const char *key,
                    const char *separators);

/* Fail, naming the nearest, if the group has a key that is not in @known. */
void key_file_check(GKeyFile *file, const char *path, const char *group,
                    const char *const *known);

#endif
