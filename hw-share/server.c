/*
 * Taking a FUSE request apart, and handing it to its operation.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-share/request.h"

#define GUEST_PAGE_SIZE 4096

/* What a request holds after its struct, and what it does. */
enum {
    NAME = 1 << 0,        /* of an entry in the node's folder */
    SECOND_NAME = 1 << 1, /* the same */
    STRING = 1 << 2,      /* any text, after those */
    HANDLE = 1 << 3,      /* its struct starts with a file handle */
    WRITES = 1 << 4,      /* so a read-only folder refuses it */
    DATES = 1 << 5,       /* the node gets a new mtime */
    NO_FILE = 1 << 6,     /* it needs no descriptor of the node */
    CHANGES = WRITES | DATES,
};

typedef struct ShareOpcode {
    ShareOperation *operation;
    size_t in_size;
    unsigned traits;
} ShareOpcode;

static int share_init(ShareRequest *request)
{
    const struct fuse_init_in *in = request->in;
    struct fuse_init_out *out = share_reply(request, sizeof(*out));
    ShareServer *server = request->server;

    share_server_reset(server);
    server->mounted = true;
    server->mount_ns = server->config.clock_ns();
    *out = (struct fuse_init_out){
        .major = FUSE_KERNEL_VERSION,
        .minor = FUSE_KERNEL_MINOR_VERSION,
        .max_readahead = in->max_readahead,
        /* With no flag for locks, the guest keeps them among its own tasks. */
        .flags = in->flags &
                 (FUSE_ATOMIC_O_TRUNC | FUSE_BIG_WRITES | FUSE_DONT_MASK |
                  FUSE_AUTO_INVAL_DATA | FUSE_PARALLEL_DIROPS | FUSE_MAX_PAGES |
                  FUSE_CACHE_SYMLINKS),
        .max_write = SHARE_MAX_DATA,
        .max_pages = SHARE_MAX_DATA / GUEST_PAGE_SIZE,
        .time_gran = 1,
    };
    return 0;
}

static int share_destroy(ShareRequest *request)
{
    share_server_reset(request->server);
    return 0;
}

static int share_forget(ShareRequest *request)
{
    const struct fuse_forget_in *in = request->in;

    share_node_forget(request->server, request->node->id, in->nlookup);
    return 0;
}

#define IN(name) sizeof(struct fuse_##name##_in)

/* The guest does without any other, once it has had ENOSYS. */
static const ShareOpcode share_opcodes[] = {
    [FUSE_INIT] = {share_init, offsetof(struct fuse_init_in, flags2), 0},
    [FUSE_DESTROY] = {share_destroy, 0, 0},
    [FUSE_FORGET] = {share_forget, IN(forget), NO_FILE},

    [FUSE_GETATTR] = {share_getattr, 0, 0},
    [FUSE_SETATTR] = {share_setattr, IN(setattr), WRITES},
    [FUSE_STATFS] = {share_statfs, 0, 0},
    [FUSE_GETXATTR] = {share_getxattr, IN(getxattr), STRING},
    [FUSE_LISTXATTR] = {share_listxattr, IN(getxattr), 0},
    [FUSE_SETXATTR] = {share_setxattr, FUSE_COMPAT_SETXATTR_IN_SIZE,
                       STRING | WRITES},
    [FUSE_REMOVEXATTR] = {share_removexattr, 0, STRING | WRITES},

    [FUSE_LOOKUP] = {share_lookup, 0, NAME},
    [FUSE_READLINK] = {share_readlink, 0, 0},
    [FUSE_CREATE] = {share_create, IN(create), NAME | CHANGES},
    [FUSE_TMPFILE] = {share_tmpfile, IN(create), WRITES},
    [FUSE_MKNOD] = {share_mknod, IN(mknod), NAME | CHANGES},
    [FUSE_MKDIR] = {share_mkdir, IN(mkdir), NAME | CHANGES},
    [FUSE_SYMLINK] = {share_symlink, 0, NAME | STRING | CHANGES},
    [FUSE_LINK] = {share_link, IN(link), NAME | CHANGES},
    [FUSE_UNLINK] = {share_unlink, 0, NAME | CHANGES},
    [FUSE_RMDIR] = {share_rmdir, 0, NAME | CHANGES},
    [FUSE_RENAME] = {share_rename, IN(rename), NAME | SECOND_NAME | CHANGES},
    [FUSE_RENAME2] = {share_rename2, IN(rename2), NAME | SECOND_NAME | CHANGES},

    [FUSE_OPEN] = {share_open, IN(open), 0},
    [FUSE_OPENDIR] = {share_open, IN(open), 0},
    [FUSE_RELEASE] = {share_release, IN(release), HANDLE},
    [FUSE_RELEASEDIR] = {share_release, IN(release), HANDLE},
    [FUSE_READ] = {share_read, IN(read), HANDLE},
    [FUSE_READDIR] = {share_readdir, IN(read), HANDLE},
    [FUSE_WRITE] = {share_write, IN(write), HANDLE | CHANGES},
    [FUSE_FALLOCATE] = {share_fallocate, IN(fallocate), HANDLE | CHANGES},
    [FUSE_LSEEK] = {share_lseek, IN(lseek), HANDLE},
    [FUSE_FLUSH] = {share_flush, IN(flush), HANDLE},
    [FUSE_FSYNC] = {share_fsync, IN(fsync), HANDLE},
    [FUSE_FSYNCDIR] = {share_fsync, IN(fsync), HANDLE},
};

/* The next @size bytes of the request, or NULL if it is too short. */
static const void *share_take(ShareRequest *request, size_t size)
{
    const char *start = request->data;

    if (size > request->data_size) {
        return NULL;
    }
    request->data = start + size;
    request->data_size -= size;
    return start;
}

static bool share_is_entry_name(const char *name)
{
    return !strchr(name, '/') && !g_str_equal(name, "..");
}

static bool share_take_names(ShareRequest *request, unsigned traits)
{
    const char **name = request->names;

    for (unsigned trait = NAME; trait <= STRING; trait <<= 1) {
        if (traits & trait) {
            *name = share_take(request,
                               strnlen(request->data, request->data_size) + 1);
            if (!*name || (trait != STRING && !share_is_entry_name(*name))) {
                return false;
            }
            name++;
        }
    }
    return true;
}

static int share_dispatch(ShareRequest *request,
                          const struct fuse_in_header *header)
{
    ShareServer *server = request->server;
    const ShareOpcode *opcode = header->opcode < G_N_ELEMENTS(share_opcodes)
                                    ? &share_opcodes[header->opcode]
                                    : NULL;
    int error;

    if (!opcode || !opcode->operation) {
        return -ENOSYS;
    }
    request->in = share_take(request, opcode->in_size);
    if (!request->in || !share_take_names(request, opcode->traits)) {
        return -EINVAL;
    }
    /* A request about the whole mount names node 0. */
    request->node = share_node_find(server, MAX(header->nodeid, FUSE_ROOT_ID));
    if (opcode->traits & HANDLE) {
        request->handle =
            share_handle_find(server, *(const uint64_t *)request->in);
    }
    if (!request->node || (opcode->traits & HANDLE && !request->handle)) {
        return -EBADF;
    }
    if (opcode->traits & WRITES && share_node_is_read_only(request->node)) {
        return -EROFS;
    }
    error =
        opcode->traits & NO_FILE ? 0 : share_node_wake(server, request->node);
    error = error ?: opcode->operation(request);
    if (!error && opcode->traits & DATES) {
        share_note_changed(server, request->node);
    }
    return error;
}

size_t share_server_serve(ShareServer *server, const void *message, size_t size,
                          void *reply)
{
    struct fuse_out_header *out = reply;
    ShareRequest request = {
        .server = server, .data = message, .data_size = size, .out = out + 1};
    const struct fuse_in_header *in = share_take(&request, sizeof(*in));

    if (!in) {
        return 0;
    }
    out->error = share_dispatch(&request, in);
    share_descriptors_trim(server);
    out->len = sizeof(*out) + (out->error ? 0 : request.out_size);
    out->unique = in->unique;
    return in->opcode == FUSE_FORGET ? 0 : out->len;
}

static void share_folder_free(void *opaque)
{
    ShareFolder *folder = opaque;

    close(folder->fd);
    g_free(folder->name);
    g_free(folder);
}

ShareServer *share_server_new(const ShareConfig *config)
{
    ShareServer *server = g_new0(ShareServer, 1);

    server->config = *config;
    server->folders = g_ptr_array_new_with_free_func(share_folder_free);
    share_tables_init(server);
    share_descriptors_init(server);
    return server;
}

void share_server_free(ShareServer *server)
{
    share_tables_clear(server);
    g_ptr_array_unref(server->folders);
    g_free(server);
}

int share_server_add(ShareServer *server, const char *name, const char *path,
                     ShareAccess access)
{
    int fd = open(path, O_PATH | O_CLOEXEC);
    ShareFolder *folder;

    if (fd < 0) {
        return -errno;
    }
    folder = g_new(ShareFolder, 1);
    *folder = (ShareFolder){g_strdup(name), fd, access};
    g_ptr_array_add(server->folders, folder);
    return 0;
}

void share_server_reset(ShareServer *server)
{
    share_tables_clear(server);
    share_tables_init(server);
    server->mounted = false;
}

bool share_server_is_mounted(const ShareServer *server)
{
    return server->mounted;
}
