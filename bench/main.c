/*
 * The benchmark. Each case of a board has a guest of its own, and they take
 * turns at each workload, so that a slow spell of the host touches all alike.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <err.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>

#include "bench/figures.h"
#include "bench/guest.h"
#include "tests/drive.h"

#define MAX_CASES 16
#define MAX_ROUNDS 1000
#define MAX_WORK 100
#define STATUS_USAGE 2

static int rounds = 9, work = MAX_WORK;
static gboolean as_json, cpu_time;
static char *only_board, *only_cases = "";

typedef struct Lineup {
    const char *board;
    int count;
    const Case *cases[MAX_CASES];
    Guest *guests[MAX_CASES];
} Lineup;

static bool is_wanted(const char *name)
{
    g_auto(GStrv) names = g_strsplit(only_cases, ",", 0);

    return !*names || g_strv_contains((const char **)names, name);
}

static void start_guests(Lineup *lineup)
{
    for (const Case *how = cases; how->name; how++) {
        if ((how == cases || is_wanted(how->name)) &&
            (!how->board || g_str_equal(how->board, lineup->board))) {
            Guest *guest = guest_start(lineup->board, how, work);

            /* Leave translation and the first reads of files untimed. */
            for (int w = 0; w < WORKLOADS; w++) {
                guest_time(guest, workloads[w].command, false);
            }
            lineup->cases[lineup->count] = how;
            lineup->guests[lineup->count++] = guest;
        }
    }
}

static void time_workloads(const Lineup *lineup)
{
    double took[MAX_CASES][WORKLOADS] = {0};

    for (int w = 0; w < WORKLOADS; w++) {
        for (int i = 0; i < lineup->count; i++) {
            took[i][w] =
                guest_time(lineup->guests[i], workloads[w].command, cpu_time);
        }
        figures_add(lineup->board, "seconds", "plain", workloads[w].name,
                    took[0][w]);
    }
    for (int i = 1; i < lineup->count; i++) {
        const char *name = lineup->cases[i]->name;
        double product = 1;

        for (int w = 0; w < WORKLOADS; w++) {
            figures_add(lineup->board, "time against plain", name,
                        workloads[w].name, took[i][w] / took[0][w]);
            product *= took[i][w] / took[0][w];
        }
        figures_add(lineup->board, "time against plain", name, "mean",
                    pow(product, 1.0 / WORKLOADS));
    }
}

static void time_two_cpus(const Lineup *lineup)
{
    g_autofree char *quoted = g_shell_quote(workloads[GZIP].command);
    g_autofree char *one =
        g_strdup_printf("work=$((2 * work)) taskset 1 sh -c %s", quoted);
    g_autofree char *two = g_strdup_printf(
        "work=$((2 * work)) taskset 2 sh -c %s & %s && wait $!", quoted, one);

    for (int i = 0; i < lineup->count; i++) {
        if (lineup->cases[i]->scales) {
            double alone = guest_time(lineup->guests[i], one, false);
            double both = guest_time(lineup->guests[i], two, false);

            figures_add(lineup->board, "throughput of two vCPUs against one",
                        lineup->cases[i]->name, "gzip", 2 * alone / both);
        }
    }
}

static void weigh(const Lineup *lineup, const char *when)
{
    double plain = guest_host_memory(lineup->guests[0]);

    for (int i = 1; i < lineup->count; i++) {
        if (!lineup->cases[i]->plain) {
            double more = guest_host_memory(lineup->guests[i]) - plain;

            figures_add(lineup->board, "MB for each vCPU beyond plain",
                        lineup->cases[i]->name, when, more / GUEST_CPUS / 1e6);
        }
    }
}

static bool any_case_is_wanted(void)
{
    bool any = is_wanted("scaling");

    for (const Case *how = cases; how->name; how++) {
        any |= is_wanted(how->name);
    }
    return any;
}

static void compare_cases(const char *board)
{
    Lineup lineup = {.board = board};

    start_guests(&lineup);
    weigh(&lineup, "first");
    for (int round = 1; round <= rounds; round++) {
        warnx("%s: round %d of %d", board, round, rounds);
        time_workloads(&lineup);
        if (is_wanted("scaling")) {
            time_two_cpus(&lineup);
        }
    }
    weigh(&lineup, "last");
    for (int i = 0; i < lineup.count; i++) {
        guest_finish(lineup.guests[i]);
    }
}

static void compare_boots(const char *board)
{
    for (int round = 0; round < rounds; round++) {
        double plain = guest_time_boot(board, true, NULL);
        double ours = guest_time_boot(board, false, NULL);
        g_autofree char *cache = g_dir_make_tmp("perfboard-bench-XXXXXX", NULL);
        double first = guest_time_boot(board, false, cache);
        double repeated = guest_time_boot(board, false, cache);

        figures_add(board, "boot", "true", "plain seconds", plain);
        figures_add(board, "boot", "true", "seconds", ours);
        figures_add(board, "boot", "true", "ratio", ours / plain);
        figures_add(board, "snapshot", "true", "first seconds", first);
        figures_add(board, "snapshot", "true", "repeated seconds", repeated);
        figures_add(board, "snapshot", "true", "ratio", repeated / first);
        ran_free(DRIVE("rm", "-r", cache));
    }
}

/* The buffer holds all of the trace, and the file a few other records too. */
static void measure_trace(const char *board)
{
    Guest *guest = guest_start(board, &(Case){.name = "trace-size"}, work);
    g_autofree char *command = g_strdup_printf(
        GZIP_INPUT " >input && perf record -q -o trace -m ,64M --per-thread "
                   "-e %s gzip -k input && stat -c %%s trace",
        g_str_equal(board, "icelake") ? "intel_pt/tsc=0,mtc=0/"
                                      : "cs_etm/timestamp=0/");
    g_autofree char *bytes = guest_ask(guest, command);
    g_autofree char *instructions = guest_ask(
        guest, "perf stat -x, -e instructions --log-fd 1 gzip -kf input");

    figures_add(board, "trace size", "gzip", "bits an instruction",
                8 * strtod(bytes, NULL) / strtod(instructions, NULL));
    guest_finish(guest);
}

/* What --only may name. */
static GStrv known_names(void)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();

    for (const Case *how = cases; how->name; how++) {
        /* Several boards' cases of one name are neighbours. */
        if (g_strcmp0(how->name, how[1].name) != 0) {
            g_strv_builder_add(names, how->name);
        }
    }
    g_strv_builder_add_many(names, "scaling", "boot", "trace-size", NULL);
    return g_strv_builder_end(names);
}

static void check_cases(GStrv known)
{
    g_auto(GStrv) names = g_strsplit(only_cases, ",", 0);

    for (char **name = names; *name; name++) {
        if (!g_strv_contains((const char **)known, *name)) {
            errx(STATUS_USAGE, "no case is called '%s'; see --help", *name);
        }
    }
}

static void parse_options(int argc, char **argv, const char *const *boards)
{
    g_auto(GStrv) known = known_names();
    g_autofree char *list = g_strjoinv(", ", known);
    g_autofree char *only_help = g_strconcat("Only some of ", list, NULL);
    const GOptionEntry entries[] = {
        {"board", 0, 0, G_OPTION_ARG_STRING, &only_board,
         "Only icelake, coresight or armv9", "NAME"},
        {"only", 0, 0, G_OPTION_ARG_STRING, &only_cases, only_help, "A,B"},
        {"rounds", 0, 0, G_OPTION_ARG_INT, &rounds,
         "The samples of each figure; 9 by default", "N"},
        {"work", 0, 0, G_OPTION_ARG_INT, &work, "Shorten the workloads",
         "PERCENT"},
        {"cpu-time", 0, 0, G_OPTION_ARG_NONE, &cpu_time,
         "Time the workloads by QEMU's CPU time, on a busy host", NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print JSON", NULL},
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
    if (rounds < 1 || rounds > MAX_ROUNDS || work < 1 || work > MAX_WORK) {
        errx(STATUS_USAGE, "--rounds goes from 1 to %d, and --work to %d",
             MAX_ROUNDS, MAX_WORK);
    }
    if (only_board && !g_strv_contains(boards, only_board)) {
        errx(STATUS_USAGE, "--board is icelake, coresight or armv9");
    }
    check_cases(known);
}

int main(int argc, char **argv)
{
    const char *const boards[] = {"icelake", "coresight", "armv9", NULL};

    parse_options(argc, argv, boards);
    signal(SIGPIPE, SIG_IGN);
    for (const char *const *board = boards; *board; board++) {
        if (only_board && !g_str_equal(only_board, *board)) {
            continue;
        }
        if (any_case_is_wanted()) {
            compare_cases(*board);
        }
        if (is_wanted("boot")) {
            compare_boots(*board);
        }
        if (is_wanted("trace-size")) {
            measure_trace(*board);
        }
    }
    if (as_json) {
        figures_print_json();
    } else {
        figures_print_text();
    }
    return EXIT_SUCCESS;
}
