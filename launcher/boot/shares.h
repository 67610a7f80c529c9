/*
 * Which of the host's folders a guest sees, where, and how.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LAUNCHER_BOOT_SHARES_H
#define LAUNCHER_BOOT_SHARES_H

#include <glib.h>
#include <stdbool.h>

typedef enum {
    SHARE_WRITE,
    SHARE_READ,
    SHARE_COPY, /* writable in the guest, but its changes are discarded */
    SHARE_FILE, /* one file that does not change */
} ShareKind;

typedef struct Share {
    char *host;
    char *guest;
    ShareKind kind;
} Share;

typedef struct Shares {
    GArray *list;   /* of Share; a folder comes before those inside it */
    bool host_root; /* the guest's root is the host's, so they cover nothing */
} Shares;

/* The path of a readable folder without links, or a fatal error about @what. */
char *real_folder(const char *what, const char *path);

/* Start with the arguments of --share, which may be NULL. */
void shares_init(Shares *shares, char *const *given, bool host_root);

/* Share the host's @path at a place of our choice. */
void shares_put(Shares *shares, const char *path, const char *place,
                ShareKind kind);

/* These two return the current folder's path in the guest. */
char *shares_add_current(Shares *shares);

/* For `perfboard exec`. @program is the command's first word. */
char *shares_add_project(Shares *shares, const char *program);

#endif
