/*
 * PERF_METRICS says how the issue slots that fixed counter 3 has counted were
 * used. It has a byte for each of retiring, bad speculation, frontend bound and
 * backend bound, and the four add up to 255. Software clears or restores it
 * together with that counter.
 *
 * The second level has four more bytes on the same scale, each for a part of
 * one share: heavy operations, mispredicts, fetch latency and memory bound.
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

static const Signals topdown_parts[TOPDOWN_SHARES] = {
    SIGNALS(HEAVY_SLOTS),
    SIGNALS(MISPREDICTED_SLOTS),
    SIGNALS_FETCH_SLOTS,
    SIGNALS(MEMORY_SLOTS),
};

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
        meter_start(&topdown->part_meters[i], r, topdown_parts[i],
                    topdown->has_parts ? levels : 0);
    }
}

bool topdown_update(Topdown *topdown, Retire *r)
{
    if (!topdown->meters[0].levels) {
        return false;
    }
    for (int i = 0; i < TOPDOWN_SHARES; i++) {
        topdown->shares[i] += WHOLE * meter_take(&topdown->meters[i], r);
        topdown->parts[i] += WHOLE * meter_take(&topdown->part_meters[i], r);
    }
    if (topdown_total(topdown) <= WHOLE * COUNTER_MASK) {
        return false;
    }
    for (int i = 0; i < TOPDOWN_SHARES; i++) {
        topdown->shares[i] /= 2;
        topdown->parts[i] /= 2;
    }
    return true;
}

/* Round down, then give what is left to the largest remainders. */
static uint32_t topdown_round(const Topdown *topdown, uint64_t sum)
{
    uint64_t remainders[TOPDOWN_SHARES];
    uint32_t metrics = 0, left = WHOLE;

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

/* A part keeps its ratio to the rounded share, so it never outgrows that. */
uint64_t topdown_read(const Topdown *topdown)
{
    uint64_t sum = topdown_total(topdown);
    uint64_t metrics = sum ? topdown_round(topdown, sum) : 0;

    for (int i = 0; i < TOPDOWN_SHARES; i++) {
        uint64_t share = MAX(topdown->shares[i], 1);
        __uint128_t part = MIN(topdown->parts[i], share);
        uint64_t byte =
            (part * (uint8_t)(metrics >> 8 * i) + share / 2) / share;

        metrics |= byte << 8 * (TOPDOWN_SHARES + i);
    }
    return metrics;
}

void topdown_write(Topdown *topdown, uint64_t metrics, uint64_t slots)
{
    for (int i = 0; i < TOPDOWN_SHARES; i++) {
        topdown->shares[i] = MAX(slots, 1) * (uint8_t)(metrics >> 8 * i);
        topdown->parts[i] =
            MAX(slots, 1) * (uint8_t)(metrics >> 8 * (TOPDOWN_SHARES + i));
    }
}
