/*
 * Requests that only a broken guest would make. launcher/tests/share-test.c has
 * those of a healthy one.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <errno.h>
#include <fcntl.h>
#include <linux/fuse.h>

#include "hw-share/server.h"
#include "tests/drive.h"

#define LAST_OPCODE 52

static ShareServer *server;
static struct {
    struct fuse_out_header header;
    struct fuse_entry_out entry;
    char rest[SHARE_MAX_MESSAGE];
} reply;

static int64_t no_clock(void)
{
    return 0;
}

static int ask(uint32_t opcode, uint64_t node, const void *body, size_t size)
{
    struct fuse_in_header header = {.opcode = opcode, .nodeid = node};
    g_autofree char *message = g_malloc(sizeof(header) + size);

    memcpy(mempcpy(message, &header, sizeof(header)), body, size);
    g_assert_cmpuint(
        share_server_serve(server, message, sizeof(header) + size, &reply), <=,
        SHARE_MAX_MESSAGE);
    return reply.header.error;
}

static int look_up(uint64_t node, const char *name)
{
    return ask(FUSE_LOOKUP, node, name, strlen(name) + 1);
}

static uint64_t find(uint64_t node, const char *name)
{
    g_assert_cmpint(look_up(node, name), ==, 0);
    return reply.entry.nodeid;
}

static int open_node(uint64_t node, uint32_t flags)
{
    return ask(FUSE_OPEN, node, &(struct fuse_open_in){.flags = flags},
               sizeof(struct fuse_open_in));
}

static void test_stays_inside(void)
{
    uint64_t top = find(FUSE_ROOT_ID, "mine"), link = find(top, "link");

    g_assert_cmpint(look_up(top, ".."), ==, -EINVAL);
    g_assert_cmpint(look_up(top, "link/outside"), ==, -EINVAL);
    g_assert_cmpint(look_up(link, "outside"), ==, -ENOTDIR);
    g_assert_cmpint(open_node(link, O_RDONLY), ==, -ENXIO);
    g_assert_cmpint(open_node(find(top, "pipe"), O_RDONLY), ==, -ENXIO);
    g_assert_cmpint(ask(FUSE_LOOKUP, top, "file", 4), ==, -EINVAL);
}

static void test_forget(void)
{
    uint64_t top = find(FUSE_ROOT_ID, "mine"), file = find(top, "file");
    struct fuse_forget_in once = {1};

    g_assert_cmpuint(find(top, "file"), ==, file);
    ask(FUSE_FORGET, file, &once, sizeof(once));
    g_assert_cmpint(open_node(file, O_RDONLY), ==, 0);
    ask(FUSE_FORGET, file, &once, sizeof(once));
    g_assert_cmpint(open_node(file, O_RDONLY), ==, -EBADF);
}

/* Small numbers and known names, so that many requests get somewhere. */
static void test_read_only(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(Ran) before = DRIVE("ls", "-lR", "--full-time"), after = NULL;

    for (int i = 0; i < 100000; i++) {
        uint32_t body[32] = {0};
        uint64_t top;

        if (i % 50 == 0 || !share_server_is_mounted(server)) {
            ask(FUSE_INIT, 0, body, sizeof(body));
            top = find(FUSE_ROOT_ID, "mine");
            open_node(find(top, "file"), O_RDONLY);
        }
        for (int n = 0; n < 4; n++) {
            body[g_rand_int_range(random, 0, 8)] =
                g_rand_int(random) >> g_rand_int_range(random, 20, 32);
        }
        memcpy(&body[g_rand_int_range(random, 0, 5)], "file\0new", 9);
        ask(g_rand_int_range(random, 0, LAST_OPCODE + 2),
            g_rand_int_range(random, 0, 5), body,
            g_rand_int_range(random, 0, sizeof(body)));
    }
    after = DRIVE("ls", "-lR", "--full-time");
    g_assert_cmpstr(after->out, ==, before->out);
}

int main(int argc, char **argv)
{
    drive_init(&argc, &argv);
    ran_free(DRIVE("sh", "-c",
                   "touch outside; mkdir inside; cd inside; echo text >file;"
                   "ln -s .. link; mkfifo pipe"));
    server = share_server_new(&(ShareConfig){.clock_ns = no_clock});
    g_assert_cmpint(share_server_add(server, "mine", "inside", SHARE_READ_ONLY),
                    ==, 0);
    g_test_add_func("/server/stays-inside", test_stays_inside);
    g_test_add_func("/server/forget", test_forget);
    g_test_add_func("/server/read-only", test_read_only);
    return g_test_run();
}
