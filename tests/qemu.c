/*
 * Every channel answers a line with a line. A wait that lasts too long fails
 * the test and shows the console, and QEMU dies with the test.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "tests/qemu.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#define POLL_MICROSECONDS 1000
#define WAIT_SECONDS 60

enum {
    QTEST,
    QMP,
    CONSOLE,
    CHANNELS
};
#define FIRST_FD 3

#define LOG "qemu.log"
#define FAILURE \
    "^(FAIL|\\{\"error\"|not ok |WARNING: |BUG: |Kernel panic|Unable to )"

struct Qemu {
    char *program, *arguments;
    GSubprocess *process;
    FILE *channels[CHANNELS];
    GString *console; /* all that has been read, from earlier QEMUs too */
};

static gint64 wait_deadline(void)
{
    return g_get_monotonic_time() + (gint64)WAIT_SECONDS * G_USEC_PER_SEC;
}

G_GNUC_NORETURN static void never_came(Qemu *qemu, const char *what,
                                       const char *last)
{
    int c;

    fcntl(fileno(qemu->channels[CONSOLE]), F_SETFL, O_NONBLOCK);
    while ((c = getc(qemu->channels[CONSOLE])) != EOF) {
        g_string_append_c(qemu->console, (char)c);
    }
    g_error("'%s' never came after:\n%s\nThe console:\n%s", what, last,
            qemu->console->str);
}

/* Send some text, and return the first line that starts with @answer. */
G_GNUC_PRINTF(4, 5)
static char *ask(Qemu *qemu, int channel, const char *answer,
                 const char *format, ...)
{
    gint64 deadline = wait_deadline();
    g_autofree char *line = g_strdup("");
    size_t size = 1;
    va_list args;

    va_start(args, format);
    g_assert_no_errno(vdprintf(fileno(qemu->channels[channel]), format, args));
    va_end(args);
    while (g_get_monotonic_time() < deadline &&
           getline(&line, &size, qemu->channels[channel]) > 0) {
        if (channel == CONSOLE) {
            g_string_append(qemu->console, line);
        }
        if (g_str_has_prefix(line, answer)) {
            return g_steal_pointer(&line);
        }
        if (g_regex_match_simple(FAILURE, line, G_REGEX_RAW, 0)) {
            break;
        }
    }
    never_came(qemu, answer, line);
}

void qemu_type(Qemu *qemu, const char *keys, const char *answer)
{
    g_free(ask(qemu, CONSOLE, answer, "%s", keys));
}

void qmp(Qemu *qemu, const char *command, const char *arguments,
         const char *reply)
{
    for (gint64 deadline = wait_deadline();; g_usleep(POLL_MICROSECONDS)) {
        g_autofree char *line =
            ask(qemu, QMP, "{\"return\"",
                "{'execute': '%s', 'arguments': {%s}}\n", command, arguments);

        if (strstr(line, reply)) {
            return;
        }
        if (strstr(line, "failed") || g_get_monotonic_time() > deadline) {
            never_came(qemu, reply, line);
        }
    }
}

static uint64_t read_sized(Qemu *qemu, char size, uint64_t address)
{
    g_autofree char *line =
        ask(qemu, QTEST, "OK", "read%c 0x%" PRIx64 "\n", size, address);

    return g_ascii_strtoull(line + strlen("OK "), NULL, 0);
}

static void write_sized(Qemu *qemu, char size, uint64_t address, uint64_t value)
{
    g_free(ask(qemu, QTEST, "OK", "write%c 0x%" PRIx64 " 0x%" PRIx64 "\n", size,
               address, value));
}

uint8_t readb(Qemu *qemu, uint64_t address)
{
    return read_sized(qemu, 'b', address);
}

uint32_t readl(Qemu *qemu, uint64_t address)
{
    return read_sized(qemu, 'l', address);
}

uint64_t readq(Qemu *qemu, uint64_t address)
{
    return read_sized(qemu, 'q', address);
}

void writel(Qemu *qemu, uint64_t address, uint32_t value)
{
    write_sized(qemu, 'l', address, value);
}

void writeq(Qemu *qemu, uint64_t address, uint64_t value)
{
    write_sized(qemu, 'q', address, value);
}

void await_value(Qemu *qemu, uint64_t address, uint32_t value)
{
    for (gint64 deadline = wait_deadline(); readl(qemu, address) != value;) {
        if (g_get_monotonic_time() > deadline) {
            g_error("0x%" PRIx64 " never became 0x%x", address, value);
        }
        g_usleep(POLL_MICROSECONDS);
    }
}

void await_progress(Qemu *qemu, uint64_t address)
{
    uint64_t goal = readq(qemu, address) + 20000;

    for (gint64 deadline = wait_deadline(); readq(qemu, address) < goal;) {
        if (g_get_monotonic_time() > deadline) {
            g_error("the count at 0x%" PRIx64 " has stopped", address);
        }
        g_thread_yield();
    }
}

static void die_with_parent(G_GNUC_UNUSED void *unused)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

char *qemu_path(const char *arch)
{
    const char *folder = g_getenv("PERFBOARD_QEMU");

    return g_strconcat(folder ? folder : g_getenv("PERFBOARD_BUILD"),
                       "/qemu-system-", arch, NULL);
}

static void spawn(Qemu *qemu, const char *more_arguments)
{
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(0);
    g_autofree char *line = g_strjoin(
        " ",
        "qemu -L build -m 256M -nodefaults -display none "
        "-d guest_errors -D " LOG " "
        "-chardev socket,id=test,fd=3 -qtest chardev:test -qtest-log none "
        "-chardev socket,id=qmp,fd=4 -mon qmp,mode=control "
        "-chardev socket,id=console,fd=5",
        qemu->arguments, more_arguments, NULL);
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) argv = NULL;

    g_assert_true(g_shell_parse_argv(line, NULL, &argv, NULL));
    g_free(argv[0]);
    argv[0] = g_strdup(qemu->program);
    for (int i = 0; i < CHANNELS; i++) {
        int fds[2];

        g_assert_no_errno(
            socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, fds));
        g_assert_no_errno(setsockopt(fds[0], SOL_SOCKET, SO_RCVTIMEO,
                                     &(struct timeval){WAIT_SECONDS, 0},
                                     sizeof(struct timeval)));
        qemu->channels[i] = fdopen(fds[0], "r");
        g_subprocess_launcher_take_fd(launcher, fds[1], FIRST_FD + i);
    }
    g_subprocess_launcher_set_child_setup(launcher, die_with_parent, NULL,
                                          NULL);
    qemu->process =
        g_subprocess_launcher_spawnv(launcher, (const char **)argv, &error);
    g_assert_no_error(error);
    g_subprocess_launcher_close(launcher);
    qmp(qemu, "qmp_capabilities", "", "");
}

static void end(Qemu *qemu)
{
    g_subprocess_send_signal(qemu->process, SIGTERM);
    g_assert_true(g_subprocess_wait_check(qemu->process, NULL, NULL));
    g_object_unref(qemu->process);
    for (int i = 0; i < CHANNELS; i++) {
        fclose(qemu->channels[i]);
    }
}

char *qemu_board_value(const char *arch, const char *key)
{
    g_autofree char *text =
        source_file(g_str_equal(arch, "x86_64") ? "boards/icelake.board"
                                                : "boards/coresight.board");
    g_autoptr(GKeyFile) board = g_key_file_new();

    g_assert_true(g_key_file_load_from_data(board, text, -1, 0, NULL));
    return g_key_file_get_value(board, "board", key, NULL);
}

static Qemu *start(char *program, const char *arch, const char *arguments)
{
    g_autofree char *machine = qemu_board_value(arch, "machine");
    g_autofree char *cpu = qemu_board_value(arch, "cpu");
    g_autofree char *build = built(".");
    Qemu *qemu = g_new(Qemu, 1);

    g_assert_true(symlink(build, "build") == 0 || errno == EEXIST);
    qemu->program = program;
    qemu->console = g_string_new(NULL);
    qemu->arguments =
        g_strdup_printf("-machine %.*s -cpu '%s' %s",
                        (int)strcspn(machine, ","), machine, cpu, arguments);
    spawn(qemu, "");
    return qemu;
}

Qemu *qemu_start(const char *arch, const char *arguments)
{
    return start(qemu_path(arch), arch, arguments);
}

Qemu *qemu_start_stored(const char *arch, const char *arguments,
                        const char *name)
{
    g_autofree char *path = g_strdup_printf("tests/snapshots/%s.args", name);
    g_autofree char *saved = source_file(path);
    g_autofree char *all =
        g_strdup_printf("%s %s -incoming 'exec:xz -dc "
                        "\"$PERFBOARD_SOURCE\"/tests/snapshots/%s.xz'",
                        arguments, saved, name);
    Qemu *qemu = qemu_start(arch, all);

    qmp(qemu, "cont", "", "");
    qmp(qemu, "query-status", "", "\"status\": \"running\"");
    return qemu;
}

Qemu *qemu_start_with_loggers(const char *arch, const char *arguments)
{
    g_autofree char *name = g_strconcat("probe/tests/qemu-system-", arch, NULL);

    return start(built(name), arch, arguments);
}

void qemu_quit(Qemu *qemu)
{
    end(qemu);
    g_string_free(qemu->console, TRUE);
    g_free(qemu->program);
    g_free(qemu->arguments);
    g_free(qemu);
}

void qemu_migrate(Qemu *qemu)
{
    qmp(qemu, "migrate", "'uri': 'file:state'", "");
    qmp(qemu, "query-migrate", "", "\"status\": \"completed\"");
    end(qemu);
    /* The next QEMU starts the log afresh. */
    qemu_expect_complaints("");
    spawn(qemu, "-incoming file:state");
    qmp(qemu, "query-status", "", "\"status\": \"running\"");
}

char *qemu_log_lines(const char *prefix)
{
    g_autofree char *pattern = g_strdup_printf("^(?!%s).*\\n", prefix);
    g_autoptr(GRegex) others =
        g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *log = read_file(LOG);

    return g_regex_replace_literal(others, log, -1, 0, "", 0, NULL);
}

char *qemu_complaints(void)
{
    return qemu_log_lines("(coresight|trbe|spe|brbe|\\w+-pmu): ");
}

void qemu_expect_complaints(const char *expected)
{
    g_autofree char *complaints = qemu_complaints();

    g_assert_cmpstr(complaints, ==, expected);
}
