/*
 * The cmask, invert and edge fields of an event selector.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/threshold.h"

#include <glib.h>

#include "hw-pmu/intel/registers.h"

/* Finish a run of @cycles that had @events each. */
static uint64_t finish(Threshold *threshold, uint64_t evtsel, uint64_t cycles,
                       uint64_t events)
{
    uint64_t cmask = (evtsel & EVTSEL_CMASK) >> EVTSEL_CMASK_SHIFT;
    bool inverted = cmask && evtsel & EVTSEL_INV;
    bool met = (events >= MAX(cmask, 1)) != inverted;
    bool rises = met && !threshold->was_met;

    if (!cycles) {
        return 0;
    }
    threshold->waiting -= cycles * events;
    threshold->was_met = met;
    return evtsel & EVTSEL_EDGE ? rises : met * cycles;
}

uint64_t threshold_count(Threshold *threshold, uint64_t evtsel, unsigned rate,
                         uint64_t events, uint64_t cycles)
{
    uint64_t full, count;

    threshold->waiting += events;
    full = MIN(cycles, threshold->waiting / rate);
    count = finish(threshold, evtsel, full, rate);
    if (full < cycles) {
        count += finish(threshold, evtsel, 1, threshold->waiting);
        count += finish(threshold, evtsel, cycles - full - 1, 0);
    }
    return count;
}
