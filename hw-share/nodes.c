/*
 * The files that the guest knows, and those that it has open.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-share/request.h"

guint share_key_hash(const void *key)
{
    return (guint)((const ShareKey *)key)->inode;
}

gboolean share_key_equal(const void *a, const void *b)
{
    const ShareKey *one = a, *other = b;

    return one->folder == other->folder && one->device == other->device &&
           one->inode == other->inode;
}

static void share_node_free(void *node)
{
    share_node_close(node);
    g_free(node);
}

static void share_handle_free(void *opaque)
{
    ShareHandle *handle = opaque;

    close(handle->fd);
    g_clear_pointer(&handle->listing, g_ptr_array_unref);
    g_free(handle);
}

void share_tables_init(ShareServer *server)
{
    ShareNode *top = g_new(ShareNode, 1);

    server->nodes = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL,
                                          share_node_free);
    server->nodes_by_key = g_hash_table_new(share_key_hash, share_key_equal);
    server->handles = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL,
                                            share_handle_free);
    server->devices = g_array_new(false, false, sizeof(dev_t));
    server->identities =
        g_hash_table_new_full(share_key_hash, share_key_equal, NULL, g_free);
    server->last_id = server->last_inode = FUSE_ROOT_ID;

    *top = (ShareNode){.id = FUSE_ROOT_ID, .type = S_IFDIR, .fd = -1};
    g_hash_table_insert(server->nodes, &top->id, top);
}

void share_tables_clear(ShareServer *server)
{
    g_hash_table_unref(server->nodes_by_key);
    g_hash_table_unref(server->nodes);
    g_hash_table_unref(server->handles);
    g_hash_table_unref(server->identities);
    g_array_unref(server->devices);
}

ShareNode *share_node_find(ShareServer *server, uint64_t id)
{
    return g_hash_table_lookup(server->nodes, &id);
}

ShareNode *share_node_take(ShareServer *server, const ShareFolder *folder,
                           int fd, const struct stat *status)
{
    ShareKey key = {folder, status->st_dev, status->st_ino};
    ShareNode *node = g_hash_table_lookup(server->nodes_by_key, &key);

    if (!node || !share_node_adopt(server, node, fd)) {
        node = g_new(ShareNode, 1);
        *node = (ShareNode){
            .key = key,
            .id = ++server->last_id,
            .type = status->st_mode & S_IFMT,
            .fd = -1,
        };
        share_node_adopt(server, node, fd);
        g_hash_table_insert(server->nodes, &node->id, node);
        g_hash_table_replace(server->nodes_by_key, &node->key, node);
    }
    node->lookups++;
    return node;
}

void share_node_forget(ShareServer *server, uint64_t id, uint64_t lookups)
{
    ShareNode *node = share_node_find(server, id);

    if (!node || id == FUSE_ROOT_ID) {
        return;
    }
    node->lookups -= MIN(lookups, node->lookups);
    if (node->lookups) {
        return;
    }
    /* A new file may have taken its key. */
    if (g_hash_table_lookup(server->nodes_by_key, &node->key) == node) {
        g_hash_table_remove(server->nodes_by_key, &node->key);
    }
    g_hash_table_remove(server->nodes, &id);
}

ShareHandle *share_handle_find(ShareServer *server, uint64_t id)
{
    return g_hash_table_lookup(server->handles, &id);
}

uint64_t share_handle_take(ShareServer *server, ShareNode *node, int fd)
{
    ShareHandle *handle = g_new(ShareHandle, 1);

    *handle = (ShareHandle){++server->last_id, node->id, fd, NULL};
    g_hash_table_insert(server->handles, &handle->id, handle);
    node->holds++;
    return handle->id;
}

void share_handle_close(ShareServer *server, ShareHandle *handle)
{
    ShareNode *node = share_node_find(server, handle->node_id);

    if (node) {
        node->holds--;
    }
    g_hash_table_remove(server->handles, &handle->id);
}
