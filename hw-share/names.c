/*
 * Looking up, making and removing the names in a folder. The guest follows
 * symbolic links itself, so the server never does.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <limits.h>
#include <stdio.h>

#include "hw-share/request.h"

/* Reply with the file of the O_PATH descriptor @fd, or with errno. */
static int share_reply_entry(ShareRequest *request, const ShareFolder *folder,
                             int fd, bool created)
{
    struct fuse_entry_out *out = share_reply(request, sizeof(*out));
    struct stat status;
    ShareNode *node;

    out->entry_valid = out->attr_valid = share_validity(folder);
    if (fd < 0) {
        /* Node 0 is how the guest is told to remember that there is none. */
        return errno == ENOENT && out->entry_valid ? 0 : -errno;
    }
    if (fstat(fd, &status) < 0) {
        int error = -errno;

        close(fd);
        return error;
    }
    node = share_node_take(request->server, folder, fd, &status);
    node->holds += request->node->id == FUSE_ROOT_ID;
    if (created) {
        share_note_created(request->server, node);
    }
    out->nodeid = node->id;
    share_describe(request->server, &status, &out->attr);
    return 0;
}

static int share_reply_named(ShareRequest *request, bool created)
{
    const ShareNode *parent = request->node;

    return share_reply_entry(
        request, parent->key.folder,
        openat(parent->fd, request->names[0], SHARE_PATH_ONLY), created);
}

/* @result is that of the call that made the name. */
static int share_reply_made(ShareRequest *request, int result)
{
    return result < 0 ? -errno : share_reply_named(request, true);
}

int share_lookup(ShareRequest *request)
{
    const GPtrArray *folders = request->server->folders;

    if (request->node->id != FUSE_ROOT_ID) {
        return share_reply_named(request, false);
    }
    for (guint i = 0; i < folders->len; i++) {
        const ShareFolder *folder = folders->pdata[i];

        if (g_str_equal(folder->name, request->names[0])) {
            return share_reply_entry(
                request, folder, fcntl(folder->fd, F_DUPFD_CLOEXEC, 0), false);
        }
    }
    return -ENOENT;
}

int share_readlink(ShareRequest *request)
{
    return share_reply_filled(
        request, readlinkat(request->node->fd, "", request->out, PATH_MAX));
}

static int share_open_new(ShareRequest *request, const char *name, int flags)
{
    const struct fuse_create_in *in = request->in;
    const struct fuse_entry_out *entry = request->out;
    mode_t own_umask = umask(in->umask);
    int fd = openat(request->node->fd, name, flags, in->mode);
    char path[32];
    int error;

    umask(own_umask);
    if (fd < 0) {
        return -errno;
    }
    g_snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
    error = share_reply_entry(request, request->node->key.folder,
                              open(path, O_PATH | O_CLOEXEC), true);
    if (error) {
        close(fd);
    } else {
        share_reply_opened(request,
                           share_node_find(request->server, entry->nodeid), fd,
                           flags);
    }
    return error;
}

/* If the host has just made the name, ESTALE has the guest look again. */
int share_create(ShareRequest *request)
{
    const struct fuse_create_in *in = request->in;
    int error = share_open_new(request, request->names[0],
                               share_open_flags(in->flags) | O_CREAT | O_EXCL);

    return error == -EEXIST && !(in->flags & O_EXCL) ? -ESTALE : error;
}

int share_tmpfile(ShareRequest *request)
{
    const struct fuse_create_in *in = request->in;

    return share_open_new(request, ".",
                          (share_open_flags(in->flags) & ~O_TRUNC) | O_TMPFILE);
}

int share_mknod(ShareRequest *request)
{
    const struct fuse_mknod_in *in = request->in;
    mode_t own_umask = umask(in->umask);
    int result =
        mknodat(request->node->fd, request->names[0], in->mode, in->rdev);

    umask(own_umask);
    return share_reply_made(request, result);
}

int share_mkdir(ShareRequest *request)
{
    const struct fuse_mkdir_in *in = request->in;
    mode_t own_umask = umask(in->umask);
    int result = mkdirat(request->node->fd, request->names[0], in->mode);

    umask(own_umask);
    return share_reply_made(request, result);
}

int share_symlink(ShareRequest *request)
{
    return share_reply_made(
        request,
        symlinkat(request->names[1], request->node->fd, request->names[0]));
}

/* The second node of a request, which must be in the same shared folder. */
static int share_wake_other(ShareRequest *request, ShareNode *other)
{
    return other && other->key.folder == request->node->key.folder
               ? share_node_wake(request->server, other)
               : -EXDEV;
}

int share_link(ShareRequest *request)
{
    const struct fuse_link_in *in = request->in;
    ShareNode *file = share_node_find(request->server, in->oldnodeid);
    int error = share_wake_other(request, file);

    if (error) {
        return error;
    }
    if (linkat(AT_FDCWD, file->path, request->node->fd, request->names[0],
               AT_SYMLINK_FOLLOW) < 0) {
        return -errno;
    }
    return share_reply_named(request, false);
}

int share_unlink(ShareRequest *request)
{
    return share_result(unlinkat(request->node->fd, request->names[0], 0));
}

int share_rmdir(ShareRequest *request)
{
    return share_result(
        unlinkat(request->node->fd, request->names[0], AT_REMOVEDIR));
}

static int share_move(ShareRequest *request, uint64_t to_id, unsigned flags)
{
    ShareNode *to = share_node_find(request->server, to_id);
    int error = share_wake_other(request, to);

    if (error) {
        return error;
    }
    if (renameat2(request->node->fd, request->names[0], to->fd,
                  request->names[1], flags) < 0) {
        return -errno;
    }
    share_note_changed(request->server, to);
    return 0;
}

int share_rename(ShareRequest *request)
{
    const struct fuse_rename_in *in = request->in;

    return share_move(request, in->newdir, 0);
}

int share_rename2(ShareRequest *request)
{
    const struct fuse_rename2_in *in = request->in;

    return share_move(request, in->newdir, in->flags);
}
