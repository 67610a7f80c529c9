/*
 * The ETM's resources (address comparators, counters and sequencer) and the
 * events that they drive: ViewInst, timestamp requests and Event packets. They
 * take one step for each instruction, where silicon takes one a cycle.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_CORESIGHT_ETM_RESOURCES_H
#define HW_CORESIGHT_ETM_RESOURCES_H

#include <stdbool.h>

#include "hw-coresight/etm/registers.h"

#define ETM_NO_TIMER (-1)

/* What a program asks of the resources. It holds until they are rewritten. */
typedef struct EtmPlan {
    /* A counter that only paces timestamps; it runs in bulk. */
    int timer;
    /* Whether anything else is in use, so that addresses matter. */
    bool steps;
} EtmPlan;

typedef struct EtmOutcome {
    uint32_t unviewed; /* the instructions before the first one to trace */
    unsigned events;
    bool timestamp;
} EtmOutcome;

EtmPlan etm_resources_plan(const EtmRegisters *r);

/* Run the resources over @count instructions in a row, from @address on. */
EtmOutcome etm_resources_run(EtmRegisters *r, const EtmPlan *plan, unsigned el,
                             uint64_t address, uint32_t count);

/* The timer's part of that. Returns whether it passed zero. */
static inline bool etm_resources_pace(EtmRegisters *r, const EtmPlan *plan,
                                      uint32_t count)
{
    uint32_t left, reload, over;

    if (plan->timer == ETM_NO_TIMER) {
        return false;
    }
    left = r->cntvr[plan->timer];
    if (count <= left) {
        r->cntvr[plan->timer] = left - count;
        return false;
    }
    /* Linux reloads it with 1, which needs no division. */
    reload = r->cntrldvr[plan->timer];
    over = count - left - 1;
    r->cntvr[plan->timer] =
        reload - (reload & (reload + 1) ? over % (reload + 1) : over & reload);
    return true;
}

/* Whether TRCBBCTLR lets the branch at @address be broadcast. */
bool etm_resources_broadcast(const EtmRegisters *r, unsigned el,
                             uint64_t address);

#endif
