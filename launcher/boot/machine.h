/*
 * All that one guest is made of, found and checked before QEMU starts.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LAUNCHER_BOOT_MACHINE_H
#define LAUNCHER_BOOT_MACHINE_H

#include <glib.h>
#include <stdbool.h>

#include "launcher/board/board.h"
#include "launcher/boot/kernel.h"
#include "launcher/boot/modules.h"
#include "launcher/cli/options.h"

/* The day on which a deterministic guest always boots: 2026-01-01. */
#define DETERMINISTIC_EPOCH 1767225600

/* The 9p tag of the user's own root tree. */
#define ROOT_TAG "root"

typedef struct Share {
    char *host;
    char *guest;
    bool read_only;
} Share;

typedef struct Machine {
    const Options *options;
    const Board *board;
    const Kernel *kernel;
    const Modules *modules; /* or NULL */

    char *qemu, *init;
    char *root_image, *perf_image, *tests_image;
    char *event_names; /* the text of perf's list */
    GBytes *own_perf;  /* a program in place of ours, or NULL */
    char *own_root;    /* or NULL */
    GArray *shares;    /* of Share; a folder comes before those inside it */
    char *folder;      /* the current one, in the guest; NULL if not shared */

    unsigned uid, gid; /* of the guest's commands */
    GStrv environment;
    int console; /* the --console file, or -1 */
} Machine;

/* Load a board, with the keys that the command line overrides. */
Board *machine_board(const Options *options, const char *name);

Machine *machine_new(const Options *options, const Board *board,
                     const char *kernel, bool share_current_folder);

#endif
