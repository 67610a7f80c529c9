/*
 * The guest's side of a request.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-share/tests/rig.h"

ShareServer *server;

static struct {
    struct fuse_out_header header;
    char body[SHARE_MAX_MESSAGE];
} reply;

static int64_t no_clock(void)
{
    return 0;
}

void share(const char *folder, ShareAccess access)
{
    g_clear_pointer(&server, share_server_free);
    server = share_server_new(&(ShareConfig){.clock_ns = no_clock});
    g_assert_cmpint(share_server_add(server, "mine", folder, access), ==, 0);
}

int ask(uint32_t opcode, uint64_t node, const void *body, size_t size)
{
    struct fuse_in_header header = {.opcode = opcode, .nodeid = node};
    g_autofree char *message = g_malloc(sizeof(header) + size);

    memcpy(mempcpy(message, &header, sizeof(header)), body, size);
    g_assert_cmpuint(
        share_server_serve(server, message, sizeof(header) + size, &reply), <=,
        SHARE_MAX_MESSAGE);
    return reply.header.error;
}

int look_up(uint64_t node, const char *name)
{
    return ask(FUSE_LOOKUP, node, name, strlen(name) + 1);
}

int open_node(uint64_t node, uint32_t flags)
{
    return ask(FUSE_OPEN, node, &(struct fuse_open_in){.flags = flags},
               sizeof(struct fuse_open_in));
}

const void *answer(void)
{
    return reply.body;
}

uint64_t find(uint64_t node, const char *name)
{
    g_assert_cmpint(look_up(node, name), ==, 0);
    return ((const struct fuse_entry_out *)answer())->nodeid;
}

void forget_once(uint64_t node)
{
    ask(FUSE_FORGET, node, &(struct fuse_forget_in){1},
        sizeof(struct fuse_forget_in));
}
