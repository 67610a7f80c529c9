/*
 * Taking a snapshot of a booting guest, through QMP.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LAUNCHER_SESSION_SAVER_H
#define LAUNCHER_SESSION_SAVER_H

#include <glib.h>
#include <stdbool.h>

typedef struct Saver {
    int monitor;   /* -1 if there is nothing more to hear */
    int file;      /* in memory, so that a full disk cannot trouble QEMU */
    GString *text; /* from the monitor, short of a whole line */
} Saver;

/* Returns QEMU's end of the monitor, for a command of START_TO_SAVE. */
int saver_start(Saver *saver);

/*
 * Answer what the monitor has said. Does not block. Returns true once the file
 * is whole, and the guest then waits for saver_finish().
 */
bool saver_move(Saver *saver);

/* Let the guest go on, and drop the file. */
void saver_finish(Saver *saver);

void saver_clear(Saver *saver);

#endif
