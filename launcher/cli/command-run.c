/*
 * `perfboard run` and `perfboard shell`.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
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
    g_auto(GStrv) argv = qemu_command(machine);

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

static int run(const Options *options, char *const *argv, bool terminal)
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
    Machine *machine = machine_new(
        options, machine_board(options, options->board), options->kernel, true);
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
    return run(options, options->arguments, false);
}

int command_shell(const Options *options)
{
    bool terminal = isatty(STDIN_FILENO);

    if (terminal && options->deterministic) {
        fatal("typing is not deterministic; use perfboard run");
    }
    return run(options,
               *options->arguments ? options->arguments
                                   : (char *[]){"bash", NULL},
               terminal);
}
