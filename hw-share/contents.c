/*
 * Opening, reading and writing files, and listing folders.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <dirent.h>
#include <sys/uio.h>

#include "hw-share/request.h"

/*
 * These flags have the same values on every architecture. O_APPEND comes with
 * each write instead, as a mapped page may be written through any descriptor.
 */
int share_open_flags(uint32_t guest_flags)
{
    return (int)(guest_flags & (O_ACCMODE | O_TRUNC | O_SYNC)) | O_CLOEXEC;
}

void share_reply_opened(ShareRequest *request, ShareNode *node, int fd,
                        int flags)
{
    struct fuse_open_out *out = share_reply(request, sizeof(*out));

    out->fh = share_handle_take(request->server, node, fd);
    out->open_flags = (flags & O_ACCMODE) == O_RDONLY ? FOPEN_NOFLUSH : 0;
    if (share_validity(node->key.folder)) {
        out->open_flags |= FOPEN_KEEP_CACHE | FOPEN_CACHE_DIR;
    }
}

int share_open(ShareRequest *request)
{
    const struct fuse_open_in *in = request->in;
    ShareNode *node = request->node;
    int flags = share_open_flags(in->flags), fd;

    /* Pipes, sockets and devices are the guest's own, and never the host's. */
    if (node->type != S_IFREG && node->type != S_IFDIR) {
        return -ENXIO;
    }
    if (flags & (O_ACCMODE | O_TRUNC) && share_node_is_read_only(node)) {
        return -EROFS;
    }
    fd = open(node->path, flags);
    if (fd < 0) {
        return -errno;
    }
    if (flags & O_TRUNC) {
        share_note_changed(request->server, node);
    }
    share_reply_opened(request, node, fd, flags);
    return 0;
}

int share_release(ShareRequest *request)
{
    share_handle_close(request->server, request->handle);
    return 0;
}

int share_read(ShareRequest *request)
{
    const struct fuse_read_in *in = request->in;

    return share_reply_filled(request, pread(request->handle->fd, request->out,
                                             MIN(in->size, SHARE_MAX_DATA),
                                             (off_t)in->offset));
}

/* The guest takes a short write of mapped pages for a whole one. */
static int share_write_back(ShareRequest *request, off_t offset)
{
    for (size_t done = 0; done < request->data_size;) {
        ssize_t size =
            pwrite(request->handle->fd, (const char *)request->data + done,
                   request->data_size - done, offset + (off_t)done);

        if (size < 0) {
            int error = errno;
            g_autofree char *path = g_file_read_link(request->node->path, NULL);

            request->server->config.data_lost(path, error);
            return -error;
        }
        done += size;
    }
    return 0;
}

int share_write(ShareRequest *request)
{
    const struct fuse_write_in *in = request->in;
    struct fuse_write_out *out = share_reply(request, sizeof(*out));
    struct iovec data = {(void *)request->data, request->data_size};
    ssize_t size;

    if (in->write_flags & FUSE_WRITE_CACHE) {
        out->size = request->data_size;
        return share_write_back(request, (off_t)in->offset);
    }
    size = pwritev2(request->handle->fd, &data, 1, (off_t)in->offset,
                    in->flags & O_APPEND ? RWF_APPEND : 0);
    out->size = size;
    return share_result(size);
}

/* A network file system reports a failed write when a descriptor is closed. */
int share_flush(ShareRequest *request)
{
    int fd = fcntl(request->handle->fd, F_DUPFD_CLOEXEC, 0);

    return share_result(fd < 0 ? fd : close(fd));
}

int share_fsync(ShareRequest *request)
{
    const struct fuse_fsync_in *in = request->in;
    int fd = request->handle->fd;

    return share_result(in->fsync_flags & FUSE_FSYNC_FDATASYNC ? fdatasync(fd)
                                                               : fsync(fd));
}

int share_fallocate(ShareRequest *request)
{
    const struct fuse_fallocate_in *in = request->in;

    return share_result(fallocate(request->handle->fd, (int)in->mode,
                                  (off_t)in->offset, (off_t)in->length));
}

/* For SEEK_DATA and SEEK_HOLE. */
int share_lseek(ShareRequest *request)
{
    const struct fuse_lseek_in *in = request->in;
    struct fuse_lseek_out *out = share_reply(request, sizeof(*out));
    off_t offset =
        lseek(request->handle->fd, (off_t)in->offset, (int)in->whence);

    out->offset = offset;
    return share_result(offset);
}

/*
 * Sorted by bytes, so that the order owes nothing to the host's file system.
 * The index of an entry is then its offset, which fits a 32-bit program too.
 */
static int share_compare_entries(const struct dirent **a,
                                 const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

/* Returns false, with errno set, if the folder cannot be read. */
static bool share_list(ShareHandle *handle)
{
    struct dirent **entries;
    int count =
        scandirat(handle->fd, ".", &entries, NULL, share_compare_entries);

    if (count < 0) {
        return false;
    }
    g_clear_pointer(&handle->listing, g_ptr_array_unref);
    handle->listing = g_ptr_array_new_full(count, free);
    for (int i = 0; i < count; i++) {
        g_ptr_array_add(handle->listing, entries[i]);
    }
    free(entries);
    return true;
}

int share_readdir(ShareRequest *request)
{
    const struct fuse_read_in *in = request->in;
    ShareHandle *handle = request->handle;

    if ((!handle->listing || !in->offset) && !share_list(handle)) {
        return -errno;
    }
    for (uint64_t i = in->offset; i < handle->listing->len; i++) {
        const struct dirent *entry = handle->listing->pdata[i];
        size_t length = strlen(entry->d_name);
        size_t size = FUSE_DIRENT_ALIGN(FUSE_NAME_OFFSET + length);
        struct fuse_dirent *out;

        if (request->out_size + size > MIN(in->size, SHARE_MAX_DATA)) {
            break;
        }
        out = share_reply(request, size);
        out->ino = share_inode_number(request->server,
                                      request->node->key.device, entry->d_ino);
        out->off = i + 1;
        out->namelen = length;
        out->type = entry->d_type;
        memcpy(out->name, entry->d_name, length);
    }
    return 0;
}
