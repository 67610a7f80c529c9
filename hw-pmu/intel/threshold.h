/*
 * The cmask, invert and edge fields of an event selector, which turn a count
 * of events into a count of cycles.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_INTEL_THRESHOLD_H
#define HW_PMU_INTEL_THRESHOLD_H

#include <stdbool.h>
#include <stdint.h>

typedef struct Threshold {
    uint64_t waiting; /* events that no finished cycle has taken yet */
    bool was_met;     /* in the latest finished cycle */
} Threshold;

/*
 * One instruction brought @events and finished @cycles. Events fill the cycle
 * in which they come and then the following ones, at most @rate in each.
 * Returns what a counter with the selector @evtsel gains.
 */
uint64_t threshold_count(Threshold *threshold, uint64_t evtsel, unsigned rate,
                         uint64_t events, uint64_t cycles);

#endif
