/*
 * Requests that only a broken guest would make. launcher/tests/share-test.c has
 * those of a healthy one.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-share/tests/rig.h"
#include "tests/drive.h"

#define LAST_OPCODE 52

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

    g_assert_cmpuint(find(top, "file"), ==, file);
    forget_once(file);
    g_assert_cmpint(open_node(file, O_RDONLY), ==, 0);
    forget_once(file);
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
    share("inside", SHARE_READ_ONLY);
    g_test_add_func("/server/stays-inside", test_stays_inside);
    g_test_add_func("/server/forget", test_forget);
    g_test_add_func("/server/read-only", test_read_only);
    return g_test_run();
}
