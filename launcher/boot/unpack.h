/*
 * Files that may be compressed: kernels and modules.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LAUNCHER_BOOT_UNPACK_H
#define LAUNCHER_BOOT_UNPACK_H

#include <glib.h>

/* Map a regular file, or fail with a message about @kind. */
GBytes *file_map(const char *kind, const char *path);

/* The bytes with any compression undone. @path is for messages. */
GBytes *unpack(GBytes *packed, const char *path);

/* A descriptor for an unnamed file that holds @contents, which may be NULL. */
int file_in_memory(GBytes *contents);

#endif
