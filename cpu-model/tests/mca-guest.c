/*
 * Runs in the guest for mca.c, and prints the cycles of a pass of each loop.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <err.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#define PASSES 1000L

typedef void Loop(void *data, long passes);

/* NULL ends them. */
extern Loop *const loops[];

static long cycles_so_far(int fd)
{
    long cycles;

    if (read(fd, &cycles, sizeof(cycles)) < 0) {
        err(EXIT_FAILURE, "counting cycles");
    }
    return cycles;
}

static long cycles_of(int fd, Loop *loop, long passes)
{
    _Alignas(4096) static char data[4096];
    long before = cycles_so_far(fd);

    loop(data, passes);
    return cycles_so_far(fd) - before;
}

int main(void)
{
    struct perf_event_attr attr = {
        .size = sizeof(attr),
        .config = PERF_COUNT_HW_CPU_CYCLES,
        .exclude_kernel = 1,
        .exclude_hv = 1,
    };
    int fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);

    for (Loop *const *loop = loops; *loop; loop++) {
        long fewer;

        cycles_of(fd, *loop, PASSES);
        fewer = cycles_of(fd, *loop, PASSES);
        printf("%.3f\n", (double)(cycles_of(fd, *loop, 5 * PASSES) - fewer) /
                             (4 * PASSES));
    }
    return 0;
}
