/*
 * Asking a QEMU about itself, through the QEMU Machine Protocol.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LAUNCHER_BOARD_QMP_H
#define LAUNCHER_BOARD_QMP_H

#include <json-glib/json-glib.h>

/*
 * Start @qemu with no machine, and run @command with its one string argument.
 * Returns a reader of the whole reply, which has a "return" or an "error".
 */
JsonReader *qmp_ask(const char *qemu, const char *command, const char *argument,
                    const char *value);

/* A member of the object that @reader is at, or NULL or 0 if it has none. */
const char *qmp_string(JsonReader *reader, const char *member);
gint64 qmp_number(JsonReader *reader, const char *member);

/* A reader of one line of JSON, or NULL if it is none. */
JsonReader *qmp_read_line(const char *line);

#endif
