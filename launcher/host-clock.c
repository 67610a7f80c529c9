/*
 * Measuring the host's TSC, on a host that may be busy.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "launcher/host-clock.h"

#ifdef __x86_64__

#include <glib.h>
#include <time.h>
#include <x86intrin.h>

#define SPAN_MICROSECONDS 5000
#define TRIES 16

typedef struct Moment {
    double ticks, nanoseconds;
} Moment;

/* Of several readings, take the one that was interrupted least. */
static Moment read_clocks(void)
{
    guint64 best = G_MAXUINT64;
    Moment moment = {0};

    for (int i = 0; i < TRIES; i++) {
        guint64 before = __rdtsc(), width;
        struct timespec now;

        clock_gettime(CLOCK_MONOTONIC, &now);
        width = __rdtsc() - before;
        if (width < best) {
            best = width;
            moment.ticks = (double)before + (double)width / 2;
            moment.nanoseconds = (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
        }
    }
    return moment;
}

unsigned host_clock_khz(void)
{
    Moment start = read_clocks(), end;

    g_usleep(SPAN_MICROSECONDS);
    end = read_clocks();
    return (unsigned)(NANOSECOND_KHZ * (end.ticks - start.ticks) /
                      (end.nanoseconds - start.nanoseconds));
}

#else

unsigned host_clock_khz(void)
{
    return NANOSECOND_KHZ;
}

#endif
