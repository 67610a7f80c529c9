/*
 * The nodes' descriptors. The guest may know more files than the server may
 * have open, and cannot be asked to forget any. So the node that has been
 * unused for longest rests: it keeps its file's name in place of a descriptor,
 * until a request wakes it. The guest cannot tell, unless that name has gone;
 * ESTALE then has it look the file up again.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <sys/resource.h>
#include <sys/sysmacros.h>

#include "hw-share/request.h"

static bool share_examine(int at, const char *name, struct statx *status)
{
    return statx(at, name, AT_EMPTY_PATH | AT_SYMLINK_NOFOLLOW,
                 STATX_TYPE | STATX_INO | STATX_BTIME, status) == 0;
}

/* The host may give a resting node's number to a file that is born later. */
static bool share_is_same(const ShareNode *node, int at, const char *name)
{
    struct statx status;

    return share_examine(at, name, &status) &&
           makedev(status.stx_dev_major, status.stx_dev_minor) ==
               node->key.device &&
           status.stx_ino == node->key.inode &&
           (status.stx_mode & S_IFMT) == node->type &&
           status.stx_btime.tv_sec == node->birth.tv_sec &&
           status.stx_btime.tv_nsec == node->birth.tv_nsec;
}

static void share_node_dequeue(ShareNode *node)
{
    if (node->queue) {
        g_queue_unlink(g_steal_pointer(&node->queue), &node->link);
    }
}

static void share_node_enqueue(ShareServer *server, ShareNode *node)
{
    share_node_dequeue(node);
    node->link.data = node;
    node->queue = &server->awake[S_ISDIR(node->type)];
    g_queue_push_tail_link(node->queue, &node->link);
}

void share_node_close(ShareNode *node)
{
    share_node_dequeue(node);
    g_clear_pointer(&node->resting_name, g_free);
    if (node->fd >= 0) {
        close(node->fd);
    }
    node->fd = -1;
}

bool share_node_adopt(ShareServer *server, ShareNode *node, int fd)
{
    if (node->resting_name && !share_is_same(node, fd, "")) {
        return false;
    }
    share_node_close(node);
    node->fd = fd;
    g_snprintf(node->path, sizeof(node->path), "/proc/self/fd/%d", fd);
    share_node_enqueue(server, node);
    return true;
}

int share_node_wake(ShareServer *server, ShareNode *node)
{
    int fd;

    if (!node->resting_name) {
        share_node_enqueue(server, node);
        return 0;
    }
    fd = open(node->resting_name, SHARE_PATH_ONLY);
    if (fd >= 0 && share_node_adopt(server, node, fd)) {
        return 0;
    }
    if (fd >= 0) {
        close(fd);
    }
    return -ESTALE;
}

/* One that is held, or whose name does not lead back to it, stays awake. */
static void share_node_rest(ShareNode *node)
{
    g_autofree char *name = g_file_read_link(node->path, NULL);
    struct statx status;

    share_node_dequeue(node);
    if (node->holds || !name || !share_examine(node->fd, "", &status)) {
        return;
    }
    node->birth = status.stx_btime;
    if (share_is_same(node, AT_FDCWD, name)) {
        share_node_close(node);
        node->resting_name = g_steal_pointer(&name);
    }
}

/* Half of the descriptors are left for open files, and for the rest of QEMU. */
void share_descriptors_init(ShareServer *server)
{
    struct rlimit limit;

    getrlimit(RLIMIT_NOFILE, &limit);
    server->most_awake = limit.rlim_cur / 2 / G_N_ELEMENTS(server->awake);
}

void share_descriptors_trim(ShareServer *server)
{
    for (size_t i = 0; i < G_N_ELEMENTS(server->awake); i++) {
        while (server->awake[i].length > server->most_awake) {
            share_node_rest(g_queue_peek_head(&server->awake[i]));
        }
    }
}
