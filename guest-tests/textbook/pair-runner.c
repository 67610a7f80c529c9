/*
 * Usage: textbook-pair NAME slow|cured [CONTROL ACKNOWLEDGE]
 *
 * Runs one of pairs.h, and prints the cycles that it takes once it is warm.
 * Given the FIFOs of `perf stat --control`, it then runs it again and again for
 * perf to count, long enough for perf's events to take many turns.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <err.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "guest-tests/textbook/pairs.h"

#define COUNTED_TIME (CLOCKS_PER_SEC / 6)

static long cycles_of(const Pair *pair, bool cured)
{
    struct perf_event_attr attr = {
        .size = sizeof(attr),
        .config = PERF_COUNT_HW_CPU_CYCLES,
        .disabled = true,
        .exclude_kernel = true,
        .inherit = true,
    };
    /* Open it first, for a thread that the pair starts to inherit it. */
    int fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
    long cycles[2];

    if (fd < 0) {
        err(EXIT_FAILURE, "opening the event for cycles");
    }
    pair->run(cured);
    if (ioctl(fd, PERF_EVENT_IOC_ENABLE, 0) < 0) {
        err(EXIT_FAILURE, "enabling the event for cycles");
    }
    for (int i = 0; i < 2; i++) {
        pair->run(cured);
        if (read(fd, &cycles[i], sizeof(*cycles)) < 0) {
            err(EXIT_FAILURE, "counting cycles");
        }
    }
    close(fd);
    return cycles[1] - cycles[0];
}

static void tell_perf(char **fifos, const char *command)
{
    int control = open(fifos[0], O_WRONLY), answer = open(fifos[1], O_RDONLY);
    char ack[8];

    if (dprintf(control, "%s\n", command) < 0 ||
        read(answer, ack, sizeof(ack)) <= 0) {
        err(EXIT_FAILURE, "telling perf to %s", command);
    }
    close(control);
    close(answer);
}

int main(int argc, char **argv)
{
    const Pair *pair = pairs;
    bool cured = argc > 2 && strcmp(argv[2], "cured") == 0;

    while (argc > 2 && pair->name && strcmp(pair->name, argv[1]) != 0) {
        pair++;
    }
    if (!pair->name || (argc != 3 && argc != 5)) {
        errx(2, "usage: textbook-pair NAME slow|cured [CONTROL ACKNOWLEDGE]");
    }
    printf("%ld\n", cycles_of(pair, cured));
    if (argc == 5) {
        tell_perf(&argv[3], "enable");
        for (clock_t end = clock() + COUNTED_TIME; clock() < end;) {
            pair->run(cured);
        }
        tell_perf(&argv[3], "disable");
    }
    return 0;
}
