/*
 * Starting and stopping QEMU.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "launcher/session/qemu-process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "launcher/boot/initramfs.h"
#include "launcher/cli/message.h"
#include "launcher/boot/qemu-command.h"
#include "launcher/boot/snapshot.h"
#include "launcher/boot/unpack.h"
#include "launcher/session/outcome.h"
#include "launcher/session/tail.h"

#define MAX_KEPT ((size_t)16 * 1024 * 1024)
#define STOP_SECONDS 30

/* In the child. Its own process group keeps Ctrl-C for the guest's command. */
static void detach(void *parent)
{
    sigset_t none;

    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setpgid(0, 0);
    /* A write past `ulimit -f` then fails in the guest, and QEMU lives. */
    signal(SIGXFSZ, SIG_IGN);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != *(pid_t *)parent) {
        _exit(1);
    }
}

static void output_start(Output *output)
{
    output->text = g_string_new(NULL);
    fcntl(output->fd, F_SETFL, O_NONBLOCK);
}

/* Keep @text for ourselves, and copy it to @file if that is open. */
static void output_append(Output *output, int file, const char *text,
                          size_t size)
{
    if (file >= 0 && write(file, text, size) < 0) {
        fatal("cannot write the --console file: %s", g_strerror(errno));
    }
    tail_append(output->text, text, size, MAX_KEPT);
}

static void output_replay(Output *output, int file, GBytes *text)
{
    if (text && g_bytes_get_size(text)) {
        output_append(output, file, g_bytes_get_data(text, NULL),
                      g_bytes_get_size(text));
    }
    g_bytes_unref(text);
}

/* @lent has the descriptor for each number that the command expects, or -1. */
static void spawn(QemuProcess *qemu, char **argv, const int lent[QEMU_FD_END])
{
    int from[QEMU_FD_END], to[QEMU_FD_END], count = 0;
    g_autoptr(GError) error = NULL;
    pid_t self = getpid();

    for (int fd = QEMU_FD_PORT; fd < QEMU_FD_END; fd++) {
        from[count] = lent[fd];
        to[count] = fd;
        count += lent[fd] >= 0;
    }
    if (!g_spawn_async_with_pipes_and_fds(
            NULL, (const char **)argv, NULL,
            G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES, detach, &self,
            -1, -1, -1, from, to, count, &qemu->pid, NULL, &qemu->console.fd,
            &qemu->log.fd, &error)) {
        fatal("%s", error->message);
    }
    output_start(&qemu->console);
    output_start(&qemu->log);
}

static int duplicate(int fd)
{
    return fd < 0 ? -1 : fcntl(fd, F_DUPFD_CLOEXEC, 0);
}

void qemu_start(QemuProcess *qemu, const Machine *machine, GBytes *requests,
                int gdb, bool may_resume)
{
    bool shared = machine->shares_requests;
    int pair[2],
        lent[QEMU_FD_END] = {
            [QEMU_FD_INITRAMFS] =
                initramfs_make(machine, shared ? NULL : requests),
            [QEMU_FD_KERNEL] = duplicate(machine->kernel->unpacked),
            [QEMU_FD_GDB] = duplicate(gdb),
            [QEMU_FD_REQUESTS] = shared ? file_in_memory(requests) : -1,
            [QEMU_FD_SNAPSHOT] = -1,
            [QEMU_FD_MONITOR] = -1,
        };
    Start start = START_BOOT;
    g_auto(GStrv) argv = NULL;
    BootLogs logs = {0};

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0,
                   pair) < 0) {
        fatal("cannot make a socket: %s", g_strerror(errno));
    }
    lent[QEMU_FD_PORT] = pair[1];
    *qemu = (QemuProcess){
        .port = pair[0],
        .console_file = machine->console,
        .snapshot = snapshot_path(machine),
        .saver.monitor = -1,
    };
    if (qemu->snapshot && may_resume) {
        lent[QEMU_FD_SNAPSHOT] = snapshot_open(qemu->snapshot, &logs);
    }
    if (lent[QEMU_FD_SNAPSHOT] >= 0) {
        start = START_RESUME;
    } else if (qemu->snapshot && snapshot_can_store(qemu->snapshot)) {
        start = START_TO_SAVE;
        lent[QEMU_FD_MONITOR] = saver_start(&qemu->saver);
        lent[QEMU_FD_SNAPSHOT] = duplicate(qemu->saver.file);
    }
    argv = qemu_command(machine, start);
    spawn(qemu, argv, lent);
    for (int fd = QEMU_FD_PORT; fd < QEMU_FD_END; fd++) {
        if (lent[fd] >= 0) {
            close(lent[fd]);
        }
    }
    qemu->resumed = start == START_RESUME;
    output_replay(&qemu->console, qemu->console_file, logs.console);
    output_replay(&qemu->log, -1, logs.log);
}

/* Keeps the text fit for string functions. */
static void output_read(Output *output, int file)
{
    char chunk[65536];
    ssize_t size = -1;

    /* One read empties a pipe. A flood cannot then hold up the caller. */
    if (output->fd >= 0) {
        size = read(output->fd, chunk, sizeof(chunk));
    }
    if (size == 0) {
        close(output->fd);
        output->fd = -1;
    }
    if (size > 0) {
        size_t kept = 0;

        for (ssize_t i = 0; i < size; i++) {
            if (chunk[i] != '\r' && chunk[i] != '\0') {
                chunk[kept++] = chunk[i];
            }
        }
        output_append(output, file, chunk, kept);
    }
}

static void keep_snapshot(QemuProcess *qemu)
{
    const GString *text = qemu->console.text;
    g_autoptr(GBytes) console = g_bytes_new(text->str, text->len);
    g_autoptr(GBytes) log =
        g_bytes_new(qemu->log.text->str, qemu->log.text->len);

    /* A warning may be this boot's bad luck, which no later run should share.
     */
    if (!outcome_find_fault(text->str)) {
        snapshot_store(qemu->snapshot, qemu->saver.file,
                       &(BootLogs){console, log});
    }
    saver_finish(&qemu->saver);
}

void qemu_read(QemuProcess *qemu)
{
    bool saved = qemu->saver.monitor >= 0 && saver_move(&qemu->saver);

    output_read(&qemu->console, qemu->console_file);
    output_read(&qemu->log, -1);
    if (saved) {
        keep_snapshot(qemu);
    }
}

void qemu_stop(QemuProcess *qemu, bool ended)
{
    if (!qemu->pid) {
        return;
    }
    /* SIGTERM lets plugins and devices finish their files. */
    if (!ended) {
        kill(qemu->pid, SIGTERM);
    }
    while (qemu->console.fd >= 0 || qemu->log.fd >= 0) {
        struct pollfd watch[] = {{qemu->console.fd, POLLIN, 0},
                                 {qemu->log.fd, POLLIN, 0}};

        if (poll(watch, G_N_ELEMENTS(watch), STOP_SECONDS * 1000) == 0) {
            kill(qemu->pid, SIGKILL);
            break;
        }
        qemu_read(qemu);
    }
    waitpid(qemu->pid, &qemu->status, 0);
    if (!ended && WIFSIGNALED(qemu->status) &&
        (WTERMSIG(qemu->status) == SIGTERM ||
         WTERMSIG(qemu->status) == SIGKILL)) {
        qemu->status = 0;
    }
    qemu->pid = 0;
}

static void output_clear(Output *output)
{
    if (output->fd >= 0) {
        close(output->fd);
    }
    g_string_free(output->text, true);
}

void qemu_clear(QemuProcess *qemu)
{
    qemu_stop(qemu, false);
    close(qemu->port);
    saver_clear(&qemu->saver);
    g_free(qemu->snapshot);
    output_clear(&qemu->console);
    output_clear(&qemu->log);
}
