/*
 * The guest's init: set the system up, then run the launcher's commands, one at
 * a time, and carry their streams over the port.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/ttydefaults.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "guest-system/init/buffer.h"
#include "guest-system/init/command.h"
#include "guest-system/init/health.h"
#include "guest-system/init/protocol.h"
#include "guest-system/init/shares.h"
#include "guest-system/init/support.h"
#include "guest-system/init/system.h"

#define NS_PER_SECOND 1000000000

static int port;
static int64_t ready_ns; /* when FRAME_READY was sent, by CLOCK_MONOTONIC */
static Buffer from_host, to_host;
static Command command = {.fd = {-1, -1, -1}};
static Buffer input; /* for the command's standard input */
static bool input_ended;

static void queue_frame(FrameType type, const void *body, size_t size)
{
    FrameHeader header = {type, size};

    buffer_append(&to_host, &header, sizeof(header));
    buffer_append(&to_host, body, size);
}

static void send_frames(void)
{
    if (command.pid && (command.flags & EXEC_HOLD_OUTPUT)) {
        return;
    }
    while (to_host.size) {
        buffer_drop(&to_host, must((int)write(port, to_host.data, to_host.size),
                                   "writing to the launcher"));
    }
}

static int64_t monotonic_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

/*
 * The host read its clock at some moment since FRAME_READY. Take the earliest,
 * and the host dates no file in our future.
 */
static void set_time(const char *body)
{
    int64_t ns;

    memcpy(&ns, body, sizeof(ns));
    ns += monotonic_ns() - ready_ns;
    clock_settime(CLOCK_REALTIME,
                  &(struct timespec){ns / NS_PER_SECOND, ns % NS_PER_SECOND});
}

/*
 * sync() is for any disk that the user has mounted. It does not wait for
 * virtio-fs, but the end of a mapping does. False if a process survives.
 */
static bool kill_and_save(void)
{
    bool all_ended = command_kill_rest();

    if (all_ended) {
        sync();
    }
    return all_ended;
}

static void answer(void)
{
    command.flags &= ~EXEC_HOLD_OUTPUT;
    queue_frame(FRAME_ANSWER, NULL, 0);
    send_frames();
}

static void take_frame(const FrameHeader *header, char *body)
{
    int32_t number = 0;

    if (header->size == sizeof(number)) {
        memcpy(&number, body, sizeof(number));
    }
    switch (header->type) {
    case FRAME_SETUP:
        system_finish((Setup){body, header->size});
        ready_ns = monotonic_ns();
        queue_frame(FRAME_READY, NULL, 0);
        send_frames();
        break;
    case FRAME_EXEC:
        buffer_drop(&input, input.size);
        input_ended = false;
        command_start(&command, body);
        break;
    case FRAME_STDIN:
        buffer_append(&input, body, header->size);
        input_ended = header->size == 0;
        if (input_ended && command.flags & EXEC_TERMINAL) {
            buffer_append(&input, &(char){CEOF}, 1);
        }
        break;
    case FRAME_SIGNAL:
        /* It has no group of its own in its first moments. */
        if (command.pid && kill(-command.pid, number) < 0) {
            kill(command.pid, number);
        }
        break;
    case FRAME_RESIZE:
        memcpy(&command.window, body, sizeof(command.window));
        ioctl(command.fd[STDOUT_FILENO], TIOCSWINSZ, &command.window);
        break;
    case FRAME_CLOSE:
        command_close(&command, number);
        break;
    case FRAME_LIST_TASKS:
        health_list_tasks();
        break;
    case FRAME_TIME:
        set_time(body);
        break;
    case FRAME_FLUSH:
        kill_and_save();
        answer();
        break;
    case FRAME_PING:
        answer();
        break;
    default:
        give_up("the launcher sent frame %u", header->type);
    }
}

static void take_frames(void)
{
    FrameHeader header;

    while (from_host.size >= sizeof(header)) {
        memcpy(&header, from_host.data, sizeof(header));
        if (from_host.size < sizeof(header) + header.size) {
            break;
        }
        take_frame(&header, from_host.data + sizeof(header));
        buffer_drop(&from_host, sizeof(header) + header.size);
    }
}

static void feed_input(void)
{
    ssize_t taken = write(command.fd[STDIN_FILENO], input.data, input.size);

    if (taken < 0 && errno != EAGAIN) {
        command_close(&command, STDIN_FILENO);
    } else if (taken > 0) {
        buffer_drop(&input, taken);
        if (!input.size) {
            queue_frame(FRAME_STDIN_TAKEN, NULL, 0);
        }
    }
}

/* Returns whether there may be more. */
static bool collect_output(int stream)
{
    static char chunk[CHUNK_SIZE];
    ssize_t size = read(command.fd[stream], chunk, sizeof(chunk));

    if (size > 0) {
        queue_frame(stream == STDOUT_FILENO ? FRAME_STDOUT : FRAME_STDERR,
                    chunk, size);
    } else if (size == 0 || errno != EAGAIN) {
        command_close(&command, stream);
    }
    return size > 0;
}

static void report_exit(int status)
{
    static Buffer log;
    ExitReport report = {
        .status =
            WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
    };

    report.flags |= system_memory_is_full() ? EXIT_MEMORY_FULL : 0;
    report.flags |= kill_and_save() ? 0 : EXIT_SURVIVORS;
    while (collect_output(STDOUT_FILENO) || collect_output(STDERR_FILENO)) {
    }
    command_finish(&command);
    report.taint = health_taint();
    health_kernel_log(&log);
    queue_frame(FRAME_KERNEL_LOG, log.data, log.size);
    buffer_drop(&log, log.size);
    queue_frame(FRAME_EXIT, &report, sizeof(report));
}

static void reap(int signals)
{
    struct signalfd_siginfo info;
    int status;
    pid_t pid;

    must((int)read(signals, &info, sizeof(info)), "reading a signal");
    while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
        if (pid == command.pid) {
            report_exit(status);
        }
    }
}

static void serve(int signals)
{
    enum {
        PORT = 3,
        SIGNALS,
        COUNT
    };
    struct pollfd watch[COUNT] = {
        [STDIN_FILENO] = {input.size ? command.fd[STDIN_FILENO] : -1, POLLOUT,
                          0},
        [STDOUT_FILENO] = {command.fd[STDOUT_FILENO], POLLIN, 0},
        [STDERR_FILENO] = {command.fd[STDERR_FILENO], POLLIN, 0},
        [PORT] = {port, POLLIN, 0},
        [SIGNALS] = {signals, POLLIN, 0},
    };

    if (input_ended && !input.size) {
        command_close(&command, STDIN_FILENO);
    }
    if (poll(watch, COUNT, -1) < 0) {
        return;
    }
    if (watch[STDIN_FILENO].revents) {
        feed_input();
    }
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++) {
        if (watch[stream].revents) {
            collect_output(stream);
        }
    }
    if (watch[PORT].revents && buffer_read(&from_host, port) <= 0) {
        give_up("the launcher has gone");
    }
    if (watch[SIGNALS].revents) {
        reap(signals);
    }
}

int main(void)
{
    sigset_t blocked;
    int signals;

    buffer_load(&from_host, REQUESTS_FILE);
    unlink(REQUESTS_FILE);
    port = system_start();

    sigemptyset(&blocked);
    sigaddset(&blocked, SIGCHLD);
    sigprocmask(SIG_BLOCK, &blocked, NULL);
    signals = signalfd(-1, &blocked, SFD_CLOEXEC);
    if (signals < 0) {
        give_up("the kernel lacks CONFIG_SIGNALFD: turn it on");
    }

    if (!from_host.size) {
        shares_load_requests(&from_host);
    }
    for (;;) {
        send_frames();
        take_frames();
        serve(signals);
    }
}
