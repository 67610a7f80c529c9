/*
 * perfboard: run a command on emulated performance hardware.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <stdio.h>
#include <unistd.h>

#include "launcher/cli/commands.h"
#include "launcher/cli/home.h"
#include "launcher/board/key-file.h"
#include "launcher/cli/message.h"

#define EXIT_STATUSES                                                          \
    "Exit status: the command's own, or 128 + its signal; 122 if the kernel\n" \
    "warned; 123 if it panicked or never reached init; 124 on a timeout;\n"    \
    "125 for wrong usage or a failure of perfboard or QEMU; 126 or 127 if\n"   \
    "the command cannot run or was not found.\n"

static const Subcommand subcommands[] = {
    {"run", "-- COMMAND [ARG...]", "Run a command in the guest",
     "Examples:\n"
     "  perfboard run -- perf stat --topdown gzip -k some-file\n"
     "  perfboard run --board coresight -- perf record -e cs_etm//u ls\n"
     "  perfboard run --deterministic -- perf stat -e instructions ./program\n"
     "  perfboard run --package rr -- rr record ./program\n\n" EXIT_STATUSES,
     OPTIONS_BOARD | OPTIONS_GUEST | OPTIONS_RUN, command_run},
    {"exec", "[--] COMMAND [ARG...]",
     "Run a command in the guest, with the host's files and environment",
     "Only the project is writable: the git work tree, or else the current\n"
     "folder. Other writes are discarded. An Arm program gets an Arm board,\n"
     "with the project and the home folder on top of our Debian image.\n\n"
     "Examples:\n"
     "  perfboard exec .venv/bin/pytest\n"
     "  meson test -C build --wrapper 'perfboard exec'\n"
     "  cmake -B build -DCMAKE_CROSSCOMPILING_EMULATOR='perfboard;exec'\n"
     "  cargo test --config \"target.'cfg(unix)'.runner='perfboard "
     "exec'\"\n\n" EXIT_STATUSES,
     OPTIONS_BOARD | OPTIONS_GUEST | OPTIONS_RUN, command_exec},
    {"shell", "[-- COMMAND [ARG...]]",
     "Run a shell, or a command, on a terminal in the guest",
     "Examples:\n"
     "  perfboard shell --board coresight\n"
     "  perfboard shell -- perf top\n\n"
     "Ctrl-] three times leaves a guest that hangs.\n",
     OPTIONS_BOARD | OPTIONS_GUEST | OPTIONS_RUN, command_shell},
    {"test", "[PATTERN...]", "Run the selftests and report in KTAP",
     "Examples:\n"
     "  perfboard test --board icelake pebs\n"
     "  perfboard test --shard 1/4 --junit report.xml\n"
     "  git bisect run perfboard test --bisect --kernel . --board icelake\n",
     OPTIONS_BOARD | OPTIONS_GUEST | OPTIONS_TEST, command_test},
    {"boards", "[NAME|FILE]", "Compare the boards, or describe one",
     "Examples:\n"
     "  perfboard boards icelake\n"
     "  perfboard boards coresight-cluster --cpus 8 --dot | dot -Tsvg\n",
     OPTIONS_DRAW, command_boards},
    {"kernel", NULL, "Build your Linux tree, and print a path for --kernel",
     "Examples:\n"
     "  make -C \"$(perfboard kernel --headers)\" M=\"$PWD\" modules\n"
     "  perfboard test --board icelake --kernel \"$(perfboard kernel --tree "
     "~/linux)\"\n",
     OPTIONS_BOARD | OPTIONS_TREE | OPTIONS_CONFIG | OPTIONS_BISECT,
     command_kernel},
    {"perf", NULL, "Build your tree's perf, and print a path for --perf",
     "Example:\n"
     "  perfboard test --board icelake --perf \"$(perfboard perf --tree "
     "~/linux)\"\n",
     OPTIONS_BOARD | OPTIONS_TREE | OPTIONS_BISECT, command_perf},
};

static int print_help(void)
{
    printf("Usage: perfboard SUBCOMMAND [OPTION...]\n\n"
           "Linux on emulated Intel and Arm PMUs and trace, with no KVM "
           "and no root.\nInstructions, branches and trace are exact. Cycles, "
           "misses and TopDown shares\nare modelled.\n\n");
    for (size_t i = 0; i < G_N_ELEMENTS(subcommands); i++) {
        printf("  %-8s %s\n", subcommands[i].name, subcommands[i].summary);
    }
    printf("\n%s\n'perfboard SUBCOMMAND --help' lists the options, and "
           "'perfboard --version' the\nupstream versions.\n",
           subcommands[0].examples);
    return 0;
}

static int print_version(void)
{
    g_autofree char *path = home_path("versions.txt");
    g_autofree char *versions = text_load("version list", path, 1024);

    printf("perfboard " VERSION "\n%s", versions);
    return 0;
}

static int dispatch(char **argv)
{
    const char *names[G_N_ELEMENTS(subcommands) + 3] = {"--help", "--version"};

    if (!*argv) {
        fatal("name a subcommand; see 'perfboard --help'");
    }
    if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL},
                        *argv)) {
        return print_help();
    }
    if (g_str_equal(*argv, "--version")) {
        return print_version();
    }
    for (size_t i = 0; i < G_N_ELEMENTS(subcommands); i++) {
        if (g_str_equal(*argv, subcommands[i].name)) {
            return subcommands[i].run(options_parse(&subcommands[i], argv));
        }
        names[2 + i] = subcommands[i].name;
    }
    fatal_unknown("subcommand", *argv, names);
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    int status, fd;

    /* A closed stream's number must not go to one of our own files. */
    while ((fd = open("/dev/null", O_RDWR)) >= 0 && fd <= STDERR_FILENO) {
    }
    close(fd);
    setlocale(LC_CTYPE, "C.UTF-8");
    /* Even a mistake in another option must stop a bisection. */
    for (char **word = argv; *word && !g_str_equal(*word, "--"); word++) {
        if (g_str_equal(*word, "--bisect")) {
            message_use_bisect();
        }
    }
    status = dispatch(argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fatal("cannot write to standard output: %s", g_strerror(errno));
    }
    return status;
}
