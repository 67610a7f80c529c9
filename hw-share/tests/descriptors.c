/*
 * A guest that knows more files than the server may have open. Each file is
 * told by its size.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <sys/resource.h>

#include "hw-share/tests/rig.h"
#include "tests/drive.h"

#define LIMIT 64
#define CROWD 200

static uint64_t top, crowd[CROWD];

/* Folder n of the crowd holds a file of n bytes. */
static void start(void)
{
    g_autofree char *script =
        g_strdup_printf("rm -rf inside moved; mkdir inside; cd inside\n"
                        "mkdir folder $(seq 0 %d); printf 1234567 >file\n"
                        "for n in [0-9]*; do printf %%.${n}d 0 >$n/file; done",
                        CROWD - 1);

    ran_free(SCRIPT(script));
    share("inside", SHARE_WRITABLE);
    top = find(FUSE_ROOT_ID, "mine");
}

/* After this, whatever else may rest does. */
static void meet_crowd(void)
{
    for (int n = 0; n < CROWD; n++) {
        g_autofree char *name = g_strdup_printf("%d", n);

        crowd[n] = find(top, name);
    }
    for (int n = 0; n < CROWD; n++) {
        crowd[n] = find(crowd[n], "file");
    }
}

/* Or a negative errno. */
static int64_t size_of(uint64_t node)
{
    const struct fuse_attr_out *out = answer();

    return ask(FUSE_GETATTR, node, "", 0) ?: (int64_t)out->attr.size;
}

static void test_crowd(void)
{
    start();
    meet_crowd();
    for (int n = 0; n < CROWD; n++) {
        g_assert_cmpint(size_of(crowd[n]), ==, n);
    }
}

static void test_second_nodes(void)
{
    struct {
        uint64_t node;
        char names[16];
    } link = {.names = "link"}, move = {.names = "link\0moved"};

    start();
    link.node = find(top, "file");
    move.node = find(top, "folder");
    meet_crowd();
    g_assert_cmpint(ask(FUSE_LINK, top, &link, sizeof(link)), ==, 0);
    g_assert_cmpint(ask(FUSE_RENAME, top, &move, sizeof(move)), ==, 0);
    g_assert_cmpuint(find(move.node, "moved"), ==, link.node);
}

static void test_moved(void)
{
    uint64_t file;

    start();
    file = find(top, "file");
    meet_crowd();
    ran_free(SCRIPT("mv inside moved; mv moved/file moved/other"));
    g_assert_cmpint(size_of(file), ==, -ESTALE);
    g_assert_cmpuint(find(top, "other"), ==, file);
    g_assert_cmpint(size_of(file), ==, 7);
}

/* Some file systems give the new file the old one's number. */
static void test_replaced(void)
{
    uint64_t old, new;

    start();
    old = find(top, "file");
    meet_crowd();
    ran_free(SCRIPT("sleep 0.05; rm inside/file; printf 12 >inside/file"));
    g_assert_cmpint(size_of(old), ==, -ESTALE);
    new = find(top, "file");
    g_assert_cmpuint(new, !=, old);
    forget_once(old);
    g_assert_cmpint(size_of(old), ==, -EBADF);
    g_assert_cmpuint(find(top, "file"), ==, new);
}

static void test_open_and_nameless(void)
{
    uint64_t file, nameless;
    struct fuse_release_in release;

    start();
    file = find(top, "file");
    nameless = find(top, "folder");
    g_assert_cmpint(open_node(file, O_RDONLY), ==, 0);
    release = (struct fuse_release_in){
        .fh = ((const struct fuse_open_out *)answer())->fh};
    ran_free(SCRIPT("rmdir inside/folder"));
    meet_crowd();
    ran_free(SCRIPT("mv inside/file inside/second"));
    g_assert_cmpint(size_of(file), ==, 7);
    g_assert_cmpint(size_of(nameless), >=, 0);

    g_assert_cmpint(ask(FUSE_RELEASE, file, &release, sizeof(release)), ==, 0);
    meet_crowd();
    ran_free(SCRIPT("mv inside/second inside/third"));
    g_assert_cmpint(size_of(file), ==, -ESTALE);
}

int main(int argc, char **argv)
{
    drive_init(&argc, &argv);
    g_assert_no_errno(setrlimit(RLIMIT_NOFILE, &(struct rlimit){LIMIT, LIMIT}));
    g_test_add_func("/descriptors/crowd", test_crowd);
    g_test_add_func("/descriptors/second-nodes", test_second_nodes);
    g_test_add_func("/descriptors/moved", test_moved);
    g_test_add_func("/descriptors/replaced", test_replaced);
    g_test_add_func("/descriptors/open-and-nameless", test_open_and_nameless);
    return g_test_run();
}
