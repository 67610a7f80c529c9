/*
 * Two kinds of event depend on a second register. An offcore event counts the
 * requests that leave the core and match an OFFCORE_RSP register, by their type
 * and by who answered. The load latency event counts the loads that take longer
 * than PEBS_LD_LAT.
 *
 * Intel's Software Developer's Manual, volume 3B: "Off-core Response
 * Performance Monitoring".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/events.h"

/*
 * A response must match "any", or else both a supplier and a snoop result.
 * There is one node and no other cache, so nothing is remote or snooped.
 */
static Signals intel_offcore_signals(const IntelCore *core, uint64_t select)
{
    Signals requests =
        (select & OFFCORE_DMND_DATA_RD ? SIGNALS_L2_MISSES(LOAD) : 0) |
        (select & OFFCORE_DMND_RFO ? SIGNALS_L2_MISSES(STORE) : 0) |
        (select & OFFCORE_DMND_IFETCH ? SIGNALS_L2_MISSES(FETCH) : 0);
    Signals responses = select & OFFCORE_ANY ? requests : 0;

    if (select & core->offcore_l3_hit && select & OFFCORE_SNOOP_NOT_NEEDED) {
        responses |= SIGNALS_FROM(LLC);
    }
    if (select & core->offcore_local_dram &&
        select & (OFFCORE_SNOOP_NONE | OFFCORE_SNOOP_NOT_NEEDED)) {
        responses |= SIGNALS_FROM(MEMORY);
    }
    return requests & responses;
}

/* The number of the OFFCORE_RSP register of @event, or -1. */
static int intel_offcore_register(const IntelCore *core, const PmuEvent *event)
{
    return event->code == core->offcore_events[0]   ? 0
           : event->code == core->offcore_events[1] ? 1
                                                    : -1;
}

uint64_t intel_offcore_response(const IntelCore *core, const PmuEvent *event,
                                const IntelRegisters *regs)
{
    int number = intel_offcore_register(core, event);

    return number < 0 ? 0 : regs->offcore_rsp[number];
}

Signals intel_event_signals(const IntelCore *core, const PmuEvent *event,
                            const IntelRegisters *regs)
{
    int number = intel_offcore_register(core, event);

    if (number >= 0) {
        return intel_offcore_signals(core, regs->offcore_rsp[number]);
    }
    if (event->code == core->load_latency_event &&
        regs->pebs_ld_lat < core->core.timing->latency[SOURCE_L1]) {
        return SIGNAL_RANGE(LOAD_L1, LOAD_MEMORY);
    }
    return event->signals;
}
