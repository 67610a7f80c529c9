/*
 * What a kernel developer needs of the default kernel's files on the host.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "tests/drive.h"

static void test_module(const void *board)
{
    g_autoptr(Ran) ran = SCRIPT(
        "mkdir $1; cd $1; echo 'obj-m := hello.o' >Kbuild\n"
        "echo '#include <linux/module.h>\n"
        "static int answer = 42;\nmodule_param(answer, int, 0444);\n"
        "MODULE_LICENSE(\"GPL\");\nMODULE_DESCRIPTION(\"A test\");' >hello.c\n"
        "make -C \"$(perfboard kernel --headers --board $1)\" M=\"$PWD\" "
        "modules\n"
        "perfboard run --board $1 sh -ec 'insmod hello.ko; "
        "cat /sys/module/hello/parameters/answer; rmmod hello'",
        board);

    ASSERT_MATCH(ran->out, "^42\n\\z");
}

static void test_probe(const void *board)
{
    g_autoptr(Ran) ran = SCRIPT(
        "perfboard run --board $1 sh -ec 'perf probe -q \"vfs_write count "
        "file->f_flags\"; cd /sys/kernel/tracing; echo 1 >events/probe/enable; "
        "head -c 1234 /dev/zero >/dev/null; echo 0 >tracing_on; cat trace'",
        board);

    ASSERT_MATCH(ran->out, "head.* vfs_write: .* count=(1234|0x4d2) f_flags=");
}

static void test_dwarf(const void *arch)
{
    g_autoptr(Ran) ran =
        SCRIPT("gdb-multiarch -nx -batch -ex 'info line vfs_read' "
               "\"$PERFBOARD_BUILD/kernel-$1-patched.vmlinux\"",
               arch);

    ASSERT_MATCH(ran->out, "^Line [0-9]+ of \".*fs/read_write\\.c\"");
}

int main(int argc, char **argv)
{
    drive_init(&argc, &argv);
    g_test_add_data_func("/module/icelake", "icelake", test_module);
    g_test_add_data_func("/module/coresight", "coresight", test_module);
    g_test_add_data_func("/probe/icelake", "icelake", test_probe);
    g_test_add_data_func("/probe/coresight", "coresight", test_probe);
    g_test_add_data_func("/dwarf/x86_64", "x86_64", test_dwarf);
    g_test_add_data_func("/dwarf/aarch64", "aarch64", test_dwarf);
    return g_test_run();
}
