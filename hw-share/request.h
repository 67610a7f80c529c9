/*
 * What the parts of the server share: its tables, and one request.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_SHARE_REQUEST_H
#define HW_SHARE_REQUEST_H

#include <errno.h>
#include <fcntl.h>
#include <linux/fuse.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "hw-share/server.h"

#define SHARE_PATH_ONLY (O_PATH | O_NOFOLLOW | O_CLOEXEC)

typedef struct ShareFolder {
    char *name;
    int fd;
    ShareAccess access;
} ShareFolder;

/* Which file of the host, and through which shared folder. */
typedef struct ShareKey {
    const ShareFolder *folder;
    dev_t device;
    ino_t inode;
} ShareKey;

/* A file that the guest has looked up and not yet forgotten. */
typedef struct ShareNode {
    ShareKey key; /* its folder is NULL for the server's top */
    uint64_t id, lookups;
    mode_t type;
    int fd;        /* O_PATH; -1 while it rests */
    char path[32]; /* of @fd in /proc, for calls that take no descriptor */

    /* For descriptors.c */
    uint64_t holds; /* reasons not to rest: it is open, or a mount's root */
    char *resting_name;
    struct statx_timestamp birth;
    GQueue *queue; /* that @link is in, or NULL */
    GList link;
} ShareNode;

/* A file or folder that the guest has open. */
typedef struct ShareHandle {
    uint64_t id, node_id;
    int fd;
    GPtrArray *listing; /* of struct dirent; NULL until a folder is read */
} ShareHandle;

struct ShareServer {
    ShareConfig config;
    GPtrArray *folders;
    GHashTable *nodes, *nodes_by_key, *handles;
    uint64_t last_id;
    bool mounted;
    int64_t mount_ns;

    /* For descriptors.c. Files and folders are apart, each by its last use. */
    GQueue awake[2];
    uint64_t most_awake;

    /* For attributes.c */
    GArray *devices;
    GHashTable *identities;
    uint64_t last_inode;
};

typedef struct ShareRequest {
    ShareServer *server;
    ShareNode *node;
    ShareHandle *handle; /* if the operation is on one */
    const void *in;      /* the operation's struct */
    const char *names[2];
    const void *data; /* what follows those */
    size_t data_size;
    void *out; /* at least SHARE_MAX_DATA bytes */
    size_t out_size;
} ShareRequest;

/* Each operation returns 0 or a negative errno. */
typedef int ShareOperation(ShareRequest *request);

static inline int share_result(ssize_t result)
{
    return result < 0 ? -errno : 0;
}

/* Add @size zeroed bytes to the reply. */
static inline void *share_reply(ShareRequest *request, size_t size)
{
    void *part = (char *)request->out + request->out_size;

    request->out_size += size;
    return memset(part, 0, size);
}

/* The result of a call that has put @size bytes into the reply. */
static inline int share_reply_filled(ShareRequest *request, ssize_t size)
{
    request->out_size = MAX(size, 0);
    return share_result(size);
}

/* nodes.c */
guint share_key_hash(const void *key);
gboolean share_key_equal(const void *a, const void *b);
void share_tables_init(ShareServer *server);
void share_tables_clear(ShareServer *server);
ShareNode *share_node_find(ShareServer *server, uint64_t id);

/* Count one lookup of the file of the O_PATH descriptor @fd, and take @fd. */
ShareNode *share_node_take(ShareServer *server, const ShareFolder *folder,
                           int fd, const struct stat *status);
void share_node_forget(ShareServer *server, uint64_t id, uint64_t lookups);
ShareHandle *share_handle_find(ShareServer *server, uint64_t id);
uint64_t share_handle_take(ShareServer *server, ShareNode *node, int fd);
void share_handle_close(ShareServer *server, ShareHandle *handle);

/* descriptors.c */
void share_descriptors_init(ShareServer *server);

/* Call it between requests. A node that was woken stays awake until then. */
void share_descriptors_trim(ShareServer *server);

/* Take @fd, which has the node's key, unless it turns out to be a new file. */
bool share_node_adopt(ShareServer *server, ShareNode *node, int fd);

/* Returns 0 or -ESTALE. */
int share_node_wake(ShareServer *server, ShareNode *node);
void share_node_close(ShareNode *node);

static inline bool share_node_is_read_only(const ShareNode *node)
{
    return !node->key.folder || node->key.folder->access != SHARE_WRITABLE;
}

/* For how many seconds the guest may keep what it learns of @folder's files. */
static inline uint64_t share_validity(const ShareFolder *folder)
{
    return folder && folder->access == SHARE_SETTLED ? INT32_MAX : 0;
}

/* attributes.c */
uint64_t share_inode_number(ShareServer *server, dev_t device, ino_t inode);
void share_describe(ShareServer *server, const struct stat *status,
                    struct fuse_attr *attr);
void share_note_created(ShareServer *server, const ShareNode *node);
void share_note_changed(ShareServer *server, const ShareNode *node);
ShareOperation share_getattr, share_setattr, share_statfs, share_getxattr,
    share_listxattr, share_setxattr, share_removexattr;

/* names.c */
ShareOperation share_lookup, share_readlink, share_create, share_tmpfile,
    share_mknod, share_mkdir, share_symlink, share_link, share_unlink,
    share_rmdir, share_rename, share_rename2;

/* contents.c */
int share_open_flags(uint32_t guest_flags);
void share_reply_opened(ShareRequest *request, ShareNode *node, int fd,
                        int flags);
ShareOperation share_open, share_release, share_read, share_write, share_flush,
    share_fsync, share_fallocate, share_lseek, share_readdir;

#endif
