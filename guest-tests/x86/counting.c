/*
 * The exact events through perf_event_open(), across all that Linux does to a
 * task. The bare-metal tests cover ring 0.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "guest-tests/x86/measure.h"

#define GROUP_SIZE 6
#define SA_RESTORER 0x04000000

DECLARE_WORKLOAD(syscalls);
DECLARE_WORKLOAD(signals);
extern const char page_faults_64[], migrations_64[];
extern const char skip_handler[], return_from_signal[];

static void check_group(const Workload *workload, long passes, bool is_32_bit,
                        const uint16_t *events)
{
    int fds[GROUP_SIZE];

    for (int i = 0; i < GROUP_SIZE; i++) {
        struct perf_event_attr attr = event_attr(PERF_TYPE_RAW, events[i]);

        attr.disabled = i == 0;
        fds[i] = event_open(&attr, i ? fds[0] : -1);
    }
    measure(fds[0], workload->code[is_32_bit], passes, is_32_bit);
    for (int i = GROUP_SIZE - 1; i >= 0; i--) {
        long count = (long)event_read(fds[i]);
        long expected = workload_count(events[i], workload, passes) +
                        event_count(events[i], &MEASURE_ITSELF);

        CHECK(count == expected, "%s in %d bits, event %#x: %ld, expected %ld",
              workload->name, is_32_bit ? 32 : 64, events[i], count, expected);
        close(fds[i]);
    }
}

static void check(const Workload *workload, long passes)
{
    for (int width = 0; width < 2 && workload->code[width]; width++) {
        for (const uint16_t *group = exact_events; *group;
             group += GROUP_SIZE) {
            check_group(workload, passes, width, group);
        }
    }
}

/* It runs through many timer interrupts. */
TEST(a_long_loop, "")
{
    check(&common_workloads[0], 10000000);
}

TEST(every_kind_of_instruction, "")
{
    for (const Workload *w = common_workloads; w->name; w++) {
        check(w, 100);
    }
}

TEST(system_calls, "")
{
    check(&(Workload){WORKLOAD(syscalls), .body = {2, .far = 1}}, 1000);
}

static void skip_on(int signal)
{
    uint64_t action[4] = {(uintptr_t)skip_handler, SA_SIGINFO | SA_RESTORER,
                          (uintptr_t)return_from_signal};

    MUST(syscall(SYS_rt_sigaction, signal, action, NULL, sizeof(uint64_t)));
}

TEST(signals, "")
{
    skip_on(SIGFPE);
    skip_on(SIGILL);
    check(&(Workload){WORKLOAD(signals), .body = {9, .loads = 4, .stores = 2,
                                                  .returns = 2, .far = 2}},
          200);
}

TEST(page_faults, "")
{
    struct perf_event_attr attr =
        event_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS);
    int faults = event_open(&attr, -1);

    event_enable(faults);
    check(&(Workload){"page faults",
                      {page_faults_64},
                      .body = {8, .loads = 1, .stores = 2, .far = 1}},
          200);

    /* It ran for two groups. TCG may fault on both halves of the INC. */
    CHECK_RANGE(event_read(faults), 2 * 2 * 200, 2 * 3 * 200 + 100);
}

TEST(migrations, "")
{
    struct perf_event_attr attr =
        event_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_MIGRATIONS);
    int moves;

    attr.exclude_kernel = 0;
    moves = event_open(&attr, -1);
    pin_to_cpu(0);
    event_enable(moves);
    check(&(Workload){"migrations",
                      {migrations_64},
                      .body = {6, .loads = 1, .stores = 1, .far = 1}},
          50);
    CHECK_EQ(event_read(moves), 2 * 50);
}

TEST(after_cpu_hotplug, "")
{
    replug_cpu(1);
    pin_to_cpu(1);
    check(&common_workloads[1], 1000);
}

TEST(not_while_asleep, "")
{
    struct perf_event_attr attr =
        event_attr(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES);
    int cycles = event_open(&attr, -1);

    event_enable(cycles);
    usleep(100000);
    event_disable(cycles);
    CHECK_RANGE(event_read(cycles), 1, 50000);
}
