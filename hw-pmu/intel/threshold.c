/*
 * With a counter mask (CMASK), a counter counts cycles and not events: those in
 * which the event occurred at least that often, or with INV, less often. With
 * edge detect (E), it counts only the cycles in which that condition becomes
 * true.
 *
 * Intel's Software Developer's Manual, volume 3B: "Architectural Performance
 * Monitoring Version 1 Facilities".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/threshold.h"

#include <glib.h>

#include "hw-pmu/intel/registers.h"

/* Finish a run of @cycles that had @events each. */
static uint64_t threshold_finish(Threshold *threshold, uint64_t evtsel,
                                 uint64_t cycles, uint64_t events)
{
    uint64_t cmask = REG_GET(evtsel, EVTSEL_CMASK);
    bool inverted = cmask && evtsel & EVTSEL_INV;
    bool met = (events >= MAX(cmask, 1)) != inverted;
    bool rises = met && !threshold->was_met;

    if (!cycles) {
        return 0;
    }
    threshold->waiting -= cycles * events;
    threshold->was_met = met;
    return evtsel & EVTSEL_E ? rises : met * cycles;
}

uint64_t threshold_count(Threshold *threshold, uint64_t evtsel, unsigned rate,
                         uint64_t events, uint64_t cycles)
{
    uint64_t full, count;

    threshold->waiting += events;
    full = MIN(cycles, threshold->waiting / rate);
    count = threshold_finish(threshold, evtsel, full, rate);
    if (full < cycles) {
        count += threshold_finish(threshold, evtsel, 1, threshold->waiting);
        count += threshold_finish(threshold, evtsel, cycles - full - 1, 0);
    }
    return count;
}
