/*
 * The shared folder behaves like a local one, and loses nothing.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <glib/gstdio.h>
#include <signal.h>

#include "tests/drive.h"

#define SEEDS "1 2 3"
#define OPERATIONS "1500"

/* A write past 16 MiB fails as on a full disk, and the limit needs no root. */
#define LIMITED(...)                                                          \
    DRIVE("prlimit", "--fsize=16777216", launcher_path(), "run", QUICK_BOARD, \
          __VA_ARGS__)

static void assert_holds(const char *path, const char *expected)
{
    g_autofree char *text = read_file(path);

    g_assert_cmpstr(text, ==, expected);
}

static void test_random_operations(const void *board)
{
    static const char script[] =
        "for seed in " SEEDS "; do mkdir -p $1/$seed;"
        "(cd $1/$seed && $0 $seed " OPERATIONS " >../$seed.log) || exit; done";
    g_autofree char *native = built("guest-tests/system/file-operations");
    g_autoptr(Ran) host = DRIVE("sh", "-c", script, native, "host");
    g_autoptr(Ran) guest = PERFBOARD("run", "--board", board, "sh", "-c",
                                     script, "file-operations", "guest");
    g_autoptr(Ran) compared =
        DRIVE("diff", "-r", "--no-dereference", "host", "guest");

    ASSERT_STATUS(host, 0);
    ASSERT_STATUS(guest, 0);
    ASSERT_STATUS(compared, 0);
    ran_free(DRIVE("rm", "-r", "host", "guest"));
}

static void test_full_disk(void)
{
    g_autoptr(Ran) ran = LIMITED("sh", "-c", "head -c 17M /dev/zero >large");

    ASSERT_STATUS(ran, 1);
    ASSERT_MATCH(ran->err, "File too large");
}

static void test_lost_mapping(void)
{
    g_autoptr(Ran) ran = NULL;

    ran_free(DRIVE("truncate", "--size=17M", "sparse"));
    ran = LIMITED("python3", "-Sc",
                  "import mmap; f = open('sparse', 'r+b');"
                  "mmap.mmap(f.fileno(), 0)[-1] = 1");
    ASSERT_STATUS(ran, 125);
    ASSERT_MATCH(ran->err, "mapping is lost: .*/sparse: File too large$");
}

static void test_few_descriptors(void)
{
    static const char script[] =
        "cp -r tree copy; exec 3<copy/1/file; mv copy moved; rm moved/1/file\n"
        "cat tree/*/file moved/*/file | wc -l; cat <&3";
    g_autoptr(Ran) ran = NULL;

    ran_free(SCRIPT("mkdir tree; cd tree; mkdir $(seq 400)\n"
                    "for n in *; do echo $n >$n/file; done"));
    ran = DRIVE("prlimit", "--nofile=256", launcher_path(), "run", QUICK_BOARD,
                "sh", "-ec", script);
    ASSERT_STATUS(ran, 0);
    g_assert_cmpstr(ran->out, ==, "799\n1\n");
    ran_free(SCRIPT("cp tree/1/file moved/1; diff -r tree moved"));
}

static void test_panic(void)
{
    g_autoptr(Ran) ran =
        RUN("sh", "-c", "exec >log; echo step; echo c >/proc/sysrq-trigger");

    ASSERT_STATUS(ran, 123);
    assert_holds("log", "step\n");
}

static void test_kill(void)
{
    GSubprocess *process =
        START("sh", "-c", "exec 3>log; echo kill >&3; echo ready; sleep 1000");

    g_free(read_until(g_subprocess_get_stdout_pipe(process), "ready\n"));
    g_subprocess_send_signal(process, SIGKILL);
    ran_free(drive_finish(process, NULL));
    assert_holds("log", "kill\n");
}

/* The run is stopped as on a timeout, but at a moment that the test chooses. */
static void test_cut_short(void)
{
    GSubprocess *process;
    g_autoptr(Ran) ran = NULL;

    write_file("mapped", "old");
    process =
        START("python3", "-Sc",
              "import mmap, signal, time\n"
              "signal.signal(signal.SIGTERM, signal.SIG_IGN)\n"
              "f = open('mapped', 'r+b'); m = mmap.mmap(f.fileno(), 0)\n"
              "m[:] = b'new'; print('ready', flush=True); time.sleep(999)");
    g_free(read_until(g_subprocess_get_stdout_pipe(process), "ready\n"));
    g_subprocess_send_signal(process, SIGTERM);
    ran = drive_finish(process, NULL);
    ASSERT_STATUS(ran, 128 + SIGTERM);
    assert_holds("mapped", "new");
}

/* An editor saves one file by renaming and another in place, of equal size. */
static void test_host_saves(void)
{
    g_autoptr(GBytes) line = g_bytes_new_static("\n", 1);
    g_autoptr(Ran) ran = NULL;
    GSubprocess *process;

    write_file("renamed", "old1\n");
    write_file("rewritten", "old2\n");
    process =
        START("sh", "-c",
              "exec 3<renamed 4<rewritten; cat renamed rewritten absent;"
              "echo ready; read line; cat renamed rewritten absent - <&3");
    g_free(read_until(g_subprocess_get_stdout_pipe(process), "ready\n"));
    write_file("renamed", "new1\n");
    write_file("absent", "new3\n");
    ran_free(DRIVE("sh", "-c", "echo new2 1<>rewritten"));
    ran = drive_finish(process, line);
    g_assert_cmpstr(ran->out, ==, "new1\nnew2\nnew3\nold1\n");
}

static void test_clock(const void *option)
{
    g_autoptr(Ran) ran = RUN(option, "python3", "-Sc",
                             "import os, time\n"
                             "for n in range(100):\n"
                             "    open('fresh', 'w').close()\n"
                             "    made = os.stat('fresh').st_mtime_ns\n"
                             "    assert 0 <= time.time_ns() - made < 5e9");

    ASSERT_STATUS(ran, 0);
}

static void test_rare_calls(void)
{
    g_autoptr(Ran) ran = RUN(
        "python3", "-Sc",
        "import fcntl, os\n"
        "fd = os.open('.', os.O_TMPFILE | os.O_RDWR); os.write(fd, b'kept')\n"
        "os.link(f'/proc/self/fd/{fd}', 'named', src_dir_fd=fd)\n"
        "fcntl.flock(fd, fcntl.LOCK_EX)\n"
        "try: fcntl.flock(os.open('named', 0), fcntl.LOCK_EX | fcntl.LOCK_NB)\n"
        "except BlockingIOError: print('locked')\n"
        "os.mkfifo('pipe'); fd = os.open('pipe', os.O_RDWR)\n"
        "os.write(fd, b'x'); print(os.read(fd, 9))");

    ASSERT_STATUS(ran, 0);
    g_assert_cmpstr(ran->out, ==, "locked\nb'x'\n");
    assert_holds("named", "kept");
}

/* Reading the program changes its atime, and each run makes a new inode. */
static void test_deterministic(void)
{
    g_autofree char *first = NULL;

    ran_free(DRIVE("sh", "-c",
                   "mkdir fixed; echo 'echo >new; stat new $0; rm new' "
                   ">fixed/script; touch -d 2020-01-01 fixed/script"));
    for (int i = 0; i < 2; i++) {
        g_autoptr(Ran) ran =
            RUN("--deterministic", "sh", "-c",
                "cd fixed; perf stat -x, -e instructions sh script 2>&1");

        ASSERT_MATCH(ran->out, "^Modify: 2026-01-01 (?s:.*),instructions,");
        first = first ? first : g_strdup(ran->out);
        g_assert_cmpstr(ran->out, ==, first);
        ran_free(DRIVE("mktemp", "fixed/XXX"));
    }
}

static void test_without_virtiofs(void)
{
    g_autofree char *image = built("kernel-aarch64-patched");
    g_autoptr(Ran) ran =
        RUN("--kernel", image, "--append=initcall_blacklist=virtio_fs_init",
            "sh", "-c",
            "echo old >f; exec 3<>f >log; echo precious >g; mv g f; echo 9p;"
            "perl -e 'open F, q(+<&=3); truncate F, 0 or die';"
            "echo c >/proc/sysrq-trigger");

    ASSERT_STATUS(ran, 123);
    ASSERT_MATCH(ran->err, "^perfboard: the kernel lacks CONFIG_VIRTIO_FS");
    assert_holds("f", "precious\n");
    assert_holds("log", "9p\n");
}

int main(int argc, char **argv)
{
    drive_init(&argc, &argv);
    g_test_add_data_func("/share/random/icelake", "icelake",
                         test_random_operations);
    g_test_add_data_func("/share/random/coresight", "coresight",
                         test_random_operations);
    g_test_add_func("/share/full-disk", test_full_disk);
    g_test_add_func("/share/lost-mapping", test_lost_mapping);
    g_test_add_func("/share/few-descriptors", test_few_descriptors);
    g_test_add_func("/share/panic", test_panic);
    g_test_add_func("/share/kill", test_kill);
    g_test_add_func("/share/cut-short", test_cut_short);
    g_test_add_func("/share/host-saves", test_host_saves);
    g_test_add_data_func("/share/clock/host", "--", test_clock);
    g_test_add_data_func("/share/clock/deterministic", "--deterministic",
                         test_clock);
    g_test_add_func("/share/rare-calls", test_rare_calls);
    g_test_add_func("/share/deterministic", test_deterministic);
    g_test_add_func("/share/without-virtiofs", test_without_virtiofs);
    return g_test_run();
}
