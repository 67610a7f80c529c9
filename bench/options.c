/*
 * The benchmark's command line.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "bench/options.h"

#include <err.h>

#include "bench/cases.h"
#include "bench/workloads.h"

#define MAX_ROUNDS 1000
#define STATUS_USAGE 2

Options options = {
    .rounds = 9, .work = FULL_WORK, .cases = "", .workloads = ""};

const char *const boards[] = {"icelake", "coresight", "armv9", NULL};

bool is_listed(const char *list, const char *name)
{
    g_auto(GStrv) names = g_strsplit(list, ",", 0);

    return !*names || g_strv_contains((const char **)names, name);
}

/* What --only may name. */
static GStrv case_names(void)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();

    for (const Case *how = cases; how->name; how++) {
        /* Several boards' cases of one name are neighbours. */
        if (g_strcmp0(how->name, how[1].name) != 0) {
            g_strv_builder_add(names, how->name);
        }
    }
    g_strv_builder_add_many(names, "scaling", "typed", "boot", "trace-size",
                            NULL);
    return g_strv_builder_end(names);
}

static GStrv workload_names(void)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();

    for (int w = 0; w < WORKLOADS; w++) {
        g_strv_builder_add(names, workloads[w].name);
    }
    return g_strv_builder_end(names);
}

static char *describe_choice(GStrv known)
{
    g_autofree char *list = g_strjoinv(", ", known);

    return g_strconcat("Only some of ", list, NULL);
}

static void check_choice(const char *list, GStrv known, const char *what)
{
    g_auto(GStrv) names = g_strsplit(list, ",", 0);

    for (char **name = names; *name; name++) {
        if (!g_strv_contains((const char **)known, *name)) {
            errx(STATUS_USAGE, "no %s is called '%s'; see --help", what, *name);
        }
    }
}

void options_parse(int argc, char **argv)
{
    g_auto(GStrv) known_cases = case_names();
    g_auto(GStrv) known_workloads = workload_names();
    g_autofree char *cases_help = describe_choice(known_cases);
    g_autofree char *workloads_help = describe_choice(known_workloads);
    const GOptionEntry entries[] = {
        {"board", 0, 0, G_OPTION_ARG_STRING, &options.board,
         "Only icelake, coresight or armv9", "NAME"},
        {"only", 0, 0, G_OPTION_ARG_STRING, &options.cases, cases_help, "A,B"},
        {"workloads", 0, 0, G_OPTION_ARG_STRING, &options.workloads,
         workloads_help, "A,B"},
        {"rounds", 0, 0, G_OPTION_ARG_INT, &options.rounds,
         "The samples of each figure, 9 by default; a third of that for "
         "typed commands",
         "N"},
        {"work", 0, 0, G_OPTION_ARG_INT, &options.work, "Shorten the workloads",
         "PERCENT"},
        {"cpu-time", 0, 0, G_OPTION_ARG_NONE, &options.cpu_time,
         "Time the workloads by QEMU's CPU time, on a busy host", NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &options.as_json, "Print JSON", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_autoptr(GError) error = NULL;

    g_option_context_add_main_entries(context, entries, NULL);
    if (!g_option_context_parse(context, &argc, &argv, &error)) {
        errx(STATUS_USAGE, "%s", error->message);
    }
    if (argc > 1 || !g_getenv("PERFBOARD_BUILD")) {
        errx(STATUS_USAGE, "usage: scripts/bench [OPTION...]");
    }
    if (options.rounds < 1 || options.rounds > MAX_ROUNDS || options.work < 1 ||
        options.work > FULL_WORK) {
        errx(STATUS_USAGE, "--rounds goes from 1 to %d, and --work to %d",
             MAX_ROUNDS, FULL_WORK);
    }
    if (options.board && !g_strv_contains(boards, options.board)) {
        errx(STATUS_USAGE, "--board is icelake, coresight or armv9");
    }
    check_choice(options.cases, known_cases, "case");
    check_choice(options.workloads, known_workloads, "workload");
}
