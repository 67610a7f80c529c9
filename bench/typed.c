/*
 * As under `perfboard run`, each command has a new guest, which has translated
 * and read nothing yet, and works in a shared folder.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "bench/typed.h"

#include <err.h>

#include "bench/figures.h"
#include "bench/guest.h"
#include "bench/options.h"
#include "tests/drive.h"

#define SECONDS_OF_WORK 2.0
#define TRIES 3
#define ROUNDS_FOR_ONE 3

#define AGAINST_IDLE "start to exit against idle"

typedef struct Job {
    const char *board, *folder;
    const Workload *workload;
    int work;
} Job;

static Guest *start(const Job *job)
{
    return guest_start(job->board, &cases[CASE_IDLE], job->folder, job->work);
}

static double time_under(const Job *job, const char *perf)
{
    g_autofree char *command =
        g_strconcat(perf, " ", job->workload->command, NULL);
    Guest *guest = start(job);
    double took = guest_time(guest, command);

    guest_finish(guest);
    return took;
}

static void prepare(const Job *job)
{
    Guest *guest = start(job);

    guest_prepare(guest, job->workload);
    guest_finish(guest);
}

/* Find the size at which the workload takes the same time on any host. */
static void calibrate(Job *job)
{
    double wanted = SECONDS_OF_WORK * options.work / FULL_WORK;

    prepare(job);
    for (int i = 0; i < TRIES; i++) {
        job->work = 1 + (int)(job->work * wanted / time_under(job, ""));
        prepare(job);
    }
}

static void time_commands(const Job *job)
{
    double idle = time_under(job, "");

    figures_add(job->board, "seconds of typed work", "idle",
                job->workload->name, idle);
    for (const Case *how = typed_commands; how->name; how++) {
        if (case_is_for(how, job->board)) {
            figures_add(job->board, AGAINST_IDLE, how->name,
                        job->workload->name, time_under(job, how->name) / idle);
        }
    }
}

void compare_typed_commands(const char *board)
{
    g_autofree char *folder = g_dir_make_tmp("perfboard-bench-XXXXXX", NULL);

    for (int w = 0; w < WORKLOADS; w++) {
        Job job = {board, folder, &workloads[w], options.work};

        if (!workloads[w].is_typed ||
            !is_listed(options.workloads, workloads[w].name)) {
            continue;
        }
        warnx("%s: typed commands on %s", board, workloads[w].name);
        calibrate(&job);
        for (int round = 0; round < options.rounds; round += ROUNDS_FOR_ONE) {
            time_commands(&job);
        }
    }
    figures_sum_up(board, AGAINST_IDLE, WORST_IS_HIGHEST);
    ran_free(DRIVE("rm", "-r", folder));
}
