/*
 * The guests' files on the host, in the cache, and perf's index of them.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LAUNCHER_HOST_PERF_SYMBOLS_H
#define LAUNCHER_HOST_PERF_SYMBOLS_H

/* The folder that perf's --buildid-dir names. */
char *symbols_folder(void);

/* Unpack and index a guest's image, unless that is done. Returns its tree. */
char *symbols_add_image(const char *image);

/* Index a file where it lies, if it is ELF and has a build id. */
void symbols_add_file(const char *path);

#endif
