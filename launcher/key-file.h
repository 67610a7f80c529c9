/*
 * Key files as people write them: boards and test catalogues.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LAUNCHER_KEY_FILE_H
#define LAUNCHER_KEY_FILE_H

#include <glib.h>

/* Load a file of at most @limit bytes, or fail with a message about @kind. */
char *text_load(const char *kind, const char *path, size_t limit);

GKeyFile *key_file_parse(const char *path, const char *text);

/* A value with no space at its ends and no escapes undone; NULL if absent. */
char *key_file_value(GKeyFile *file, const char *group, const char *key);

/* The items of a value that are separated by ';'. Never NULL. */
GStrv key_file_list(GKeyFile *file, const char *group, const char *key);

/* Fail, naming the nearest, if the group has a key that is not in @known. */
void key_file_check(GKeyFile *file, const char *path, const char *group,
                    const char *const *known);

#endif
