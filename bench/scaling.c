/*
 * Only one guest is up at a time. An idle one takes a little of a host core,
 * which two busy vCPUs would miss, and one would not.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "bench/scaling.h"

#include <err.h>

#include "bench/figures.h"
#include "bench/guest.h"
#include "bench/options.h"

#define SECONDS_OF_WORK 1.0
#define SAMPLES_OF_A_GUEST 3

/* A loop that runs gzip for about as long in every case. */
static char *calibrate(Guest *guest)
{
    const Workload *gzip = &workloads[GZIP];
    double wanted = SECONDS_OF_WORK * options.work / FULL_WORK;

    guest_prepare(guest, gzip);
    guest_time_by_wall(guest, gzip->command);
    return g_strdup_printf(
        "for i in $(seq %d); do %s; done",
        1 + (int)(wanted / guest_time_by_wall(guest, gzip->command)),
        gzip->command);
}

/*
 * Jobs a second. A host's cores often differ in speed, so each vCPU's job is
 * timed by itself, and the first to finish keeps busy until the other does.
 */
static double throughput(Guest *guest, const char *job, int vcpus)
{
    g_autofree char *start = g_strdup_printf(
        "busy=; for cpu in $(seq 0 %d); do taskset -c $cpu sh -c "
        "'%s >/dev/null && echo && exec yes >/dev/null; kill $PPID' & "
        "busy=\"$busy $!\"; done",
        vcpus - 1, job);
    g_autoptr(GTimer) timer = g_timer_new();
    double sum = 0;

    for (int i = 0; i < vcpus; i++) {
        g_free(guest_ask(guest, i == 0 ? start : "true"));
        sum += 1 / g_timer_elapsed(timer, NULL);
    }
    g_free(guest_ask(guest, "kill $busy && wait && echo"));
    return sum;
}

static void time_case(const char *board, const Case *how, int samples)
{
    Guest *guest = guest_start(board, how, NULL, options.work);
    g_autofree char *job = calibrate(guest);

    while (samples--) {
        double one = throughput(guest, job, 1);
        double two = throughput(guest, job, 2);

        figures_add(board, "throughput of two vCPUs against one", how->name,
                    workloads[GZIP].name, two / one);
    }
    guest_finish(guest);
}

void compare_vcpus(const char *board)
{
    warnx("%s: two vCPUs against one", board);
    for (int left = options.rounds; left > 0; left -= SAMPLES_OF_A_GUEST) {
        for (const Case *how = cases; how->name; how++) {
            if (how->scales && case_is_for(how, board)) {
                time_case(board, how, MIN(left, SAMPLES_OF_A_GUEST));
            }
        }
    }
}
