/*
 * PERF_METRICS: the four TopDown shares of the slots since it was last written,
 * as bytes that add up to 255. Newer cores also give a part of each.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_INTEL_TOPDOWN_H
#define HW_PMU_INTEL_TOPDOWN_H

#include "cpu-model/budget.h"

typedef struct Topdown {
    /* In 255ths of a slot, so that a written value reads back unchanged. */
    uint64_t shares[TOPDOWN_SHARES];
    uint64_t parts[TOPDOWN_SHARES];
    Meter meters[TOPDOWN_SHARES], part_meters[TOPDOWN_SHARES];
    bool has_parts;
} Topdown;

/* Count from now on at a bit mask of @levels, which may be empty. */
void topdown_start(Topdown *topdown, Retire *r, unsigned levels);

/* Returns whether the shares outgrew a counter, in which case they halve. */
bool topdown_update(Topdown *topdown, Retire *r);

uint64_t topdown_read(const Topdown *topdown);

/* Take @metrics as the shares of so many @slots. */
void topdown_write(Topdown *topdown, uint64_t metrics, uint64_t slots);

#endif
