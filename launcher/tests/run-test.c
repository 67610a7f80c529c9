/*
 * `perfboard run` behaves as a local command does: streams, arguments, files.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <glib/gstdio.h>

#include "tests/drive.h"

#define AWKWARD "a b,c=\"d\" 'e'\n$HOME;`f` \xc3\xa9\xe4\xb8\x96 \xff"

static void test_streams(void)
{
    g_autoptr(GBytes) input = g_bytes_new_static("in\0\r\n\xff", 6);
    g_autoptr(Ran) ran = drive_finish(
        START("sh", "-c",
              "cat /dev/stdin >/dev/stdout; printf err >/dev/stderr"),
        input);

    ASSERT_STATUS(ran, 0);
    g_assert_cmpmem(ran->out, ran->out_size, "in\0\r\n\xff", 6);
    g_assert_cmpstr(ran->err, ==, "err");
}

static void test_100_megabytes(void)
{
    const size_t words = 100 * 1000 * 1000 / sizeof(guint32);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    guint32 *data = g_new(guint32, words);
    g_autoptr(GBytes) input = g_bytes_new_take(data, words * sizeof(*data));
    g_autoptr(Ran) ran = NULL;

    for (size_t i = 0; i < words; i++) {
        data[i] = g_rand_int(random);
    }
    ran = drive_finish(START("cat"), input);
    ASSERT_STATUS(ran, 0);
    g_assert_cmpmem(ran->out, ran->out_size, data, words * sizeof(*data));
}

static Ran *in_shell(const char *script)
{
    return DRIVE("bash", "-o", "pipefail", "-c", script, launcher_path(), "run",
                 QUICK_BOARD);
}

static void test_closed_pipe(void)
{
    g_autoptr(Ran) ran = in_shell("\"$0\" \"$@\" yes | head -n 1");

    ASSERT_STATUS(ran, 128 + SIGPIPE);
    g_assert_cmpstr(ran->out, ==, "y\n");
    g_assert_cmpstr(ran->err, ==, "");
}

static void test_one_order(void)
{
    static const char loop[] =
        "for i in $(seq 200); do echo out $i; echo err $i >&2; done";
    g_autofree char *local = g_strconcat(loop, " 2>&1", NULL);
    g_autofree char *script =
        g_strconcat("\"$0\" \"$@\" sh -c '", loop, "' 2>&1", NULL);
    g_autoptr(Ran) right = in_shell(local), ran = in_shell(script);

    g_assert_cmpstr(ran->out, ==, right->out);
}

static void test_unread_input(void)
{
    g_autoptr(Ran) ran = in_shell("\"$0\" \"$@\" head -c 3 </dev/zero");

    ASSERT_STATUS(ran, 0);
    g_assert_cmpuint(ran->out_size, ==, 3);
}

static void test_endless_input(void)
{
    g_autoptr(Ran) idle = in_shell("mkfifo idle; \"$0\" \"$@\" --deterministic "
                                   "--timeout 1 true <>idle");
    g_autoptr(Ran) flood = in_shell("\"$0\" \"$@\" --deterministic "
                                    "--memory 128M true </dev/zero");

    ASSERT_STATUS(idle, 124);
    ASSERT_MATCH(idle->err, "waits for the end of standard input");
    ASSERT_STATUS(flood, 125);
    ASSERT_MATCH(flood->err, "at most 16 MiB");
}

static void test_full_disk(void)
{
    g_autoptr(Ran) ran = in_shell("\"$0\" \"$@\" echo lost >/dev/full <&-");

    ASSERT_STATUS(ran, 125);
    ASSERT_MATCH(ran->err, "output is lost: No space left");
}

static void test_background_child(void)
{
    g_autoptr(Ran) ran =
        RUN("sh", "-c", "setsid sleep 1000 & echo done; exit 5");

    ASSERT_STATUS(ran, 5);
    g_assert_cmpstr(ran->out, ==, "done\n");
}

static void test_awkward_text(void)
{
    static const char expected[] = AWKWARD "||--board|" AWKWARD "|" AWKWARD "|";
    g_autofree char *image = built("kernel-aarch64-patched");
    g_autofree char *made = NULL, *console = NULL;
    g_autoptr(Ran) ran = NULL;

    g_assert_no_errno(g_mkdir(AWKWARD, 0777));
    g_assert_no_errno(chdir(AWKWARD));
    g_assert_no_errno(symlink(image, "k" AWKWARD));
    ran = RUN("--kernel", "k" AWKWARD, "--console", "c" AWKWARD, "--env",
              "V=" AWKWARD, "sh", "-c",
              "printf '%s|' \"$@\" \"$V\" \"${PWD##*/}\"; echo made >\"$1\"",
              "sh", AWKWARD, "", "--board");
    made = read_file(AWKWARD);
    console = read_file("c" AWKWARD);
    g_assert_no_errno(chdir(".."));
    ASSERT_STATUS(ran, 0);
    g_assert_cmpstr(ran->out, ==, expected);
    g_assert_cmpstr(made, ==, "made\n");
    ASSERT_MATCH(console, "Kernel command line: ");
    g_assert_null(strstr(console, "$HOME"));
}

static void test_shares(void)
{
    g_autofree char *top = g_get_current_dir();
    g_autofree char *written = NULL;
    g_autoptr(Ran) ran = NULL;

    ran_free(DRIVE("mkdir", "here", "read", "write"));
    write_file("read/file", "text\n");
    g_assert_no_errno(chdir("here"));
    ran = RUN("--share", "../read:ro", "--share", "../write", "sh", "-c",
              "cp ../read/file ../write && ! touch ../read/new");
    g_assert_no_errno(chdir(top));
    ASSERT_STATUS(ran, 0);
    ASSERT_MATCH(ran->err, "Read-only file system");
    written = read_file("write/file");
    g_assert_cmpstr(written, ==, "text\n");
}

static void test_system_folder(void)
{
    g_autoptr(Ran) ran = in_shell("cd /usr/bin && \"$0\" \"$@\" pwd");

    g_assert_cmpstr(ran->out, ==, "/host/usr/bin\n");
}

static void test_plain_user(void)
{
    g_autoptr(Ran) ran =
        RUN("--user", "sh", "-ec",
            "id -u >/dev/stdout; touch ~/file mine; stat -c %u mine;"
            "perf record -qe cs_etm//u true; perf evlist >/dev/null;"
            "! touch /etc/file 2>/dev/null");
    GStatBuf status;

    ASSERT_STATUS(ran, 0);
    g_assert_cmpstr(ran->out, ==, "1000\n1000\n");
    g_assert_no_errno(g_stat("mine", &status));
    g_assert_cmpuint(status.st_uid, ==, geteuid());
    g_assert_cmpuint(status.st_gid, ==, getegid());
}

static void test_own_programs(void)
{
    g_autoptr(Ran) ran = NULL, build = NULL;

    write_file("hello.c", "#include <stdio.h>\n"
                          "int main(int c, char **v) { puts(v[c - 1]); }\n");
    build = DRIVE("sh", "-ec",
                  "x86_64-linux-gnu-gcc hello.c -o dynamic;"
                  "x86_64-linux-gnu-gcc -static hello.c -o static");
    ASSERT_STATUS(build, 0);
    ran = PERFBOARD("run", "--perf", "static", "sh", "-c",
                    "./dynamic && ./static && perf mine && perf -p record");
    g_assert_cmpstr(ran->out, ==, "./dynamic\n./static\nmine\nperf.data\n");
}

static void test_own_root(void)
{
    g_autofree char *image = built("root-aarch64.img");
    g_autoptr(Ran) unpack = DRIVE("fsck.erofs", "--extract=tree", image);
    g_autofree char *mark = NULL;
    g_autoptr(Ran) ran = NULL;

    ASSERT_STATUS(unpack, 0);
    write_file("tree/mark", "mine\n");
    /* perf brings its own libraries. */
    ran_free(DRIVE("sh", "-c", "rm tree/usr/lib/*/libopencsd*"));
    ran = RUN("--root", "tree", "sh", "-ec",
              "cat /mark; echo changed >/mark; cat /mark; perf version");
    ASSERT_STATUS(ran, 0);
    ASSERT_MATCH(ran->out, "\\Amine\\nchanged\\nperf version 7");
    mark = read_file("tree/mark");
    g_assert_cmpstr(mark, ==, "mine\n");
}

static void test_kernel_forms(void)
{
    g_autofree char *image = built("kernel-aarch64-patched");
    g_autoptr(Ran) pack =
        DRIVE("sh", "-ec",
              "gzip -1 <\"$0\" >Image.gz; head -c 99999 Image.gz >cut.gz;"
              "install -D \"$0\" objects/arch/arm64/boot/Image",
              image);
    g_autoptr(Ran) packed = RUN("--kernel", "Image.gz", "uname");
    g_autoptr(Ran) folder = RUN("--kernel", "objects", "uname");
    g_autoptr(Ran) cut = RUN("--kernel", "cut.gz", "uname");

    ASSERT_STATUS(pack, 0);
    g_assert_cmpstr(packed->out, ==, "Linux\n");
    g_assert_cmpstr(folder->out, ==, "Linux\n");
    ASSERT_STATUS(cut, 125);
    ASSERT_MATCH(cut->err, "cut.gz is damaged");
}

static void test_perf_pipe_mode(void)
{
    g_autoptr(Ran) record =
        RUN("perf", "record", "-e", "cpu-clock", "-o", "-", "true");
    g_autoptr(GBytes) data = g_bytes_new_static(record->out, record->out_size);
    g_autoptr(Ran) across =
        drive_finish(START("perf", "script", "-F", "event", "-i", "-"), data);
    g_autoptr(Ran) within =
        RUN("sh", "-c", "perf record -e task-clock true | perf report --stdio");

    ASSERT_MATCH(across->out, "cpu-clock");
    ASSERT_MATCH(within->out, "Samples: .* 'task-clock'");
}

/* Options before the subcommand, a short one, and perf inside perf. */
static void test_perf_data_is_default(void)
{
    g_autoptr(Ran) ran =
        RUN("--env=LD_PRELOAD=libm.so.6", "sh", "-ec",
            "check() { perf --no-pager evlist | grep -qx $1; rm perf.data; };"
            "perf --no-pager record -qe cs printenv LD_PRELOAD; check cs;"
            "perf stat -e faults rec true; check faults;"
            "perf stat -o /dev/null perf record -qe task-clock echo record;"
            "check task-clock");

    ASSERT_STATUS(ran, 0);
    g_assert_cmpstr(ran->out, ==, "libm.so.6\nrecord\n");
}

static void test_later_report(void)
{
    g_autoptr(Ran) record = PERFBOARD(
        "run", "perf", "record", "-e", "instructions:k", "-c", "10007", "dd",
        "if=/dev/zero", "of=/dev/null", "bs=1", "count=2000");
    g_autoptr(Ran) report = PERFBOARD("run", "perf", "report", "--stdio");

    ASSERT_STATUS(record, 0);
    ASSERT_MATCH(report->out, "\\[k\\] (vfs|ksys)_(read|write)");
}

/* The command reads input, a shared file and the root image, and writes. */
static void test_deterministic(const void *board)
{
    g_autoptr(GBytes) input = g_bytes_new_static("input\n", 6);
    g_autofree char *first = NULL;

    g_assert_no_errno(g_mkdir(board, 0777));
    g_assert_no_errno(chdir(board));
    for (int i = 0; i < 5; i++) {
        g_autoptr(Ran) ran = NULL;

        write_file("file", "text\n");
        ran = drive_finish(
            drive_start((const char *[]){
                launcher_path(), "run", "--board", board, "--deterministic",
                "perf", "stat", "-x,", "-e",
                "instructions,cycles,instructions:k", "sh", "-c",
                "cat - file /bin/true | gzip >packed; ls /bin", NULL}),
            input);
        ASSERT_STATUS(ran, 0);
        ASSERT_MATCH(ran->err, "^[1-9]\\d{6,},,instructions:k,");
        ASSERT_MATCH(ran->err, "^[1-9]\\d{6,},,cycles,");
        g_assert_no_errno(g_unlink("packed"));
        if (!first) {
            first = g_strdup(ran->err);
        }
        g_assert_cmpstr(ran->err, ==, first);
    }
    g_assert_no_errno(chdir(".."));
}

/* The board files of earlier releases still boot, and count. */
static void test_released_board(const void *name)
{
    g_autofree char *path = g_build_filename(
        g_getenv("PERFBOARD_SOURCE"), "launcher/tests/released", name, NULL);
    g_autoptr(Ran) ran =
        PERFBOARD("run", "--board", path, "--cpus=1", "perf", "stat", "-x,",
                  "-e", "instructions:u", "true");

    ASSERT_STATUS(ran, 0);
    ASSERT_MATCH(ran->err, "\\A[1-9]\\d{4,},,instructions:u,.*\\n\\z");
}

int main(int argc, char **argv)
{
    drive_init(&argc, &argv);
    g_test_add_func("/streams/separate", test_streams);
    g_test_add_func("/streams/100-megabytes", test_100_megabytes);
    g_test_add_func("/streams/closed-pipe", test_closed_pipe);
    g_test_add_func("/streams/one-order", test_one_order);
    g_test_add_func("/streams/perf-data", test_perf_data_is_default);
    g_test_add_func("/streams/unread-input", test_unread_input);
    g_test_add_func("/streams/endless-input", test_endless_input);
    g_test_add_func("/streams/full-disk", test_full_disk);
    g_test_add_func("/streams/background-child", test_background_child);
    g_test_add_func("/streams/perf-pipe-mode", test_perf_pipe_mode);
    g_test_add_func("/files/awkward-text", test_awkward_text);
    g_test_add_func("/files/shares", test_shares);
    g_test_add_func("/files/system-folder", test_system_folder);
    g_test_add_func("/files/plain-user", test_plain_user);
    g_test_add_func("/files/later-report", test_later_report);
    g_test_add_func("/own/programs", test_own_programs);
    g_test_add_func("/own/root", test_own_root);
    g_test_add_func("/own/kernel", test_kernel_forms);
    g_test_add_data_func("/deterministic/icelake", "icelake",
                         test_deterministic);
    g_test_add_data_func("/deterministic/coresight", "coresight",
                         test_deterministic);
    g_test_add_data_func("/released/icelake", "icelake-1.board",
                         test_released_board);
    g_test_add_data_func("/released/coresight", "coresight-cluster-1.board",
                         test_released_board);
    return g_test_run();
}
