/*
 * Programs for perf to trace, chosen by the one argument.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "guest-tests/arm/loops.h"

#define THREADS 4
#define ROUNDS UINT64_C(10000)

static Loop *const spins[THREADS] = {spin0, spin1, spin2, spin3};
static atomic_int arrived;
static atomic_bool follower_has_spun;

static void require(bool ok, const char *what)
{
    if (!ok) {
        perror(what);
        exit(EXIT_FAILURE);
    }
}

static cpu_set_t only_cpu(int n)
{
    cpu_set_t cpus;

    CPU_ZERO(&cpus);
    CPU_SET(n, &cpus);
    return cpus;
}

/* Become "workerN", alone on CPU N. */
static void become_worker(int n)
{
    struct sched_param priority = {.sched_priority = 1};
    char name[16];
    cpu_set_t cpus = only_cpu(n);

    sprintf(name, "worker%d", n);
    require(!sched_setaffinity(0, sizeof(cpus), &cpus) &&
                !sched_setscheduler(0, SCHED_FIFO, &priority) &&
                !pthread_setname_np(pthread_self(), name),
            name);
}

/* Keep the CPU for a while, in the kernel, where it makes no user trace. */
static void dawdle(void)
{
    static __thread char zeros[256 * 1024];
    int fd = open("/dev/zero", O_RDONLY);

    require(fd >= 0 && read(fd, zeros, sizeof(zeros)) > 0, "/dev/zero");
    close(fd);
}

/* Wait, without sleeping, until @count threads run at once. Then spin. */
static void meet_and_spin(int n, int count)
{
    arrived++;
    while (arrived < count) {
        dawdle();
    }
    spins[n]((n + 1) * ROUNDS, NULL);
}

static void *run_worker(void *number)
{
    int n = *(int *)number;

    become_worker(n);
    meet_and_spin(n, THREADS);
    return NULL;
}

/* The workers join and leave the sink as they happen to. */
static void run_workers(void)
{
    static int numbers[THREADS] = {0, 1, 2, 3};
    pthread_t threads[THREADS];

    for (int n = 0; n < THREADS; n++) {
        require(!pthread_create(&threads[n], NULL, run_worker, &numbers[n]),
                "pthread_create");
    }
    for (int n = 0; n < THREADS; n++) {
        pthread_join(threads[n], NULL);
    }
}

static bool leader_sleeps(void)
{
    FILE *file = fopen("/proc/self/stat", "r");
    char line[64];

    require(file && fgets(line, sizeof(line), file), "/proc/self/stat");
    fclose(file);
    return strstr(line, ") S ");
}

static void say(const char *line)
{
    puts(line);
    fflush(stdout);
}

static void await_line(void)
{
    require(getchar() == '\n', "stdin");
}

/* This one starts after the leader, and stops after it too. */
static void *run_follower(void *wake_up)
{
    become_worker(1);
    say("ready");
    pthread_barrier_wait(wake_up);
    meet_and_spin(1, 2);
    follower_has_spun = true;
    while (!leader_sleeps()) {
        dawdle();
    }
    for (int i = 0; i < 20; i++) {
        dawdle();
    }
    say("done");
    pause();
    return NULL;
}

/* Two threads sleep until a line arrives. A second line ends the program. */
static void run_pair(void)
{
    pthread_barrier_t wake_up;
    pthread_t follower;

    become_worker(0);
    pthread_barrier_init(&wake_up, NULL, 2);
    require(!pthread_create(&follower, NULL, run_follower, &wake_up),
            "pthread_create");
    await_line();
    pthread_barrier_wait(&wake_up);
    meet_and_spin(0, 2);
    while (!follower_has_spun) {
        dawdle();
    }
    await_line();
}

static void run_phases(void)
{
    spin0(ROUNDS, NULL);
    getppid();
    spin1(ROUNDS, NULL);
    getuid();
    spin2(ROUNDS, NULL);
    getppid();
    spin3(ROUNDS, NULL);
}

/* Take the loop's branch so many times, and go straight to sleep. */
__attribute__((noinline)) static void spin_and_nap(uint64_t taken)
{
    static const struct timespec nap = {0, 10000000};

    __asm__ volatile("1: subs %0, %0, 1\n b.pl 1b\n"
                     "mov x0, %1\n mov x1, 0\n mov x8, %2\n svc 0"
                     : "+&r"(taken)
                     : "r"(&nap), "i"(SYS_nanosleep)
                     : "x0", "x1", "x8", "cc", "memory");
}

/* Its lines are read in an order that no prefetcher follows. */
static struct {
    _Alignas(64) size_t next;
} known_array[1 << 14] = {{1}};

static void walk_array(void)
{
    const size_t count = sizeof(known_array) / sizeof(*known_array);
    size_t place = 0;

    for (size_t i = 0; i < count; i++) {
        known_array[i].next = (5 * i + 1) % count;
    }
    for (uint64_t step = 0; step < 100 * ROUNDS; step++) {
        place = *(volatile size_t *)&known_array[place].next;
    }
}

int main(int argc, char **argv)
{
    const char *mode = argc == 2 ? argv[1] : "";

    if (strcmp(mode, "ratio") == 0) {
        three_to_one(20 * ROUNDS, NULL);
    } else if (strcmp(mode, "array") == 0) {
        walk_array();
    } else if (strcmp(mode, "phases") == 0) {
        run_phases();
    } else if (strcmp(mode, "threads") == 0) {
        run_workers();
    } else if (strcmp(mode, "cued-threads") == 0) {
        say("ready");
        await_line();
        run_workers();
    } else if (strcmp(mode, "naps") == 0) {
        /* A byte of trace holds 24 taken branches. */
        for (uint64_t bytes = 1; bytes <= 16; bytes++) {
            spin_and_nap(24 * bytes);
        }
    } else if (strcmp(mode, "pair") == 0) {
        run_pair();
    } else {
        fputs("usage: arm-workload "
              "ratio|array|phases|threads|cued-threads|naps|pair\n",
              stderr);
        return EXIT_FAILURE;
    }
    return 0;
}
