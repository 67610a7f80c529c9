/*
 * A start from a snapshot is as good as a boot, and a bad cache costs only
 * time.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <glib/gstdio.h>

#include "tests/drive.h"

#define QUICK "perfboard run --board coresight --cpus 1 "

static void use_cache(const char *name)
{
    g_autofree char *path = g_canonicalize_filename(name, NULL);

    g_setenv("PERFBOARD_CACHE", path, true);
}

/* Run with one more option, and tell from QEMU's arguments how it started. */
static bool resumes(const char *option)
{
    GSubprocess *launcher = START(option, "sh", "-c", "echo up; cat");
    g_autoptr(Ran) search = NULL, ran = NULL;
    g_autofree char *path = NULL;

    g_free(read_until(g_subprocess_get_stdout_pipe(launcher), "up\n"));
    path = g_strdup_printf("/proc/%d/cmdline", launcher_qemu(launcher));
    search = DRIVE("grep", "-qzx", "--", "-incoming", path);
    ran = drive_finish(launcher, NULL);
    ASSERT_STATUS(ran, 0);
    g_assert_cmpstr(ran->err, ==, "");
    return search->status == 0;
}

static void test_key(void)
{
    use_cache("key");
    g_assert_false(resumes("--"));
    g_assert_true(resumes("--"));
    g_assert_true(resumes("--share=/var:ro"));
    g_assert_true(resumes("--user"));
    g_assert_false(resumes("--no-snapshot"));
    g_assert_false(resumes("--append=quiet"));
    g_assert_false(resumes("--set=l2-size=256K"));
    g_assert_true(resumes("--"));
}

static void test_replaced_image(void)
{
    use_cache("replaced");
    ran_free(SCRIPT("cp \"$PERFBOARD_BUILD/perf-aarch64.img\" perf.img"));
    g_assert_false(resumes("--perf=perf.img"));
    g_assert_true(resumes("--perf=perf.img"));
    ran_free(SCRIPT("cp -p perf.img same; cp -p same perf.img"));
    g_assert_false(resumes("--perf=perf.img"));
}

static void test_fresh(const void *board)
{
    use_cache("fresh");
    ran_free(
        SCRIPT("for run in 1 2 3; do\n"
               "    before=$(date +%s%N)\n"
               "    perfboard run --board $1 --cpus 1 sh -c 'date +%s%N; cat "
               "/proc/sys/kernel/random/boot_id; od -An -N16 -x /dev/urandom; "
               "grep stack /proc/$$/maps; dmesg | grep \"Run /init\"' >$run\n"
               "    now=$(head -n 1 $run)\n"
               /* The guest's clock leads by the host's delay in answering. */
               "    ((now > before && now < $(date +%s%N -d '5 seconds')))\n"
               "done\n"
               "sort 2 3 | uniq -d >same; [[ $(<same) == \"$(tail -n 1 1)\" ]]",
               board));
}

static void test_deterministic(const void *board)
{
    use_cache("deterministic");
    ran_free(SCRIPT(
        "mkdir $1; cd $1\n"
        "count() { perfboard run --board $1 --deterministic $2 perf stat -x, "
        "-e instructions,cycles sh -c 'sleep 3; od -N8 /dev/urandom; date +%N' "
        "2>&1; }\n"
        "booted=$(count $1 --no-snapshot) saved=$(count $1)\n"
        "stored=$(ls -i \"$PERFBOARD_CACHE/snapshots\") resumed=$(count $1)\n"
        "grep '^[1-9][0-9]*,,cycles' <<<$booted\n"
        "[[ $booted == \"$saved\" && $booted == \"$resumed\" ]]\n"
        "[[ -n $stored && $stored == \"$(ls -i "
        "\"$PERFBOARD_CACHE/snapshots\")\" "
        "]]",
        board));
}

static void test_console(void)
{
    use_cache("console");
    g_assert_false(resumes("--console=first"));
    g_assert_true(resumes("--console=second"));
    ran_free(
        SCRIPT("grep 'Booting Linux' second; "
               "cmp <(sed '/Run .init/q' first) <(sed '/Run .init/q' second)"));
}

static void test_parallel(void)
{
    use_cache("parallel");
    ran_free(SCRIPT("seq 4 | xargs -P 4 -n 1 " QUICK "echo 2>&1 | sort | "
                    "cmp - <(seq 4)\n"
                    "[[ $(ls -A parallel/snapshots | wc -l) == 1 ]]"));
    g_assert_true(resumes("--"));
}

static void test_damaged(void)
{
    static const char *const harms[] = {
        "truncate -s 0 $file",
        "truncate -s -1000000 $file",
        "printf garbage | dd of=$file bs=1 seek=9000000 conv=notrunc",
        /* This one is whole, so only QEMU can tell that it does not fit. */
        "PERFBOARD_CACHE=other " QUICK "--memory 512M true; mv other/*/* $file",
    };

    use_cache("damaged");
    g_assert_false(resumes("--"));
    for (size_t i = 0; i < G_N_ELEMENTS(harms); i++) {
        ran_free(
            SCRIPT("file=$(echo damaged/snapshots/*); eval \"$1\"", harms[i]));
        g_assert_false(resumes("--"));
        g_assert_true(resumes("--"));
    }
}

static void test_unwritable(const void *mount_options)
{
    use_cache("unwritable");
    ran_free(SCRIPT("mkdir -p unwritable; unshare -Urm bash -exc '\n"
                    "    mount -t tmpfs -o $0 none unwritable\n"
                    "    [[ $(" QUICK "echo ran 2>&1) == ran ]]\n"
                    "    [[ -z $(find unwritable -type f) ]]' $1",
                    mount_options));
}

static void test_size_limit(void)
{
    use_cache("limit");
    ran_free(SCRIPT("ulimit -f 4096; [[ $(" QUICK "echo ran 2>&1) == ran ]]\n"
                    "[[ -z $(find limit -type f) ]]"));
}

static void test_bounded(void)
{
    use_cache("bounded");
    ran_free(SCRIPT("mkdir -p bounded/snapshots; cd bounded/snapshots\n"
                    "truncate -s 500M old new; touch -d yesterday old"));
    g_assert_false(resumes("--"));
    g_assert_false(g_file_test("bounded/snapshots/old", G_FILE_TEST_EXISTS));
    g_assert_true(g_file_test("bounded/snapshots/new", G_FILE_TEST_EXISTS));
    g_assert_true(resumes("--"));
}

int main(int argc, char **argv)
{
    drive_init(&argc, &argv);
    g_test_add_func("/key/options", test_key);
    g_test_add_func("/key/replaced-image", test_replaced_image);
    g_test_add_data_func("/fresh/icelake", "icelake", test_fresh);
    g_test_add_data_func("/fresh/coresight", "coresight", test_fresh);
    g_test_add_data_func("/deterministic/icelake", "icelake",
                         test_deterministic);
    g_test_add_data_func("/deterministic/coresight", "coresight",
                         test_deterministic);
    g_test_add_func("/console", test_console);
    g_test_add_func("/cache/parallel", test_parallel);
    g_test_add_func("/cache/damaged", test_damaged);
    g_test_add_data_func("/cache/full", "size=1m", test_unwritable);
    g_test_add_data_func("/cache/read-only", "ro", test_unwritable);
    g_test_add_func("/cache/size-limit", test_size_limit);
    g_test_add_func("/cache/bounded", test_bounded);
    return g_test_run();
}
