/*
 * The user's command as a process.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-system/init/command.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <pty.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "guest-system/init/protocol.h"
#include "guest-system/init/support.h"

/* How long a killed process gets to end, unless it is writing its pages. */
#define PATIENCE_SECONDS 10

enum {
    CANNOT_RUN = 126,
    NOT_FOUND = 127
};

static char **take_strings(char **cursor, uint32_t count)
{
    char **strings = calloc(count + 1, sizeof(*strings));

    for (uint32_t i = 0; strings && i < count; i++) {
        strings[i] = *cursor;
        *cursor += strlen(*cursor) + 1;
    }
    return strings;
}

__attribute__((noreturn)) static void refuse(int status, const char *name,
                                             const char *reason)
{
    dprintf(STDERR_FILENO, "perfboard: %s: %s\n", name, reason);
    _exit(status);
}

__attribute__((noreturn)) static void
refuse_missing(int status, const char *name, const char *what,
               const char *way_out, bool drop_in)
{
    dprintf(STDERR_FILENO, "perfboard: %s: %s; %s%s\n", name, what, way_out,
            drop_in ? ""
                    : ", or use `perfboard exec`, which sees the host's files");
    _exit(status);
}

__attribute__((noreturn)) static void execute(char **argv, bool drop_in)
{
    bool is_path = strchr(argv[0], '/');
    char magic[SELFMAG + 1];

    /* execvp() would hand a foreign binary to the shell, as a script. */
    if (is_path && execv(argv[0], argv) < 0 && errno == ENOEXEC &&
        strcmp(read_text(argv[0], magic, sizeof(magic)), ELFMAG) == 0) {
        refuse(CANNOT_RUN, argv[0], "not a program for this board's CPU");
    }
    execvp(argv[0], argv);
    if (errno != ENOENT) {
        refuse(CANNOT_RUN, argv[0], strerror(errno));
    }
    if (is_path && access(argv[0], F_OK) == 0) {
        refuse_missing(CANNOT_RUN, argv[0],
                       "its interpreter is not in the guest",
                       "bring it with --package, --share or --root", drop_in);
    }
    if (is_path && readlink(argv[0], magic, 1) > 0) {
        refuse_missing(NOT_FOUND, argv[0],
                       "it links to a file that is not found in the guest",
                       "give that file's folder to --share", drop_in);
    }
    refuse_missing(NOT_FOUND, argv[0], "not found in the guest",
                   is_path ? "if it is on the host, give its real folder to "
                             "--share"
                           : "add its --package, or give a path",
                   drop_in);
}

/* A folder that the environment names may be only the host's. */
static void provide_folder(const char *variable, const ExecRequest *request)
{
    const char *path = getenv(variable);

    if (path && access(path, F_OK) < 0) {
        make_path(path);
        chown(path, request->uid, request->gid);
    }
}

__attribute__((noreturn)) static void
become_command(const ExecRequest *request, char *strings, const int stream[3])
{
    char **folder = take_strings(&strings, 1);
    char **argv = take_strings(&strings, request->argc);
    sigset_t none;

    environ = take_strings(&strings, request->envc);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setsid();
    for (int i = 0; i < 3; i++) {
        dup2(stream[i], i);
        /* Only its owner can open /dev/stdout again. */
        fchown(i, request->uid, request->gid);
    }
    if (request->flags & EXEC_TERMINAL) {
        ioctl(STDIN_FILENO, TIOCSCTTY, 0);
    }
    provide_folder("HOME", request);
    if (request->flags & EXEC_DROP_IN) {
        provide_folder("TMPDIR", request);
    }
    if (!folder || !argv || !*argv || !environ || chdir(*folder) < 0 ||
        setgid(request->gid) < 0 || setuid(request->uid) < 0) {
        refuse(CANNOT_RUN, "starting the command", strerror(errno));
    }
    execute(argv, request->flags & EXEC_DROP_IN);
}

static void open_pipes(int ours[3], int theirs[3], bool one_output)
{
    for (int i = 0; i < 3; i++) {
        int ends[2];

        if (i == STDERR_FILENO && one_output) {
            ours[i] = -1;
            theirs[i] = fcntl(theirs[STDOUT_FILENO], F_DUPFD_CLOEXEC, 3);
            break;
        }
        must(pipe2(ends, O_CLOEXEC), "making a pipe");
        /* The mark that perf/perf-streams.c looks for. */
        fchmod(ends[0], S_ISVTX | S_IRUSR | S_IWUSR);
        ours[i] = ends[i == STDIN_FILENO];
        theirs[i] = ends[i != STDIN_FILENO];
    }
}

static void open_terminal(int ours[3], int theirs[3], struct winsize *window)
{
    int master, slave;

    if (openpty(&master, &slave, NULL, NULL, window) < 0) {
        give_up("no terminal; the kernel needs CONFIG_UNIX98_PTYS: %m");
    }
    for (int i = 0; i < 3; i++) {
        ours[i] = i == STDERR_FILENO ? -1 : fcntl(master, F_DUPFD_CLOEXEC, 3);
        theirs[i] = fcntl(slave, F_DUPFD_CLOEXEC, 3);
    }
    close(master);
    close(slave);
}

void command_start(Command *command, char *request)
{
    char *strings = request + sizeof(ExecRequest);
    ExecRequest header;
    int theirs[3];

    memcpy(&header, request, sizeof(header));
    command->flags = header.flags;
    snprintf(command->folder, sizeof(command->folder), "%s", strings);
    if (command->flags & EXEC_SCRATCH) {
        make_path(command->folder);
        must(mount("tmpfs", command->folder, "tmpfs", 0, NULL),
             command->folder);
    }
    if (command->flags & EXEC_TERMINAL) {
        open_terminal(command->fd, theirs, &command->window);
    } else {
        open_pipes(command->fd, theirs, command->flags & EXEC_ONE_OUTPUT);
    }
    command->pid = must(fork(), "starting the command");
    if (command->pid == 0) {
        become_command(&header, strings, theirs);
    }
    for (int i = 0; i < 3; i++) {
        close(theirs[i]);
        if (command->fd[i] >= 0) {
            fcntl(command->fd[i], F_SETFL, O_NONBLOCK);
        }
    }
}

void command_close(Command *command, int stream)
{
    if (command->fd[stream] >= 0) {
        close(command->fd[stream]);
        command->fd[stream] = -1;
    }
}

static long pages_written(void)
{
    static const char key[] = "\nnr_written ";
    char text[4096];
    const char *line =
        strstr(read_text("/proc/vmstat", text, sizeof(text)), key);

    return line ? strtol(line + strlen(key), NULL, 10) : 0;
}

/* A process writes its mapped pages to the host before it has ended. */
bool command_kill_rest(void)
{
    const struct timespec patience = {PATIENCE_SECONDS, 0};
    sigset_t children;
    pid_t ended;

    sigemptyset(&children);
    sigaddset(&children, SIGCHLD);
    do {
        kill(-1, SIGKILL);
        ended = waitpid(-1, NULL, WNOHANG);
        if (ended == 0) {
            long written = pages_written();

            if (sigtimedwait(&children, NULL, &patience) < 0 &&
                pages_written() == written) {
                return false;
            }
        }
    } while (ended >= 0);
    return true;
}

void command_finish(Command *command)
{
    for (int i = 0; i < 3; i++) {
        command_close(command, i);
    }
    if (command->flags & EXEC_SCRATCH) {
        umount2(command->folder, MNT_DETACH);
    }
    command->pid = 0;
}
