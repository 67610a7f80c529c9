/*
 * Both protocols answer a line with a line. A wait that never ends is left to
 * the test runner's timeout, and QEMU dies with the test.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-coresight/tests/qemu.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#define POLL_MICROSECONDS 1000

enum {
    QTEST,
    QMP,
    CHANNELS
};
#define FIRST_FD 3

struct Qemu {
    GSubprocess *process;
    FILE *channels[CHANNELS];
};

/* Send a line, and return the first line that starts with @answer. */
G_GNUC_PRINTF(3, 4)
static char *ask(FILE *channel, const char *answer, const char *format, ...)
{
    char *line = NULL;
    size_t size = 0;
    va_list args;

    va_start(args, format);
    g_assert_cmpint(vdprintf(fileno(channel), format, args), >, 0);
    va_end(args);
    do {
        g_assert_cmpint(getline(&line, &size, channel), >, 0);
        g_assert_false(g_str_has_prefix(line, "FAIL"));
        g_assert_false(g_str_has_prefix(line, "{\"error\""));
    } while (!g_str_has_prefix(line, answer));
    return line;
}

void qmp(Qemu *qemu, const char *command, const char *arguments,
         const char *reply)
{
    for (;; g_usleep(POLL_MICROSECONDS)) {
        g_autofree char *line =
            ask(qemu->channels[QMP], "{\"return\"",
                "{'execute': '%s', 'arguments': {%s}}\n", command, arguments);

        if (strstr(line, reply)) {
            return;
        }
        g_assert_null(strstr(line, "failed"));
    }
}

static uint64_t read_sized(Qemu *qemu, char size, uint64_t address)
{
    g_autofree char *line = ask(qemu->channels[QTEST], "OK",
                                "read%c 0x%" PRIx64 "\n", size, address);

    return g_ascii_strtoull(line + strlen("OK "), NULL, 0);
}

static void write_sized(Qemu *qemu, char size, uint64_t address, uint64_t value)
{
    g_free(ask(qemu->channels[QTEST], "OK",
               "write%c 0x%" PRIx64 " 0x%" PRIx64 "\n", size, address, value));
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
    while (readl(qemu, address) != value) {
        g_usleep(POLL_MICROSECONDS);
    }
}

static void die_with_parent(G_GNUC_UNUSED void *unused)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

Qemu *qemu_start(const char *arguments)
{
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(0);
    g_autofree char *line = g_strconcat(
        "qemu -M virt -cpu neoverse-n1 -m 256M -nodefaults -display none "
        "-d guest_errors -D qemu.log "
        "-chardev socket,id=test,fd=3 -qtest chardev:test -qtest-log none "
        "-chardev socket,id=qmp,fd=4 -mon qmp,mode=control ",
        arguments, NULL);
    g_auto(GStrv) argv = g_strsplit(line, " ", -1);
    g_autoptr(GError) error = NULL;
    Qemu *qemu = g_new(Qemu, 1);

    g_free(argv[0]);
    argv[0] = built("qemu-system-aarch64");
    for (int i = 0; i < CHANNELS; i++) {
        int fds[2];

        g_assert_no_errno(
            socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, fds));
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
    return qemu;
}

void qemu_quit(Qemu *qemu)
{
    g_subprocess_send_signal(qemu->process, SIGTERM);
    g_assert_true(g_subprocess_wait_check(qemu->process, NULL, NULL));
    g_object_unref(qemu->process);
    for (int i = 0; i < CHANNELS; i++) {
        fclose(qemu->channels[i]);
    }
    g_free(qemu);
}
