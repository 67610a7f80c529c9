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
#include "launcher/boot/shares.h"
#include "launcher/cli/options.h"

/* The name of the user's own root tree among the shares. */
#define ROOT_TAG "root"

/* What a guest is for, which decides how much of the host it sees. */
typedef enum {
    PURPOSE_SELFTESTS, /* only what --share names */
    PURPOSE_CATALOGUE, /* and the current folder */
    PURPOSE_RUN,       /* the same, and it may start from a snapshot */
    PURPOSE_EXEC,      /* and the host's files and environment */
} Purpose;

typedef struct Machine {
    const Options *options;
    Purpose purpose;
    const Board *board;
    const Kernel *kernel;
    const Modules *modules; /* or NULL */

    char *qemu, *init;
    char *root_image, *perf_image, *tests_image;
    char *event_names; /* the text of perf's list */
    GBytes *own_perf;  /* a program in place of ours, or NULL */
    char *own_root;    /* or NULL */
    Shares shares;
    char *folder; /* the current one, in the guest; NULL if not shared */
    bool shares_requests; /* init finds them there, not in the initramfs */
    char *network;        /* the options of QEMU's -netdev, or NULL */

    unsigned uid, gid; /* of the guest's commands */
    GStrv environment;
    int console; /* the --console file, or -1 */
} Machine;

/* Load a board, with the keys that the command line overrides. */
Board *machine_board(const Options *options, const char *name);

Machine *machine_new(const Options *options, const Board *board,
                     const char *kernel, Purpose purpose);

#endif
