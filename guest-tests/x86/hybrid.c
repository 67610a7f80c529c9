/*
 * Alder Lake's two PMUs through Linux's driver. CPUs 0 and 1 are P-cores, and
 * CPUs 2 and 3 E-cores.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "guest-tests/x86/measure.h"

#define HYBRID "boards=alderlake\n"
#define E_CORE 2
#define PERIOD 100003

static const char *const pmus[] = {"cpu_core", "cpu_atom"};

static struct perf_event_attr atom_attr(uint64_t code)
{
    return event_attr(event_pmu_type("cpu_atom"), code);
}

static void check_exact(int cpu, const Workload *workload, long passes)
{
    pin_to_cpu(cpu);
    for (const uint16_t *event = exact_events; *event; event++) {
        struct perf_event_attr attr = atom_attr(e_core_event(*event));
        int fd;

        if (!attr.config) {
            continue;
        }
        fd = event_open(&attr, -1);
        measure(fd, workload->code[0], passes, false);
        CHECK_EQ(event_read(fd), workload_count(*event, workload, passes) +
                                     event_count(*event, &MEASURE_ITSELF));
        close(fd);
    }
}

TEST(an_e_core_counts_exactly, HYBRID)
{
    for (const Workload *w = common_workloads; w->name; w++) {
        if (w->code[0]) {
            check_exact(E_CORE, w, 100);
        }
    }
}

static _Atomic bool done;
static _Atomic long moves;

static void *move_at_random(void *thread)
{
    unsigned short seed[3] = {1};

    for (; !done; moves++) {
        cpu_set_t set;

        CPU_ZERO(&set);
        CPU_SET(nrand48(seed) % 4, &set);
        MUST(sched_setaffinity(*(pid_t *)thread, sizeof(set), &set));
        usleep(nrand48(seed) % 1000);
    }
    return NULL;
}

/* What this adds to the loop's instructions is the same each time. */
__attribute__((noinline)) static void run_counted(int bystander, long passes)
{
    prctl(PR_TASK_PERF_EVENTS_ENABLE);
    measure(bystander, nops_64, passes, false);
    prctl(PR_TASK_PERF_EVENTS_DISABLE);
}

static void migrate(int precise)
{
    const long passes = 1000000;
    struct perf_event_attr dummy =
        event_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY);
    int bystander = event_open(&dummy, -1), fds[2];
    long around, runs = 0;
    pid_t self = gettid();
    pthread_t mover;
    Ring *rings[2];

    run_counted(bystander, 1);
    for (int i = 0; i < 2; i++) {
        struct perf_event_attr attr =
            event_attr(event_pmu_type(pmus[i]), INSTRUCTIONS);

        attr.sample_period = PERIOD;
        attr.precise_ip = precise;
        attr.sample_type = PERF_SAMPLE_IP;
        fds[i] = event_open(&attr, -1);
        rings[i] = ring_map(fds[i], 256);
    }
    run_counted(bystander, 1);
    around = (long)(event_read(fds[0]) + event_read(fds[1])) - NOPS_LENGTH;
    CHECK_RANGE(around, 1, 1000);

    CHECK_EQ(pthread_create(&mover, NULL, move_at_random, &self), 0);
    for (; moves < 100 || event_read(fds[0]) < 10 * PERIOD ||
           event_read(fds[1]) < 10 * PERIOD;
         runs++) {
        run_counted(bystander, passes);
    }
    done = true;
    CHECK_EQ(pthread_join(mover, NULL), 0);

    CHECK_EQ(event_read(fds[0]) + event_read(fds[1]),
             (runs * passes + 1) * NOPS_LENGTH + (runs + 1) * around);
    for (int i = 0; i < 2; i++) {
        long samples = 0;

        while (ring_next_sample(rings[i])) {
            samples++;
        }
        note("%s: %lu instructions, %ld samples", pmus[i], event_read(fds[i]),
             samples);
        CHECK_EQ(samples, event_read(fds[i]) / PERIOD);
    }
}

TEST(a_migrating_task_loses_nothing, HYBRID)
{
    migrate(0);
}

TEST(nor_does_it_with_pebs, HYBRID)
{
    migrate(2);
}

TEST(the_last_e_core_goes_and_comes_back, HYBRID)
{
    struct perf_event_attr attr = atom_attr(INSTRUCTIONS);

    write_text("/sys/devices/system/cpu/cpu2/online", "0");
    CHECK_EQ(read_number("/sys/devices/cpu_atom/cpus"), 3);
    write_text("/sys/devices/system/cpu/cpu3/online", "0");
    CHECK(event_try_open(&attr, -1, 3, -1) < 0, "an offline CPU took an event");
    write_text("/sys/devices/system/cpu/cpu3/online", "1");
    write_text("/sys/devices/system/cpu/cpu2/online", "1");
    CHECK_EQ(read_number("/sys/devices/cpu_atom/cpus"), 2);
    check_exact(2, &common_workloads[1], 1000);
    check_exact(3, &common_workloads[1], 1000);
}

/* A cycle that has begun is in the shares, but is not counted yet. */
TEST(the_four_shares_of_an_e_core_are_its_slots, HYBRID)
{
    static const uint16_t codes[] = {CYCLES, 0x00c2, 0x0073, 0x0071, 0x0074};
    int fds[ARRAY_SIZE(codes)];
    long slots = 0;

    pin_to_cpu(E_CORE);
    for (size_t i = 0; i < ARRAY_SIZE(codes); i++) {
        struct perf_event_attr attr = atom_attr(codes[i]);

        attr.disabled = i == 0;
        fds[i] = event_open(&attr, i ? fds[0] : -1);
    }
    run_realtime();
    measure(fds[0], branches_64, 10000, false);
    for (size_t i = 1; i < ARRAY_SIZE(codes); i++) {
        CHECK(event_read(fds[i]) > 0, "share %#x is empty", codes[i]);
        slots += (long)event_read(fds[i]);
    }
    CHECK_RANGE(5 * event_read(fds[0]), slots - 4, slots + 4);
}
