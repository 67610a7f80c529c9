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

void qemu_start(QemuProcess *qemu, const Machine *machine, GBytes *requests,
                int gdb)
{
    g_auto(GStrv) argv = qemu_command(machine);
    int initramfs = initramfs_make(machine, requests);
    int kernel = machine->kernel->unpacked;
    int from[4], to[4], pair[2], count = 0;
    g_autoptr(GError) error = NULL;
    pid_t self = getpid();

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0,
                   pair) < 0) {
        fatal("cannot make a socket: %s", g_strerror(errno));
    }
    for (int i = 0; i < 4; i++) {
        from[count] = (int[]){pair[1], initramfs, kernel, gdb}[i];
        to[count] = QEMU_FD_PORT + i;
        count += from[count] >= 0;
    }
    *qemu = (QemuProcess){.port = pair[0], .console_file = machine->console};
    if (!g_spawn_async_with_pipes_and_fds(
            NULL, (const char **)argv, NULL,
            G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES, detach, &self,
            -1, -1, -1, from, to, count, &qemu->pid, NULL, &qemu->console.fd,
            &qemu->log.fd, &error)) {
        fatal("%s", error->message);
    }
    close(pair[1]);
    close(initramfs);
    output_start(&qemu->console);
    output_start(&qemu->log);
}

/* Keep the text fit for string functions, and copy it to @file if open. */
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
        if (file >= 0 && write(file, chunk, kept) < 0) {
            fatal("cannot write the --console file: %s", g_strerror(errno));
        }
        tail_append(output->text, chunk, kept, MAX_KEPT);
    }
}

void qemu_read(QemuProcess *qemu)
{
    output_read(&qemu->console, qemu->console_file);
    output_read(&qemu->log, -1);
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
    output_clear(&qemu->console);
    output_clear(&qemu->log);
}
