/*
 * Shared folders: the server's side of FUSE, as linux/fuse.h defines it.
 *
 * The server's top folder has one entry for each shared folder of the host.
 * Each request is one or two system calls on a descriptor, made before the
 * reply. So the guest's descriptors keep their files whatever becomes of the
 * names, and a write that has returned is on the host. The guest may cache no
 * name and no attribute, and drops a file's pages whenever it opens the file,
 * unless the folder is settled.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_SHARE_SERVER_H
#define HW_SHARE_SERVER_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* The data of one read or write, and a whole request or reply. */
#define SHARE_MAX_DATA (1024 * 1024)
#define SHARE_MAX_MESSAGE (SHARE_MAX_DATA + 8192)

typedef struct ShareConfig {
    /* The guest's uid for the user who runs the server. */
    uint32_t owner;

    /*
     * If not 0, the guest sees nothing that differs between two runs on the
     * same files. Those that it changes are dated by its own clock: this many
     * seconds since 1970, plus what @clock_ns has advanced since the mount.
     */
    uint32_t epoch;
    int64_t (*clock_ns)(void);

    /* Told of a failed write that the guest's program may never hear of. */
    void (*data_lost)(const char *path, int error);
} ShareConfig;

typedef enum {
    SHARE_WRITABLE,
    SHARE_READ_ONLY,
    SHARE_SETTLED, /* read-only, and the guest may keep all that it has seen */
} ShareAccess;

typedef struct ShareServer ShareServer;

ShareServer *share_server_new(const ShareConfig *config);
void share_server_free(ShareServer *server);

/* Show the host's folder or file as @name. Returns 0 or a negative errno. */
int share_server_add(ShareServer *server, const char *name, const char *path,
                     ShareAccess access);

/*
 * Serve one request. @reply has room for SHARE_MAX_MESSAGE bytes. Returns how
 * many it holds, which is 0 if the request has no reply.
 */
size_t share_server_serve(ShareServer *server, const void *message, size_t size,
                          void *reply);

/* Close all that the guest had looked up or opened. */
void share_server_reset(ShareServer *server);

bool share_server_is_mounted(const ShareServer *server);

#endif
