/*
 * Under TCG the guest's TSC is the host's tick counter. A guest that measures
 * it, or its APIC timer, gets a wrong answer whenever the host takes the CPU
 * away. Here such readings can be told and thrown out.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/timer.h"
#include "system/cpu-timers.h"

#include "hw-pmu/intel/tsc.h"

#define SPAN_MICROSECONDS 5000
#define TRIES 16

typedef struct Moment {
    int64_t ticks, nanoseconds;
} Moment;

/* Of several readings, take the one that was interrupted least. */
static Moment tsc_read_clocks(void)
{
    int64_t best = INT64_MAX;
    Moment moment = {0};

    for (int i = 0; i < TRIES; i++) {
        int64_t before = cpu_get_host_ticks(), now = get_clock();
        int64_t width = cpu_get_host_ticks() - before;

        if (width < best) {
            best = width;
            moment = (Moment){before + width / 2, now};
        }
    }
    return moment;
}

static uint64_t tsc_measure_hz(void)
{
    Moment start = tsc_read_clocks(), end;

    g_usleep(SPAN_MICROSECONDS);
    end = tsc_read_clocks();
    return (uint64_t)((double)(end.ticks - start.ticks) *
                      NANOSECONDS_PER_SECOND /
                      (double)(end.nanoseconds - start.nanoseconds));
}

uint64_t tsc_get_hz(void)
{
    static uint64_t hz;

    if (!hz) {
        hz = icount_enabled() ? NANOSECONDS_PER_SECOND : tsc_measure_hz();
    }
    return hz;
}
