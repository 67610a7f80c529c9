/*
 * The benchmark, which docs/performance.md describes.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <signal.h>
#include <stdlib.h>

#include "bench/figures.h"
#include "bench/guest.h"
#include "bench/lineup.h"
#include "bench/options.h"
#include "bench/scaling.h"
#include "bench/typed.h"
#include "tests/drive.h"

static void compare_boots(const char *board)
{
    for (int round = 0; round < options.rounds; round++) {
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
    Guest *guest = guest_start(board, &cases[CASE_IDLE], NULL, options.work);
    const Workload *gzip = &workloads[GZIP];
    g_autofree char *command = g_strdup_printf(
        "perf record -q -o trace -m ,64M --per-thread -e %s %s >/dev/null && "
        "stat -c %%s trace",
        g_str_equal(board, "icelake") ? "intel_pt/tsc=0,mtc=0/"
                                      : "cs_etm/timestamp=0/",
        gzip->command);
    g_autofree char *bytes = NULL;

    guest_prepare(guest, gzip);
    bytes = guest_ask(guest, command);
    figures_add(board, "trace size", gzip->name, "bits an instruction",
                8 * strtod(bytes, NULL) / guest_count(guest, gzip->command));
    guest_finish(guest);
}

int main(int argc, char **argv)
{
    options_parse(argc, argv);
    signal(SIGPIPE, SIG_IGN);
    for (const char *const *board = boards; *board; board++) {
        if (options.board && !g_str_equal(options.board, *board)) {
            continue;
        }
        compare_cases(*board);
        if (is_listed(options.cases, "scaling")) {
            compare_vcpus(*board);
        }
        if (is_listed(options.cases, "typed")) {
            compare_typed_commands(*board);
        }
        if (is_listed(options.cases, "boot")) {
            compare_boots(*board);
        }
        if (is_listed(options.cases, "trace-size")) {
            measure_trace(*board);
        }
    }
    if (options.as_json) {
        figures_print_json();
    } else {
        figures_print_text();
    }
    return EXIT_SUCCESS;
}
