/*
 * The launcher's streams, signals and terminal, lent to the guest's command.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "launcher/session/relay.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <termios.h>
#include <unistd.h>

#include "launcher/cli/message.h"

/* Three of these in a row leave a terminal whose guest hangs: Ctrl-]. */
#define ESCAPE_KEY 0x1d
#define ESCAPE_COUNT 3

/* The time that a command gets to end after SIGTERM or SIGHUP. */
#define GRACE_SECONDS 10

/* How long to wait for input before saying so. */
#define PATIENCE_SECONDS 10

/* `timeout` and the like signal a process, and then its group. */
#define ECHO_MICROSECONDS (G_USEC_PER_SEC / 10)

static struct termios cooked;
static bool is_raw;

void relay_finish(void)
{
    if (is_raw) {
        tcsetattr(STDIN_FILENO, TCSADRAIN, &cooked);
        is_raw = false;
    }
}

void relay_init(Relay *relay, bool terminal)
{
    static const int passed_on[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGWINCH};
    sigset_t set;

    sigemptyset(&set);
    for (size_t i = 0; i < G_N_ELEMENTS(passed_on); i++) {
        struct sigaction now;

        sigaction(passed_on[i], NULL, &now);
        if (now.sa_handler != SIG_IGN) {
            sigaddset(&set, passed_on[i]);
        }
    }
    sigprocmask(SIG_BLOCK, &set, NULL);
    signal(SIGPIPE, SIG_IGN);
    /* In the background, the terminal then reads as empty. */
    signal(SIGTTIN, SIG_IGN);
    /* Nothing may stop us there, or a signal could not end the run. */
    signal(SIGTTOU, SIG_IGN);
    *relay = (Relay){
        .terminal = terminal,
        .input_open = true,
        .signals = signalfd(-1, &set, SFD_CLOEXEC),
    };
}

static void send_window(Port *port)
{
    struct winsize window;

    if (ioctl(STDIN_FILENO, TIOCGWINSZ, &window) == 0) {
        port_send(port, FRAME_RESIZE, &window, sizeof(window));
    }
}

/* As under `timeout` in a script. The keys then belong to another program. */
static bool is_in_background(void)
{
    pid_t foreground = tcgetpgrp(STDIN_FILENO);

    return foreground > 0 && foreground != getpgrp();
}

void relay_start(Relay *relay, Port *port)
{
    relay->started = true;
    if (!relay->terminal) {
        return;
    }
    send_window(port);
    if (is_in_background()) {
        say("a shell in the background gets no input; timeout has "
            "--foreground for that");
        relay->input_open = false;
    } else if (tcgetattr(STDIN_FILENO, &cooked) == 0) {
        struct termios raw = cooked;

        cfmakeraw(&raw);
        is_raw = tcsetattr(STDIN_FILENO, TCSADRAIN, &raw) == 0;
        atexit(relay_finish);
    }
}

static void move_input(Relay *relay, Port *port)
{
    char chunk[CHUNK_SIZE];
    ssize_t size = read(STDIN_FILENO, chunk, sizeof(chunk));

    if (size < 0 && errno == EAGAIN) {
        return;
    }
    port_send(port, FRAME_STDIN, chunk, MAX(size, 0));
    relay->input_open = size > 0;
    relay->input_sent = !relay->terminal;
    for (ssize_t i = 0; relay->terminal && i < size; i++) {
        relay->escapes = chunk[i] == ESCAPE_KEY ? relay->escapes + 1 : 0;
        if (relay->escapes == ESCAPE_COUNT) {
            relay->signal = SIGHUP;
            relay->give_up = g_get_monotonic_time();
        }
    }
}

static void move_signal(Relay *relay, Port *port)
{
    static gint64 last;
    gint64 now = g_get_monotonic_time();
    struct signalfd_siginfo info;
    int number;

    if (read(relay->signals, &info, sizeof(info)) < 0) {
        return;
    }
    number = (int)info.ssi_signo;
    if (number == SIGWINCH) {
        if (relay->started && relay->terminal) {
            send_window(port);
        }
        return;
    }
    if (relay->signal && now - last < ECHO_MICROSECONDS) {
        return;
    }
    /* After one Ctrl-C, perf may need long to write its file. */
    if (!relay->started || relay->signal) {
        relay->give_up = now;
    } else {
        port_send_number(port, FRAME_SIGNAL, number);
        if (number == SIGTERM || number == SIGHUP) {
            relay->give_up = now + (gint64)GRACE_SECONDS * G_USEC_PER_SEC;
        }
    }
    relay->signal = number;
    last = now;
}

void relay_take_all_input(Relay *relay, Port *port, size_t limit,
                          unsigned timeout)
{
    gint64 start = g_get_monotonic_time();
    bool told = false;

    if (isatty(STDIN_FILENO)) {
        port_send(port, FRAME_STDIN, NULL, 0);
        relay->input_open = false;
    }
    while (relay->input_open) {
        struct pollfd watch[] = {{STDIN_FILENO, POLLIN, 0},
                                 {relay->signals, POLLIN, 0}};
        struct signalfd_siginfo info;
        gint64 seconds = (g_get_monotonic_time() - start) / G_USEC_PER_SEC;

        if (!told && seconds >= (timeout ? MIN(timeout, PATIENCE_SECONDS)
                                         : PATIENCE_SECONDS)) {
            say("--deterministic waits for the end of standard input; "
                "</dev/null gives it none");
            told = true;
        }
        if (timeout && seconds >= timeout) {
            exit(STATUS_TIMEOUT);
        }
        poll(watch, G_N_ELEMENTS(watch), 1000);
        if (watch[1].revents && read(relay->signals, &info, sizeof(info)) > 0 &&
            info.ssi_signo != SIGWINCH) {
            exit(STATUS_SIGNAL + (int)info.ssi_signo);
        }
        if (watch[0].revents) {
            move_input(relay, port);
        }
        if (port->out->len > limit) {
            fatal("--deterministic takes at most %zu MiB of standard input; "
                  "put it in a file, or raise --memory",
                  limit >> 20);
        }
    }
}

/* The descriptor that the port's first frame is for, or -1. */
static int waiting_output(const Port *port)
{
    FrameHeader header;

    if (!port_peek(port, &header)) {
        return -1;
    }
    return header.type == FRAME_STDOUT   ? STDOUT_FILENO
           : header.type == FRAME_STDERR ? STDERR_FILENO
                                         : -1;
}

static void keep_last_words(Relay *relay, const char *output, size_t size)
{
    size_t room = sizeof(relay->last_words) - 1, added = MIN(size, room);
    size_t old = strlen(relay->last_words), kept = MIN(old, room - added);

    memmove(relay->last_words, relay->last_words + old - kept, kept);
    memcpy(relay->last_words + kept, output + size - added, added);
    relay->last_words[kept + added] = '\0';
}

static void move_output(Relay *relay, Port *port, int fd)
{
    FrameHeader header;
    const char *body = port_peek(port, &header);

    if (!relay->output_closed[fd]) {
        /* A writable pipe takes this much at once, and timeouts still work. */
        ssize_t size = write(fd, body + relay->output_done,
                             MIN(header.size - relay->output_done, PIPE_BUF));

        if (size < 0 && errno != EAGAIN) {
            relay->output_error = errno == EPIPE ? relay->output_error : errno;
            relay->output_closed[fd] = true;
            port_send_number(port, FRAME_CLOSE, fd);
        }
        relay->output_done += MAX(size, 0);
    }
    if (relay->output_closed[fd] || relay->output_done == header.size) {
        relay->output_done = 0;
        keep_last_words(relay, body, header.size);
        port_pop(port);
    }
}

void relay_watch(const Relay *relay, const Port *port,
                 struct pollfd watch[RELAY_WATCHES])
{
    bool input = relay->started && relay->input_open && !relay->input_sent;

    watch[RELAY_INPUT] = (struct pollfd){input ? STDIN_FILENO : -1, POLLIN, 0};
    watch[RELAY_OUTPUT] = (struct pollfd){waiting_output(port), POLLOUT, 0};
    watch[RELAY_SIGNALS] = (struct pollfd){relay->signals, POLLIN, 0};
}

void relay_move(Relay *relay, Port *port,
                const struct pollfd watch[RELAY_WATCHES])
{
    if (watch[RELAY_INPUT].revents) {
        move_input(relay, port);
    }
    if (watch[RELAY_OUTPUT].revents) {
        move_output(relay, port, watch[RELAY_OUTPUT].fd);
    }
    if (watch[RELAY_SIGNALS].revents) {
        move_signal(relay, port);
    }
}
