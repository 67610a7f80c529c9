/*
 * Each case of a board has a guest of its own, and they take turns at each
 * workload, so that a slow spell of the host touches all alike.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "bench/lineup.h"

#include <err.h>
#include <stdlib.h>

#include "bench/figures.h"
#include "bench/guest.h"
#include "bench/options.h"

#define MAX_CASES 16

#define AGAINST_PLAIN "time against plain"
#define AGAINST_IDLE "time against idle"
#define SPEED "millions of instructions a second"

typedef struct Lineup {
    const char *board;
    int count; /* the yardsticks are first, as among all cases */
    const Case *cases[MAX_CASES];
    Guest *guests[MAX_CASES];
    int workload_count;
    const Workload *workloads[WORKLOADS];
    double instructions[WORKLOADS];
} Lineup;

static void choose(Lineup *lineup)
{
    for (const Case *how = cases; how->name; how++) {
        if (how <= &cases[CASE_IDLE] || (is_listed(options.cases, how->name) &&
                                         case_is_for(how, lineup->board))) {
            lineup->cases[lineup->count++] = how;
        }
    }
    for (int w = 0; w < WORKLOADS; w++) {
        if (is_listed(options.workloads, workloads[w].name)) {
            lineup->workloads[lineup->workload_count++] = &workloads[w];
        }
    }
}

/* Translation and the first reads of files are left untimed. */
static Guest *start_warm(const Lineup *lineup, const Case *how)
{
    Guest *guest = guest_start(lineup->board, how, NULL, options.work);

    for (int w = 0; w < lineup->workload_count; w++) {
        guest_prepare(guest, lineup->workloads[w]);
        guest_time(guest, lineup->workloads[w]->command);
    }
    return guest;
}

/* In a guest of its own, so that the idle one holds no counted blocks. */
static void count_instructions(Lineup *lineup)
{
    Guest *guest = start_warm(lineup, &cases[CASE_IDLE]);

    for (int w = 0; w < lineup->workload_count; w++) {
        lineup->instructions[w] =
            guest_count(guest, lineup->workloads[w]->command);
    }
    guest_finish(guest);
}

static void time_workload(const Lineup *lineup, int w)
{
    const Workload *workload = lineup->workloads[w];
    const char *board = lineup->board;
    double took[MAX_CASES] = {0};

    for (int i = 0; i < lineup->count; i++) {
        took[i] = guest_time(lineup->guests[i], workload->command);
    }
    figures_add(board, "seconds", "plain", workload->name, took[CASE_PLAIN]);
    figures_add(board, "seconds", "idle", workload->name, took[CASE_IDLE]);
    figures_add(board, AGAINST_PLAIN, "idle", workload->name,
                took[CASE_IDLE] / took[CASE_PLAIN]);
    for (int i = CASE_IDLE + 1; i < lineup->count; i++) {
        figures_add(board, AGAINST_IDLE, lineup->cases[i]->name, workload->name,
                    took[i] / took[CASE_IDLE]);
        /* These hold the gain of QEMU's mends, so only tools get them. */
        if (options.as_json) {
            figures_add(board, AGAINST_PLAIN, lineup->cases[i]->name,
                        workload->name, took[i] / took[CASE_PLAIN]);
        }
    }
    for (int i = 0; i < lineup->count; i++) {
        figures_add(board, SPEED, lineup->cases[i]->name, workload->name,
                    lineup->instructions[w] / took[i] / 1e6);
    }
}

static void weigh(const Lineup *lineup, const char *when)
{
    double plain = guest_host_memory(lineup->guests[CASE_PLAIN]);

    for (int i = CASE_IDLE; i < lineup->count; i++) {
        double more = guest_host_memory(lineup->guests[i]) - plain;

        figures_add(lineup->board, "MB for each vCPU beyond plain",
                    lineup->cases[i]->name, when, more / GUEST_CPUS / 1e6);
    }
}

static bool any_case_is_wanted(void)
{
    bool any = false;

    for (const Case *how = cases; how->name; how++) {
        any |= is_listed(options.cases, how->name);
    }
    return any;
}

void compare_cases(const char *board)
{
    Lineup lineup = {.board = board};

    if (!any_case_is_wanted()) {
        return;
    }
    choose(&lineup);
    count_instructions(&lineup);
    for (int i = 0; i < lineup.count; i++) {
        lineup.guests[i] = start_warm(&lineup, lineup.cases[i]);
    }
    weigh(&lineup, "first");
    for (int round = 1; round <= options.rounds; round++) {
        warnx("%s: round %d of %d", board, round, options.rounds);
        for (int w = 0; w < lineup.workload_count; w++) {
            time_workload(&lineup, w);
        }
    }
    weigh(&lineup, "last");
    for (int i = 0; i < lineup.count; i++) {
        guest_finish(lineup.guests[i]);
    }
    figures_sum_up(board, AGAINST_PLAIN, WORST_IS_HIGHEST);
    figures_sum_up(board, AGAINST_IDLE, WORST_IS_HIGHEST);
    figures_sum_up(board, SPEED, WORST_IS_LOWEST);
}
