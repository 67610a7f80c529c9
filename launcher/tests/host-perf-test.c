/*
 * perfboard-perf makes of a recording what the guest's own perf does.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <glib/gstdio.h>

#include "tests/drive.h"

typedef struct Target {
    const char *board, *arch;
    const char *returns; /* as a disassembler shows it */
} Target;

static char *top;

static void enter(const char *name, const Target *target)
{
    g_autofree char *path =
        g_strdup_printf("%s/%s-%s", top, name, target->arch);

    g_assert_no_errno(g_mkdir(path, 0777));
    g_assert_no_errno(chdir(path));
    ran_free(SCRIPT("\"$PERFBOARD_BUILD/guest-tests/cc-$1\" -g -o jit "
                    "\"$PERFBOARD_SOURCE/launcher/tests/jit.c\"",
                    target->arch));
}

static void record(const Target *target, const char *name)
{
    ran_free(SCRIPT("perfboard run --board $1 perf record -e instructions "
                    "-c 1009 ./jit $2",
                    target->board, name));
}

static void test_profile(const void *data)
{
    const Target *target = data;
    g_autoptr(Ran) report = NULL, later = NULL, own = NULL, libc = NULL;

    enter("profile", target);
    record(target, "made_at_run_time");
    report = SCRIPT("perfboard-perf report --stdio");
    ASSERT_MATCH(report->out, "JIT.* made_at_run_time$");
    ASSERT_MATCH(report->out, " jit +\\[\\.\\] main$");
    ASSERT_MATCH(report->out, "libc\\.so\\.6 +\\[\\.\\] \\w+$");
    ASSERT_MATCH(report->out, "\\[vdso\\] +\\[\\.\\] \\w*clock_gettime$");
    ASSERT_MATCH(report->out, "\\[k\\] (\\w+_sys_getppid|__task_pid_nr_ns)$");
    later =
        SCRIPT("perfboard run --board $1 perf report --stdio", target->board);
    ASSERT_MATCH(later->out, "JIT.* made_at_run_time$");

    own = SCRIPT("perfboard-perf annotate --stdio main");
    ASSERT_MATCH(own->out, target->returns);
    /* The host has a libc of that name too, with other code at that address. */
    libc = SCRIPT("perfboard-perf annotate --stdio -d libc.so.6 clock_gettime");
    ASSERT_MATCH(libc->out, "<_*clock_gettime(@@\\S+)?>:$");
    ASSERT_MATCH(libc->out, target->returns);
}

/* Every guest gives the program the same PID. */
static void test_other_recording(const void *target)
{
    enter("other", target);
    record(target, "first_name");
    ran_free(SCRIPT("mv perf.data first"));
    record(target, "second_name");
    ran_free(SCRIPT("perfboard-perf report --stdio >second.txt\n"
                    "perfboard-perf report --stdio -i first >first.txt\n"
                    "grep second_name second.txt; grep JIT first.txt\n"
                    "! grep -e first_name second.txt || exit\n"
                    "! grep -e second_name first.txt"));
}

/*
 * The loop of 1,000 rounds calls into libc, and through it into the vDSO. Each
 * RET is found by its opcode, since perf's list of branches lacks one that an
 * interrupt follows at once.
 */
static void test_trace(void)
{
    ran_free(SCRIPT(
        "cd \"$1\"; mkdir trace; cd trace\n"
        "echo '#include <time.h>\n"
        "int main(void) { struct timespec t; for (int i = 0; i < 1000; i++) "
        "clock_gettime(CLOCK_MONOTONIC, &t); }' |\n"
        "    \"$PERFBOARD_BUILD/guest-tests/cc-aarch64\" -xc - -o clock\n"
        "perfboard run --board coresight perf record -e cs_etm//u ./clock\n"
        "perfboard-perf script --itrace=i1i -F ip,sym,dso,insn |\n"
        "    awk 'last ~ /c0 03 5f d6/ { print last, \"=>\", $0 } { last = $0 "
        "}' >returns\n"
        "[[ $(grep -c 'vdso.* => .*clock_gettime.*libc' returns) == 1000 ]]\n"
        "[[ $(grep -c 'clock_gettime.*libc.* => .* main ' returns) == 1000 ]]",
        top));
}

static void test_python(void)
{
    g_autoptr(Ran) ran = SCRIPT(
        "cd \"$1\"; perfboard run perf record -e instructions:u -c 10007 true\n"
        "printf 'import json\\ndef process_event(e): "
        "print(json.dumps(e[\"sample\"][\"period\"]))' >periods.py\n"
        "perfboard-perf script -s periods.py | tee native\n"
        "perfboard exec perf script -s periods.py | cmp - native",
        top);

    ASSERT_MATCH(ran->out, "\\A(10007\n)+\\z");
}

/* The index must not keep links into the images of a copy that has gone. */
static void test_other_copy(void)
{
    ran_free(SCRIPT(
        "cd \"$1\"; perfboard run perf record -e instructions:u -c 101 date\n"
        "export PERFBOARD_CACHE=$PWD/cache; mkdir copy\n"
        "for file in \"$PERFBOARD_BUILD\"/{{root,perf,tests}-$(uname -m).img,"
        "fsck.erofs}; do ln -s \"$file\" copy; done\n"
        "cp -P copy/* \"$PERFBOARD_BUILD/perfboard-perf\" .; cp perfboard-perf "
        "copy\n"
        "copy/perfboard-perf version; ./perfboard-perf version; rm -r copy\n"
        "ln -s \"$PERFBOARD_BUILD/tests-aarch64.img\" tests-more.img\n"
        "./perfboard-perf report --stdio >report; grep 'libc.* malloc' report",
        top));
}

static void test_no_cache(void)
{
    g_autofree char *program = built("perfboard-perf");
    g_autoptr(Ran) ran =
        DRIVE("env", "PERFBOARD_CACHE=/dev/null/cache", program, "version");

    ASSERT_STATUS(ran, 125);
    ASSERT_MATCH(ran->err, "\\Aperfboard: cannot make .* set PERFBOARD_CACHE");
}

int main(int argc, char **argv)
{
    static const Target x86 = {"icelake", "x86_64", "\\sretq?\\s*$"};
    static const Target arm = {"coresight", "aarch64", "\\sldp\\s+x29, x30"};

    drive_init(&argc, &argv);
    top = g_get_current_dir();
    g_test_add_data_func("/profile/icelake", &x86, test_profile);
    g_test_add_data_func("/profile/coresight", &arm, test_profile);
    g_test_add_data_func("/other-recording", &arm, test_other_recording);
    g_test_add_func("/trace", test_trace);
    g_test_add_func("/python", test_python);
    g_test_add_func("/other-copy", test_other_copy);
    g_test_add_func("/no-cache", test_no_cache);
    return g_test_run();
}
