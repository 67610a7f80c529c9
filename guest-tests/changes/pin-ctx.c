/*
 * A task's breakpoint reservations stay its own when contexts could be swapped.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <sched.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "guest-tests/lib/event.h"
#include "guest-tests/lib/harness.h"

#define NEEDS_PIN_CTX "needs=pin-ctx\nfails-with=one watchpoint too many"

/* A task that runs between the two children hides the bug for that round. */
enum {
    ROUNDS = 10
};

static bool opens_watchpoint(int group)
{
    static uint64_t watched;
    struct perf_event_attr attr = watchpoint_attr(&watched);
    int fd;

    attr.inherit = 1;
    fd = event_try_open(&attr, 0, -1, group);
    CHECK(fd >= 0 || errno == ENOSPC, "opening a watchpoint: %s",
          strerror(errno));
    return fd >= 0;
}

/* Switch straight to the twin, outlive it, and ask for one more watchpoint. */
static void survive_twin(const int twin_alive[2])
{
    char byte;

    close(twin_alive[1]);
    sched_yield();
    CHECK_EQ(read(twin_alive[0], &byte, 1), 0);
    CHECK(!opens_watchpoint(-1), "the survivor got one watchpoint too many");
}

static void race_twins(void)
{
    struct perf_event_attr dummy =
        event_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY);
    int twin_alive[2], status, fd;

    MUST(pipe(twin_alive));
    if (MUST(fork()) == 0) {
        survive_twin(twin_alive);
        _exit(EXIT_SUCCESS);
    }
    if (MUST(fork()) == 0) {
        _exit(EXIT_SUCCESS);
    }
    close(twin_alive[0]);
    close(twin_alive[1]);

    /* With one more event, the parent's context is no clone of theirs. */
    fd = event_open(&dummy, -1);
    while (wait(&status) > 0) {
        CHECK_EQ(status, 0);
    }
    close(fd);
}

static void check_reservations(int group)
{
    int registers = 0;

    pin_to_cpu(0);
    run_realtime();
    while (opens_watchpoint(group)) {
        registers++;
        CHECK_RANGE(registers, 1, 16);
    }
    CHECK(registers > 0, "no watchpoint could be opened");
    for (int round = 0; round < ROUNDS; round++) {
        race_twins();
    }
}

TEST(twin_exits,
     "boards=icelake;sapphirerapids;alderlake;coresight\n" NEEDS_PIN_CTX)
{
    check_reservations(-1);
}

/* Here the breakpoints are scheduled with the CPU's PMU, which does not pin. */
TEST(in_hardware_group,
     "boards=icelake;sapphirerapids;alderlake\n" NEEDS_PIN_CTX)
{
    struct perf_event_attr cycles =
        event_attr(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES);

    cycles.inherit = 1;
    check_reservations(event_open(&cycles, -1));
}
