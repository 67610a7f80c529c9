/*
 * Each exit status of `perfboard run`, with and without --bisect, and what
 * signals do to the launcher.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "tests/drive.h"

#define CRASH(how) "echo " how " >/sys/kernel/debug/provoke-crash/DIRECT"
#define WARN CRASH("WARNING")
#define LOCKUP CRASH("SOFTLOCKUP")
#define PANIC "echo c >/proc/sysrq-trigger"
#define NO_INIT "--append=rdinit=/nonesuch"

typedef struct Case {
    const char *name;
    const char *argv[6];
    int status;
    const char *errors;
} Case;

static const Case cases[] = {
    {"success", {"true"}, 0, "\\A\\z"},
    {"own", {"sh", "-c", "exit 42"}, 42, "\\A\\z"},
    {"signal", {"sh", "-c", "kill -SEGV $$"}, 128 + SIGSEGV, "\\A\\z"},
    {"warning",
     {"sh", "-c", WARN},
     122,
     "(?s)^WARNING: .*lkdtm.*kernel warned"},
    {"warning-allowed",
     {"--allow-warnings", "sh", "-c", WARN "; exit 3"},
     3,
     "^WARNING: "},
    {"oops-and-survivor",
     {"sh", "-c",
      "(" CRASH("EXCEPTION") "); (" CRASH("HUNG_TASK") ") & sleep 1"},
     122,
     "(?s)cannot be killed.*^Unable to handle kernel NULL.*kernel warned"},
    {"lockup",
     {"--timeout=120", "--append=watchdog_thresh=1", "sh", "-c", LOCKUP},
     122,
     "(?s)soft lockup.*lkdtm_SOFTLOCKUP.*warned, and then hung\\n\\z"},
    {"notice", {"sh", "-c", "echo '<2>BUG: mine' >/dev/kmsg"}, 0, "\\A\\z"},
    {"panic", {"sh", "-c", PANIC}, 123, "(?s)sysrq triggered crash.*panicked"},
    {"panic-stays", {"--append=panic=0", "sh", "-c", PANIC}, 123, "panicked"},
    {"power-off", {"sh", "-c", "echo b >/proc/sysrq-trigger"}, 123, "reset"},
    {"no-init", {NO_INIT, "true"}, 123, "(?s)Kernel panic.*never reached init"},
    {"timeout",
     {"--timeout=20", "sleep", "1000"},
     124,
     "(?s)\\(sleep\\) waits in \\w*sleep.*timed out after 20 s"},
    {"timeout-held-output",
     {"--deterministic", "--timeout=20", "sh", "-c",
      "echo held >&2; while :; do :; done"},
     124,
     "(?s)\\Aheld\\n.*timed out"},
    {"timeout-boot",
     {"--timeout=1", "--qemu-arg=-S", "true"},
     124,
     "before the kernel reached init"},
    {"no-option",
     {"--append=initcall_blacklist=erofs_module_init", "true"},
     125,
     "\\Aperfboard: the kernel lacks CONFIG_EROFS_FS: .*\\n\\z"},
    {"no-trace-driver",
     {"--append=initcall_blacklist=etm4x_init", "true"},
     0,
     "lacks CONFIG_CORESIGHT_SOURCE_ETM4X"},
    {"not-executable", {"/etc/passwd"}, 126, "Permission denied"},
    {"foreign", {"./host-program"}, 126, "not a program for this board"},
    {"not-found", {"nonesuch"}, 127, "nonesuch: not found.*--package"},
    {"link-out",
     {"./link"},
     127,
     "links to a file .*--share.*perfboard exec.*\\n\\z"},
    {"out-of-memory",
     {"--memory=128M", "tail", "/dev/zero"},
     128 + SIGKILL,
     "out of memory.*--memory\\n\\z"},
    {"files-fill-memory",
     {"--memory=256M", "cp", "/dev/zero", "/tmp"},
     1,
     "have filled .*--memory\\n\\z"},

    {"bisect/good", {"--bisect", "true"}, 0, "\\A\\z"},
    {"bisect/own-125", {"--bisect", "sh", "-c", "exit 125"}, 125, "\\A\\z"},
    {"bisect/warning-and-125",
     {"--bisect", "sh", "-c", WARN "; exit 125"},
     1,
     "warned"},
    {"bisect/signal", {"--bisect", "sh", "-c", "kill -9 $$"}, 1, "\\A\\z"},
    {"bisect/warning", {"--bisect", "sh", "-c", WARN}, 1, "warned"},
    {"bisect/panic", {"--bisect", "sh", "-c", PANIC}, 1, "panicked"},
    {"bisect/no-boot", {"--bisect", NO_INIT, "true"}, 125, "never reached"},
    {"bisect/not-found", {"--bisect", "nonesuch"}, 255, "not found"},
};

static const Case lockup_on_stock = {
    "lockup",
    {"--kernel=stock", "--append=watchdog_thresh=1 softlockup_panic=1", "sh",
     "-c", LOCKUP},
    123,
    "(?s)lkdtm_SOFTLOCKUP.*panicked"};

/* We are the subreaper, so a QEMU that outlived the launcher is our child. */
static void assert_no_orphan(void)
{
    g_assert_cmpint(waitpid(-1, NULL, WNOHANG), ==, -1);
}

static void test_case(const void *data)
{
    const Case *test = data;
    g_autoptr(Ran) ran = RUN(test->argv[0], test->argv[1], test->argv[2],
                             test->argv[3], test->argv[4]);

    ASSERT_STATUS(ran, test->status);
    ASSERT_MATCH(ran->err, test->errors);
    g_assert_cmpstr(ran->out, ==, "");
    assert_no_orphan();
}

static void await(GSubprocess *process, const char *text)
{
    g_free(read_until(g_subprocess_get_stdout_pipe(process), text));
}

static Ran *signalled(const char *script, int number)
{
    GSubprocess *process = START("sh", "-c", script);

    await(process, "ready\n");
    g_subprocess_send_signal(process, number);
    return drive_finish(process, NULL);
}

static void test_signal_ends_command(const void *number)
{
    g_autoptr(Ran) ran =
        signalled("echo ready; exec sleep 1000", GPOINTER_TO_INT(number));

    ASSERT_STATUS(ran, 128 + GPOINTER_TO_INT(number));
    assert_no_orphan();
}

static void test_interrupt_is_handled(void)
{
    g_autoptr(Ran) ran = signalled("trap 'echo saved >kept; exit 9' INT;"
                                   "echo ready; while :; do sleep 0.1; done",
                                   SIGINT);
    g_autofree char *kept = read_file("kept");

    ASSERT_STATUS(ran, 9);
    g_assert_cmpstr(kept, ==, "saved\n");
}

static void test_second_interrupt(void)
{
    GSubprocess *process = START("sh", "-c",
                                 "trap 'sleep 0.3; echo no' INT; echo ready;"
                                 "while :; do sleep 0.1; done");
    g_autoptr(Ran) ran = NULL;

    await(process, "ready\n");
    g_subprocess_send_signal(process, SIGINT);
    await(process, "no\n");
    g_subprocess_send_signal(process, SIGINT);
    ran = drive_finish(process, NULL);
    ASSERT_STATUS(ran, 128 + SIGINT);
    assert_no_orphan();
}

static void test_term_is_ignored(void)
{
    g_autoptr(Ran) ran =
        signalled("trap '' TERM;" WARN "; echo ready; sleep 1000", SIGTERM);

    ASSERT_STATUS(ran, 128 + SIGTERM);
    ASSERT_MATCH(ran->err, "(?s)WARNING: .*lkdtm.*had warned");
    assert_no_orphan();
}

static void test_kill(void)
{
    g_autoptr(Ran) ran = signalled("echo ready; sleep 1000", SIGKILL);
    int status;

    ASSERT_STATUS(ran, 128 + SIGKILL);
    g_assert_no_errno(wait(&status));
    g_assert_true(WIFSIGNALED(status));
    g_assert_cmpint(WTERMSIG(status), ==, SIGKILL);
    assert_no_orphan();
}

static void test_qemu_dies(void)
{
    GSubprocess *process = START("sh", "-c", "echo ready; sleep 1000");
    g_autoptr(Ran) ran = NULL;

    await(process, "ready\n");
    g_assert_no_errno(kill(launcher_qemu(process), SIGKILL));
    ran = drive_finish(process, NULL);
    ASSERT_STATUS(ran, 125);
    ASSERT_MATCH(ran->err, "QEMU failed: Killed");
}

int main(int argc, char **argv)
{
    g_autofree char *x86_program = built("init-x86_64");

    drive_init(&argc, &argv);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    /* A shell that starts us in the background has it ignored. */
    signal(SIGINT, SIG_DFL);
    g_assert_no_errno(symlink(x86_program, "link"));
    ran_free(DRIVE("cp", x86_program, "host-program"));
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = g_strconcat("/status/", cases[i].name, NULL);

        g_test_add_data_func(path, &cases[i], test_case);
    }
    if (g_test_slow()) {
        g_test_add_data_func("/stock/lockup", &lockup_on_stock, test_case);
    }
    g_test_add_data_func("/signal/interrupt", GINT_TO_POINTER(SIGINT),
                         test_signal_ends_command);
    g_test_add_data_func("/signal/term", GINT_TO_POINTER(SIGTERM),
                         test_signal_ends_command);
    g_test_add_func("/signal/interrupt-handled", test_interrupt_is_handled);
    g_test_add_func("/signal/second-interrupt", test_second_interrupt);
    g_test_add_func("/signal/term-ignored", test_term_is_ignored);
    g_test_add_func("/signal/kill", test_kill);
    g_test_add_func("/signal/qemu-dies", test_qemu_dies);
    return g_test_run();
}
