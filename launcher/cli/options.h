/*
 * The command line.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LAUNCHER_CLI_OPTIONS_H
#define LAUNCHER_CLI_OPTIONS_H

#include <glib.h>
#include <stdbool.h>

/* The sets of options that a subcommand can take. */
enum {
    OPTIONS_BOARD = 1 << 0,
    OPTIONS_GUEST = 1 << 1,
    OPTIONS_RUN = 1 << 2,
    OPTIONS_TEST = 1 << 3,
    OPTIONS_DRAW = 1 << 4,
    OPTIONS_TREE = 1 << 5,
    OPTIONS_CONFIG = 1 << 6,
    OPTIONS_BISECT = 1 << 7,
};

/* As given; NULL or false if absent. */
typedef struct Options {
    char *board, *cpus, *memory;
    GStrv settings;

    char *kernel, *modules, *perf, *qemu, *root, *timeout, *console;
    GStrv packages, append, environment, shares, qemu_args;
    gboolean deterministic, allow_warnings, bisect, net;

    char *gdb, *trace_truth;
    GStrv forwards;
    gboolean user, dry_run, no_snapshot;

    char *junit, *shard, *jobs, *repeat, *like, *catalogue;
    gboolean list, slow, controls, allow_skips, verbose;

    gboolean dot;

    char *tree;
    GStrv configs;
    gboolean headers;

    GStrv arguments; /* what follows the options; never NULL */
} Options;

typedef struct Subcommand {
    const char *name;
    const char *arguments; /* for the usage line; NULL if it takes none */
    const char *summary;
    const char *examples;
    unsigned option_sets;
    int (*run)(const Options *options);
} Subcommand;

/* @argv starts at the subcommand's name. Exits after --help or an error. */
const Options *options_parse(const Subcommand *subcommand, char **argv);

/* The number of seconds that --timeout gives, or 0. */
unsigned options_timeout(const Options *options);

#endif
