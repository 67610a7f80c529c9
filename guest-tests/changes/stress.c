/*
 * Two threads for each CPU open, group, map, enable, read, fork and close
 * events at random, all on one table of descriptors. The kernel may refuse any
 * call, but must not warn, leak, or be left unable to run events.
 *
 * STRESS_SEED in the environment fixes each thread's choices, though not how
 * the threads interleave.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-tests/changes/stress.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#define KMEMLEAK "/sys/kernel/debug/kmemleak"

/* Without the changes, it would run into the bugs that they mend by chance. */
#define STRESS_KEYS                                                       \
    "boards=icelake;sapphirerapids;alderlake;coresight\nkernels=patched;" \
    "debug\n"

_Atomic pid_t worker_ids[MAX_WORKERS];
int workers, cpus;

static long seed, steps_each;
static time_t deadline;
static _Thread_local unsigned short random_state[3];

unsigned pick(unsigned limit)
{
    return nrand48(random_state) % limit;
}

static void *run_worker(void *id)
{
    long index = (_Atomic pid_t *)id - worker_ids;

    random_state[0] = index;
    random_state[1] = seed;
    random_state[2] = seed >> 16;
    worker_ids[index] = gettid();
    pin_to_cpu((int)(index % cpus));
    for (long i = 0; i < steps_each || time(NULL) < deadline; i++) {
        steps_take();
    }
    steps_leave();
    return NULL;
}

static void run_workers(void)
{
    pthread_t threads[MAX_WORKERS] = {};

    for (int i = 0; i < workers; i++) {
        CHECK_EQ(pthread_create(&threads[i], NULL, run_worker, &worker_ids[i]),
                 0);
    }
    for (int i = 0; i < workers; i++) {
        CHECK_EQ(pthread_join(threads[i], NULL), 0);
    }
}

static bool is_debug_kernel(void)
{
    struct utsname names;

    MUST(uname(&names));
    return strstr(names.release, "-perfboard-debug");
}

/* kmemleak names an object only when it is old and two scans have missed it. */
static void check_no_leaks(void)
{
    FILE *report = fopen(KMEMLEAK, "r");
    char line[256];
    int lines = 0;

    if (!report) {
        CHECK(!is_debug_kernel(), "the debug kernel has no kmemleak");
        note("this kernel does not look for leaks");
        return;
    }
    for (int scan = 0; scan < 2; scan++) {
        sleep(6);
        write_text(KMEMLEAK, "scan");
    }
    for (; fgets(line, sizeof(line), report); lines++) {
        printf("# %s", line);
    }
    fclose(report);
    CHECK(lines == 0, "the kernel leaked memory");
    note("kmemleak found nothing");
}

static void stress(long least_steps, long least_seconds)
{
    const char *chosen_seed = getenv("STRESS_SEED");

    seed = chosen_seed ? strtol(chosen_seed, NULL, 0) : 1;
    steps_each = least_steps;
    deadline = time(NULL) + least_seconds;
    cpus = get_nprocs();
    workers = 2 * cpus;
    CHECK_RANGE(workers, 2, MAX_WORKERS);
    steps_prepare();
    note("STRESS_SEED=%ld, %d threads", seed, workers);

    run_workers();

    steps_finish();
    for (int cpu = 0; cpu < cpus; cpu++) {
        pin_to_cpu(cpu);
        check_board_recovered();
    }
    check_no_leaks();
}

TEST(brief, STRESS_KEYS "timeout=300")
{
    stress(1000, 0);
}

TEST(ten_minutes, STRESS_KEYS "timeout=1200\nslow=true")
{
    stress(1000, 600);
}
