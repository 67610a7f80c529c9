/*
 * `perfboard run`, `exec` and `shell`.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <elf.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "launcher/cli/commands.h"
#include "launcher/session/debugger.h"
#include "launcher/session/guest.h"
#include "launcher/cli/message.h"
#include "launcher/boot/qemu-command.h"

static void print_qemu_command(const Machine *machine)
{
    g_auto(GStrv) argv = qemu_command(machine, START_BOOT);

    for (char **word = argv; *word; word++) {
        g_autofree char *quoted =
            g_regex_match_simple("^[\\w./,:=+-]+\\z", *word, G_REGEX_RAW, 0)
                ? g_strdup(*word)
                : g_shell_quote(*word);

        printf("%s%s", quoted, word[1] ? " " : "\n");
    }
}

/* As after 2>&1. Only a single pipe keeps the order of the two streams. */
static bool outputs_are_one_file(void)
{
    struct stat out, err;

    return fstat(STDOUT_FILENO, &out) == 0 && fstat(STDERR_FILENO, &err) == 0 &&
           out.st_dev == err.st_dev && out.st_ino == err.st_ino;
}

/* The board for the CPU that @command is built for, or NULL if it shows none.
 */
static const char *board_for(const char *command)
{
    g_autofree char *path = g_find_program_in_path(command);
    int fd = path ? open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    Elf64_Ehdr elf = {0};

    if (fd < 0) {
        return NULL;
    }
    if (read(fd, &elf, sizeof(elf)) < 0 ||
        memcmp(elf.e_ident, ELFMAG, SELFMAG) != 0) {
        elf.e_machine = EM_NONE;
    }
    close(fd);
    return elf.e_machine == EM_AARCH64 || elf.e_machine == EM_ARM
               ? arch_aarch64.default_board
               : NULL;
}

static int run(const Options *options, Purpose purpose, char *const *argv,
               bool terminal)
{
    Relay relay;
    Job job = {
        .argv = argv,
        .flags = terminal                 ? EXEC_TERMINAL
                 : outputs_are_one_file() ? EXEC_ONE_OUTPUT
                                          : 0,
        .timeout = options_timeout(options),
        .relay = &relay,
    };
    const char *board = purpose == PURPOSE_EXEC && !options->board
                            ? board_for(*argv)
                            : options->board;
    Machine *machine = machine_new(options, machine_board(options, board),
                                   options->kernel, purpose);
    g_autoptr(Outcome) outcome = NULL;
    Guest *guest;

    if (options->dry_run) {
        print_qemu_command(machine);
        return 0;
    }
    if (terminal && g_getenv("TERM")) {
        machine->environment = g_environ_setenv(machine->environment, "TERM",
                                                g_getenv("TERM"), false);
    }
    job.flags |= purpose == PURPOSE_EXEC ? EXEC_DROP_IN : 0;
    job.environment = machine->environment;
    job.folder = machine->folder;
    guest = guest_new(machine, options->gdb ? debugger_listen(machine) : -1);
    relay_init(&relay, terminal);
    outcome = guest_run(guest, &job);
    relay_finish();
    guest_free(guest);

    fprintf(stderr, "%s%s", outcome->notes->str, outcome->evidence);
    if (*outcome->evidence && !g_str_has_suffix(outcome->evidence, "\n")) {
        fputc('\n', stderr);
    }
    if (outcome->problem) {
        say("%s", outcome->problem);
    }
    if (outcome->advice) {
        say("%s", outcome->advice);
    }
    if (relay.output_error) {
        fatal("some of the command's output is lost: %s",
              g_strerror(relay.output_error));
    }
    return options->bisect ? outcome_for_bisect(outcome) : outcome->status;
}

int command_run(const Options *options)
{
    if (!*options->arguments) {
        fatal("name a command, as in: perfboard run -- perf stat true");
    }
    return run(options, PURPOSE_RUN, options->arguments, false);
}

int command_exec(const Options *options)
{
    bool terminal = tcgetpgrp(STDIN_FILENO) == getpgrp() &&
                    isatty(STDOUT_FILENO) && outputs_are_one_file() &&
                    !options->deterministic;

    if (!*options->arguments) {
        fatal("name a command, as in: perfboard exec make check");
    }
    return run(options, PURPOSE_EXEC, options->arguments, terminal);
}

int command_shell(const Options *options)
{
    bool terminal = isatty(STDIN_FILENO);

    if (terminal && options->deterministic) {
        fatal("typing is not deterministic; use perfboard run");
    }
    return run(options, PURPOSE_RUN,
               *options->arguments ? options->arguments
                                   : (char *[]){"bash", NULL},
               terminal);
}
