/*
 * Three kinds of event depend on a second register. An offcore event counts the
 * requests that leave the core and match an OFFCORE_RSP register, by their type
 * and by who answered. The load latency event counts the loads that take longer
 * than PEBS_LD_LAT. The frontend event counts the instructions that were late
 * for the cause that PEBS_FRONTEND selects.
 *
 * Intel's Software Developer's Manual, volume 3B: "Off-core Response
 * Performance Monitoring", and "Front End Retired Facility".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/events.h"

#include "cpu-model/timeline.h"

/* Requests of any side that were answered from @source. */
#define FROM(source)                                    \
    (SIGNALS(LOAD_##source) | SIGNALS(STORE_##source) | \
     SIGNALS(FETCH_##source) | SIGNALS(PREFETCH_##source))

/* Values of FRONTEND_EVTSEL. */
enum {
    FRONTEND_ANY_DSB_MISS = 0x01,
    FRONTEND_BUBBLES = 0x06,
    FRONTEND_MS_FLOWS = 0x08,
    FRONTEND_DSB_MISS = 0x11, /* then L1I, L2, ITLB and STLB */
    FRONTEND_STLB_MISS = 0x15,
    FRONTEND_UNKNOWN_BRANCH = 0x17,
};

/*
 * A response must match "any", or else both a supplier and a snoop result.
 * There is one node, so nothing is remote.
 */
static Signals intel_offcore_responses(const IntelCore *core, uint64_t select)
{
    Signals hits = (select & OFFCORE_SNOOP_NOT_NEEDED ? FROM(LLC) : 0) |
                   (select & OFFCORE_SNOOP_MISS ? FROM(SNOOP_MISS) : 0) |
                   (select & OFFCORE_SNOOP_HIT_NO_FWD ? FROM(SNOOP_HIT) : 0) |
                   (select & OFFCORE_SNOOP_HITM ? FROM(SNOOP_HITM) : 0);
    bool memory = select & core->offcore_local_dram &&
                  select & (OFFCORE_SNOOP_NONE | OFFCORE_SNOOP_NOT_NEEDED);

    if (select & OFFCORE_ANY) {
        return SIGNALS_ALL(L2_MISSES);
    }
    return (select & core->offcore_l3_hit ? hits : 0) |
           (memory ? FROM(MEMORY) : 0);
}

static Signals intel_offcore_signals(const IntelCore *core, uint64_t select)
{
    Signals responses = intel_offcore_responses(core, select);
    Signals requests =
        (select & OFFCORE_DMND_DATA_RD ? SIGNALS_L2_MISSES(LOAD) : 0) |
        (select & OFFCORE_DMND_RFO ? SIGNALS_L2_MISSES(STORE) : 0) |
        (select & OFFCORE_DMND_IFETCH ? SIGNALS_L2_MISSES(FETCH) : 0) |
        (select & core->offcore_prefetch ? SIGNALS_L2_MISSES(PREFETCH) : 0);

    if (!requests && select & OFFCORE_STREAMING_WR && select & OFFCORE_ANY) {
        return SIGNALS(STREAMED_LINES);
    }
    return signals_count(requests & responses) ? requests & responses : 0;
}

static Signals intel_frontend_signals(uint64_t select)
{
    unsigned cause = REG_GET(select, FRONTEND_EVTSEL);

    if (cause >= FRONTEND_DSB_MISS && cause <= FRONTEND_STLB_MISS) {
        return SIGNALS_ONLY(SIGNAL_LATE_DECODE + cause - FRONTEND_DSB_MISS);
    }
    return cause == FRONTEND_ANY_DSB_MISS     ? SIGNALS(DECODED_INSNS)
           : cause == FRONTEND_BUBBLES        ? SIGNALS(LATE_INSNS)
           : cause == FRONTEND_MS_FLOWS       ? SIGNALS(MICROCODE_SWITCHES)
           : cause == FRONTEND_UNKNOWN_BRANCH ? SIGNALS(UNKNOWN_BRANCHES)
                                              : 0;
}

uint64_t intel_event_selector(const IntelCore *core, const PmuEvent *event,
                              const IntelRegisters *regs)
{
    return event->code == core->offcore_events[0]   ? regs->offcore_rsp[0]
           : event->code == core->offcore_events[1] ? regs->offcore_rsp[1]
           : event->code == core->frontend_event    ? regs->pebs_frontend
                                                    : 0;
}

Signals intel_event_signals(const IntelCore *core, const PmuEvent *event,
                            const IntelRegisters *regs)
{
    uint64_t select = intel_event_selector(core, event, regs);

    if (event->code == core->offcore_events[0] ||
        event->code == core->offcore_events[1]) {
        return intel_offcore_signals(core, select);
    }
    return event->code == core->frontend_event ? intel_frontend_signals(select)
                                               : event->signals;
}

Signals intel_threshold_signals(Signals signals, uint64_t evtsel)
{
    unsigned cmask = REG_GET(evtsel, EVTSEL_CMASK), zero;

    if (!signals || signals_bank(signals) < BANK_GAUGES || cmask < 1 ||
        cmask > GAUGE_TOP) {
        return 0;
    }
    zero = GAUGE_SIGNAL(gauge_of(signals), 0);
    if (signals != SIGNALS_ONLY(zero + GAUGE_SUM)) {
        return 0;
    }
    if (evtsel & EVTSEL_E) {
        return cmask == 1 ? SIGNALS_ONLY(zero + GAUGE_RISES) : 0;
    }
    return evtsel & EVTSEL_INV
               ? SIGNALS_BETWEEN(zero, zero + cmask - 1)
               : SIGNALS_BETWEEN(zero + cmask, zero + GAUGE_TOP);
}
