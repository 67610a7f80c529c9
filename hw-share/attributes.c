/*
 * A file's attributes, as the guest sees and sets them.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <sys/statvfs.h>
#include <sys/xattr.h>

#include "hw-share/request.h"

#define NS_PER_SECOND 1000000000
#define SECTOR_SIZE 512

/* The guest sees one device, so the host's stands in the inode's top byte. */
#define DEVICE_SHIFT 56

/* What a deterministic guest sees in place of the host's number and times. */
typedef struct ShareIdentity {
    ShareKey key; /* with no folder */
    uint64_t inode;
    int64_t changed_ns; /* by the guest's clock; 0 if the host's time stands */
} ShareIdentity;

static ShareIdentity *share_identity(ShareServer *server, dev_t device,
                                     ino_t inode)
{
    ShareKey key = {NULL, device, inode};
    ShareIdentity *identity = g_hash_table_lookup(server->identities, &key);

    if (!identity) {
        identity = g_new(ShareIdentity, 1);
        *identity = (ShareIdentity){key, ++server->last_inode, 0};
        g_hash_table_insert(server->identities, &identity->key, identity);
    }
    return identity;
}

uint64_t share_inode_number(ShareServer *server, dev_t device, ino_t inode)
{
    uint64_t index = 0;

    if (server->config.epoch) {
        return share_identity(server, device, inode)->inode;
    }
    while (index < server->devices->len &&
           g_array_index(server->devices, dev_t, index) != device) {
        index++;
    }
    if (index == server->devices->len) {
        g_array_append_val(server->devices, device);
    }
    return inode ^ index << DEVICE_SHIFT;
}

static void share_date(ShareServer *server, const ShareNode *node, bool now)
{
    const ShareConfig *config = &server->config;

    if (config->epoch) {
        share_identity(server, node->key.device, node->key.inode)->changed_ns =
            now ? (int64_t)config->epoch * NS_PER_SECOND + config->clock_ns() -
                      server->mount_ns
                : 0;
    }
}

void share_note_changed(ShareServer *server, const ShareNode *node)
{
    share_date(server, node, true);
}

/* Whether the host has reused the number of a removed file must not show. */
void share_note_created(ShareServer *server, const ShareNode *node)
{
    g_hash_table_remove(server->identities,
                        &(ShareKey){NULL, node->key.device, node->key.inode});
    share_note_changed(server, node);
}

/* A read moves the host's atime, and the host allocates blocks at leisure. */
static void share_settle(ShareServer *server, struct stat *status)
{
    int64_t ns =
        share_identity(server, status->st_dev, status->st_ino)->changed_ns;

    if (ns) {
        status->st_mtim =
            (struct timespec){ns / NS_PER_SECOND, ns % NS_PER_SECOND};
    }
    status->st_atim = status->st_ctim = status->st_mtim;
    status->st_blocks = (status->st_size + SECTOR_SIZE - 1) / SECTOR_SIZE;
}

void share_describe(ShareServer *server, const struct stat *status,
                    struct fuse_attr *attr)
{
    struct stat seen = *status;

    if (server->config.epoch) {
        share_settle(server, &seen);
    }
    *attr = (struct fuse_attr){
        .ino = share_inode_number(server, seen.st_dev, seen.st_ino),
        .size = seen.st_size,
        .blocks = seen.st_blocks,
        .atime = seen.st_atim.tv_sec,
        .mtime = seen.st_mtim.tv_sec,
        .ctime = seen.st_ctim.tv_sec,
        .atimensec = seen.st_atim.tv_nsec,
        .mtimensec = seen.st_mtim.tv_nsec,
        .ctimensec = seen.st_ctim.tv_nsec,
        .mode = seen.st_mode,
        .nlink = seen.st_nlink,
        .uid = seen.st_uid == geteuid() ? server->config.owner : seen.st_uid,
        .gid = seen.st_gid,
        .rdev = seen.st_rdev,
        /* The C library sizes its buffers by this, and a request is slow. */
        .blksize = 128 * 1024,
    };
}

int share_getattr(ShareRequest *request)
{
    struct fuse_attr_out *out = share_reply(request, sizeof(*out));
    struct stat status;

    out->attr_valid = share_validity(request->node->key.folder);
    if (request->node->id == FUSE_ROOT_ID) {
        out->attr = (struct fuse_attr){
            .ino = FUSE_ROOT_ID, .mode = S_IFDIR | 0555, .nlink = 1};
    } else if (fstat(request->node->fd, &status) == 0) {
        share_describe(request->server, &status, &out->attr);
    } else {
        return -errno;
    }
    return 0;
}

/* Giving a file to its owner in the guest must succeed on the host. */
static int share_set_owner(ShareRequest *request)
{
    const struct fuse_setattr_in *in = request->in;
    uint32_t owner = request->server->config.owner;
    uid_t uid = in->uid == owner ? geteuid() : in->uid;
    gid_t gid = in->gid == owner ? getegid() : in->gid;

    return fchownat(request->node->fd, "",
                    in->valid & FATTR_UID ? uid : (uid_t)-1,
                    in->valid & FATTR_GID ? gid : (gid_t)-1, AT_EMPTY_PATH);
}

/* An open file may be truncated even if its mode now forbids writing. */
static int share_set_size(ShareRequest *request)
{
    const struct fuse_setattr_in *in = request->in;
    const ShareHandle *handle = in->valid & FATTR_FH
                                    ? share_handle_find(request->server, in->fh)
                                    : NULL;

    return handle ? ftruncate(handle->fd, (off_t)in->size)
                  : truncate(request->node->path, (off_t)in->size);
}

static int share_set_times(ShareRequest *request)
{
    const struct fuse_setattr_in *in = request->in;
    struct timespec times[] = {
        {(time_t)in->atime, !(in->valid & FATTR_ATIME)    ? UTIME_OMIT
                            : in->valid & FATTR_ATIME_NOW ? UTIME_NOW
                                                          : in->atimensec},
        {(time_t)in->mtime, !(in->valid & FATTR_MTIME)    ? UTIME_OMIT
                            : in->valid & FATTR_MTIME_NOW ? UTIME_NOW
                                                          : in->mtimensec},
    };

    return utimensat(AT_FDCWD, request->node->path, times, 0);
}

int share_setattr(ShareRequest *request)
{
    const struct fuse_setattr_in *in = request->in;
    const ShareNode *node = request->node;

    if ((in->valid & (FATTR_UID | FATTR_GID) && share_set_owner(request) < 0) ||
        (in->valid & FATTR_MODE && chmod(node->path, in->mode) < 0) ||
        (in->valid & FATTR_SIZE && share_set_size(request) < 0) ||
        (in->valid & (FATTR_ATIME | FATTR_MTIME) &&
         share_set_times(request) < 0)) {
        return -errno;
    }
    if (in->valid & (FATTR_SIZE | FATTR_MTIME)) {
        share_date(request->server, node,
                   !(in->valid & FATTR_MTIME) || in->valid & FATTR_MTIME_NOW);
    }
    return share_getattr(request);
}

int share_statfs(ShareRequest *request)
{
    struct fuse_statfs_out *out = share_reply(request, sizeof(*out));
    struct statvfs status;

    if (fstatvfs(request->node->fd, &status) < 0) {
        return -errno;
    }
    out->st = (struct fuse_kstatfs){
        .blocks = status.f_blocks,
        .bfree = status.f_bfree,
        .bavail = status.f_bavail,
        .files = status.f_files,
        .ffree = status.f_ffree,
        .bsize = status.f_bsize,
        .namelen = status.f_namemax,
        .frsize = status.f_frsize,
    };
    return 0;
}

/* A request with no room asks only for the size. */
static int share_reply_xattr(ShareRequest *request, ssize_t size)
{
    const struct fuse_getxattr_in *in = request->in;
    struct fuse_getxattr_out *out;

    if (size < 0 || in->size) {
        return share_reply_filled(request, size);
    }
    out = share_reply(request, sizeof(*out));
    out->size = size;
    return 0;
}

int share_getxattr(ShareRequest *request)
{
    const struct fuse_getxattr_in *in = request->in;

    return share_reply_xattr(request, getxattr(request->node->path,
                                               request->names[0], request->out,
                                               MIN(in->size, SHARE_MAX_DATA)));
}

int share_listxattr(ShareRequest *request)
{
    const struct fuse_getxattr_in *in = request->in;

    return share_reply_xattr(request,
                             listxattr(request->node->path, request->out,
                                       MIN(in->size, SHARE_MAX_DATA)));
}

int share_setxattr(ShareRequest *request)
{
    const struct fuse_setxattr_in *in = request->in;

    return share_result(setxattr(request->node->path, request->names[0],
                                 request->data, request->data_size,
                                 (int)in->flags));
}

int share_removexattr(ShareRequest *request)
{
    return share_result(removexattr(request->node->path, request->names[0]));
}
