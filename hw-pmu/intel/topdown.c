/*
 * PERF_METRICS says how the issue slots that fixed counter 3 has counted were
 * used. It has a byte for each of retiring, bad speculation, frontend bound and
 * backend bound, and the four add up to 255. Software clears or restores it
 * together with that counter.
 *
 * Linux's tools/perf/Documentation/topdown.txt: "New Topdown
 * features in Intel Ice Lake".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/topdown.h"

#include <glib.h>

#include "hw-pmu/intel/registers.h"

#define WHOLE 255

static uint64_t topdown_total(const Topdown *topdown)
{
    uint64_t sum = 0;

    for (int i = 0; i < TOPDOWN_SHARES; i++) {
        sum += topdown->shares[i];
    }
    return sum;
}

void topdown_start(Topdown *topdown, Retire *r, unsigned levels)
{
    for (int i = 0; i < TOPDOWN_SHARES; i++) {
        meter_start(&topdown->meters[i], r,
                    SIGNALS_ONLY(SIGNAL_RETIRING_SLOTS + i), levels);
    }
}

bool topdown_update(Topdown *topdown, Retire *r)
{
    if (!topdown->meters[0].levels) {
        return false;
    }
    for (int i = 0; i < TOPDOWN_SHARES; i++) {
        topdown->shares[i] += WHOLE * meter_take(&topdown->meters[i], r);
    }
    if (topdown_total(topdown) <= WHOLE * COUNTER_MASK) {
        return false;
    }
    for (int i = 0; i < TOPDOWN_SHARES; i++) {
        topdown->shares[i] /= 2;
    }
    return true;
}

/* Round down, then give what is left to the largest remainders. */
uint32_t topdown_read(const Topdown *topdown)
{
    uint64_t sum = topdown_total(topdown), remainders[TOPDOWN_SHARES];
    uint32_t metrics = 0, left = WHOLE;

    if (!sum) {
        return 0;
    }
    for (int i = 0; i < TOPDOWN_SHARES; i++) {
        __uint128_t scaled = (__uint128_t)topdown->shares[i] * WHOLE;
        uint32_t byte = scaled / sum;

        remainders[i] = scaled % sum;
        metrics |= byte << 8 * i;
        left -= byte;
    }
    for (; left; left--) {
        int largest = 0;

        for (int i = 1; i < TOPDOWN_SHARES; i++) {
            largest = remainders[i] > remainders[largest] ? i : largest;
        }
        remainders[largest] = 0;
        metrics += 1u << 8 * largest;
    }
    return metrics;
}

void topdown_write(Topdown *topdown, uint32_t metrics, uint64_t slots)
{
    for (int i = 0; i < TOPDOWN_SHARES; i++) {
        topdown->shares[i] = MAX(slots, 1) * (uint8_t)(metrics >> 8 * i);
    }
}
