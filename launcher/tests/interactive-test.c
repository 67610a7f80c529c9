/*
 * `perfboard shell` on a terminal, and --gdb with the real gdb.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <gio/gunixinputstream.h>
#include <pty.h>
#include <sys/wait.h>
#include <termios.h>

#include "tests/drive.h"

#define PROMPT "prompt> "

typedef struct Terminal {
    int fd;
    pid_t pid;
    GInputStream *screen;
} Terminal;

static void expect(Terminal *terminal, const char *text)
{
    g_free(read_until(terminal->screen, text));
}

static void type(Terminal *terminal, const char *keys, const char *answer)
{
    g_assert_cmpint(write(terminal->fd, keys, strlen(keys)), ==, strlen(keys));
    expect(terminal, answer);
}

static void open_shell(Terminal *terminal, G_GNUC_UNUSED const void *data)
{
    const char *argv[] = {launcher_path(), "shell", QUICK_BOARD, NULL};
    struct winsize window = {.ws_row = 31, .ws_col = 97};

    terminal->pid = forkpty(&terminal->fd, NULL, NULL, &window);
    if (terminal->pid == 0) {
        execv(argv[0], (char **)argv);
        _exit(127);
    }
    terminal->screen = g_unix_input_stream_new(terminal->fd, TRUE);
    expect(terminal, "# ");
    type(terminal, "PS1=prompt'> '\n", PROMPT);
}

static void assert_leaves(Terminal *terminal, int expected)
{
    struct termios modes;
    int status;

    g_assert_no_errno(waitpid(terminal->pid, &status, 0));
    g_assert_true(WIFEXITED(status));
    g_assert_cmpint(WEXITSTATUS(status), ==, expected);
    g_assert_no_errno(tcgetattr(terminal->fd, &modes));
    g_assert_true(modes.c_lflag & ICANON);
    g_object_unref(terminal->screen);
}

static void test_shell(Terminal *terminal, G_GNUC_UNUSED const void *data)
{
    struct winsize window = {.ws_row = 40, .ws_col = 120};

    type(terminal, "stty size\n", "31 97");
    g_assert_no_errno(ioctl(terminal->fd, TIOCSWINSZ, &window));
    type(terminal,
         "until [ \"$(stty size)\" != '31 97' ]; do :; done; stty size\n",
         "40 120");

    type(terminal, "cat -n\nline\n", "1\tline");
    type(terminal, "\x1a", "Stopped");
    expect(terminal, PROMPT);
    type(terminal, "fg\nline\n", "2\tline");
    type(terminal, "\x03", PROMPT);
    type(terminal, "echo status $?\n", "status 130");
    type(terminal, "exit 7\n", "exit");
    assert_leaves(terminal, 7);
}

static void test_escape(Terminal *terminal, G_GNUC_UNUSED const void *data)
{
    type(terminal, "\x1d\x1d\x1d", "");
    assert_leaves(terminal, 128 + SIGHUP);
}

/* `timeout` puts its command in the background of the script's terminal. */
static void test_under_timeout(void)
{
    Terminal terminal;

    terminal.pid = forkpty(&terminal.fd, NULL, NULL, NULL);
    if (terminal.pid == 0) {
        execlp("sh", "sh", "-c", "timeout 100 \"$0\" \"$@\"; exit $?",
               launcher_path(), "shell", QUICK_BOARD, "sh", "-c",
               "tty; cat; exit 7", NULL);
        _exit(127);
    }
    terminal.screen = g_unix_input_stream_new(terminal.fd, TRUE);
    expect(&terminal, "/dev/pts/");
    assert_leaves(&terminal, 7);
}

/* Paste the line that the launcher prints, and stop in the kernel. */
static void test_gdb(const void *option)
{
    GSubprocess *process = START(option, "--", "echo", "went on");
    GInputStream *errors = g_subprocess_get_stderr_pipe(process);
    g_autofree char *heading = read_until(errors, "\n");
    g_autofree char *line = read_until(errors, "\n");
    g_autofree char *script =
        g_strconcat(g_strchomp(line), " -batch -ex 'hbreak start_kernel' ",
                    "-ex continue -ex detach", NULL);
    g_autoptr(Ran) gdb = DRIVE("sh", "-c", script);
    g_autoptr(Ran) ran = NULL;

    ASSERT_MATCH(heading, "waits");
    ASSERT_MATCH(line, "target remote (127\\.0\\.0\\.1:\\d+|/.*/socket)'");
    ASSERT_MATCH(gdb->out, "Breakpoint 1(\\.1)?, .*start_kernel");
    ran = drive_finish(process, NULL);
    ASSERT_STATUS(ran, 0);
    g_assert_cmpstr(ran->out, ==, "went on\n");
    g_assert_false(g_file_test("socket", G_FILE_TEST_EXISTS));
}

int main(int argc, char **argv)
{
    drive_init(&argc, &argv);
    g_test_add("/shell/job-control", Terminal, NULL, open_shell, test_shell,
               NULL);
    g_test_add("/shell/escape", Terminal, NULL, open_shell, test_escape, NULL);
    g_test_add_func("/shell/under-timeout", test_under_timeout);
    g_test_add_data_func("/gdb/port", "--gdb", test_gdb);
    g_test_add_data_func("/gdb/socket", "--gdb=socket", test_gdb);
    return g_test_run();
}
