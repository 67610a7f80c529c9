/*
 * An ETM's resources are its address comparators, counters and sequencer. A
 * resource selector picks some of them, and an event is true when its selector
 * is. Events drive the counters and the sequencer, ask for timestamps, and take
 * part in ViewInst, the filter that says which instructions are traced.
 *
 * Resources change rarely: at a comparator's address, or when a counter reaches
 * zero. So they are evaluated here once for each span of instructions in which
 * nothing can change, and the counters move by the span's length.
 *
 * Arm Embedded Trace Macrocell Architecture Specification, ETMv4 (IHI 0064):
 * "TRCRSCTLRn, Resource Selection Control Registers", and "TRCVICTLR, ViewInst
 * Main Control Register".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-coresight/etm/resources.h"

#include <glib.h>

/* Selectors 0 and 1 are fixed. */
#define EVENT_FALSE 0
#define EVENT_TRUE 1

/* The values of TRCRSCTLR.GROUP. */
enum {
    GROUP_COUNTERS_SEQUENCER = 2,
    GROUP_ADDRESSES = 4,
    GROUP_RANGES = 5,
    GROUPS = 16,
};

/* The bits of the first of those groups. */
#define SELECT_COUNTER(n) (1u << (n))
#define SELECT_STATE(state) (1u << (4 + (state)))

/* The resources that are active, a bit for each, in the selectors' groups. */
typedef struct Active {
    uint8_t group[GROUPS];
} Active;

static bool etm_selector_is_true(const EtmRegisters *r, const Active *s,
                                 unsigned selector)
{
    uint32_t rsctlr = r->rsctlr[selector];

    if (selector < 2) {
        return selector;
    }
    return !(s->group[REG_GET(rsctlr, TRCRSCTLR_GROUP)] &
             REG_GET(rsctlr, TRCRSCTLR_SELECT)) != !(rsctlr & TRCRSCTLR_INV);
}

static bool etm_event_is_true(const EtmRegisters *r, const Active *s,
                              uint8_t event)
{
    unsigned even = event * 2 % ETM_SELECTORS;

    if (!(event & EVENT_TYPE_PAIR)) {
        return etm_selector_is_true(r, s, REG_GET(event, EVENT_SEL));
    }
    return (etm_selector_is_true(r, s, even) &&
            etm_selector_is_true(r, s, even + 1)) !=
           !!(r->rsctlr[even] & TRCRSCTLR_PAIRINV);
}

static uint64_t etm_comparator_address(const EtmRegisters *r, size_t n)
{
    return ((uint64_t)r->acvr[2 * n + 1] << 32 | r->acvr[2 * n]) & ~UINT64_C(3);
}

static bool etm_compares_at(const EtmRegisters *r, size_t n, unsigned el)
{
    return !(REG_GET(r->acatr[2 * n], TRCACATR_EXLEVEL_NS) >> el & 1);
}

/* A range includes both of its ends. */
static unsigned etm_matching_ranges(const EtmRegisters *r, unsigned el,
                                    uint64_t address)
{
    unsigned ranges = 0;

    for (unsigned n = 0; n < ETM_COMPARATORS; n += 2) {
        if (address >= etm_comparator_address(r, n) &&
            address <= etm_comparator_address(r, n + 1) &&
            etm_compares_at(r, n, el)) {
            ranges |= 1u << (n / 2);
        }
    }
    return ranges;
}

/* Compare @address, and shorten @span to where a result may next change. */
static void etm_compare_address(const EtmRegisters *r, Active *s, unsigned el,
                                uint64_t address, uint32_t *span)
{
    for (unsigned n = 0; n < ETM_COMPARATORS; n++) {
        uint64_t distance = (etm_comparator_address(r, n) - address) / 4;

        if (distance == 0 && etm_compares_at(r, n, el)) {
            s->group[GROUP_ADDRESSES] |= 1u << n;
        }
        *span = MIN(*span, MAX(distance, 1));
    }
    s->group[GROUP_RANGES] = etm_matching_ranges(r, el, address);
}

static bool etm_counter_counts(const EtmRegisters *r, const Active *s,
                               unsigned n)
{
    bool carry = n == 1 && (r->cntctlr[1] & TRCCNTCTLR_CNTCHAIN) &&
                 (r->cntctlr[0] & TRCCNTCTLR_RLDSELF) &&
                 (s->group[GROUP_COUNTERS_SEQUENCER] & SELECT_COUNTER(0));

    return carry ||
           etm_event_is_true(r, s, REG_GET(r->cntctlr[n], TRCCNTCTLR_CNTEVENT));
}

static bool etm_counter_reloads(const EtmRegisters *r, const Active *s,
                                unsigned n)
{
    return etm_event_is_true(r, s, REG_GET(r->cntctlr[n], TRCCNTCTLR_RLDEVENT));
}

/* A self-reloading counter signals zero only in the step that wraps it. */
static void etm_signal_counters(const EtmRegisters *r, Active *s)
{
    for (unsigned n = 0; n < ETM_COUNTERS; n++) {
        if (r->cntvr[n] == 0 && !(r->cntctlr[n] & TRCCNTCTLR_RLDSELF)) {
            s->group[GROUP_COUNTERS_SEQUENCER] |= SELECT_COUNTER(n);
        }
    }
    for (unsigned n = 0; n < ETM_COUNTERS; n++) {
        if (r->cntvr[n] == 0 && etm_counter_counts(r, s, n) &&
            !etm_counter_reloads(r, s, n)) {
            s->group[GROUP_COUNTERS_SEQUENCER] |= SELECT_COUNTER(n);
        }
    }
}

/* Move the counters on by @span, after shortening it to their next change. */
static void etm_step_counters(EtmRegisters *r, const EtmPlan *plan,
                              const Active *s, uint32_t *span)
{
    bool falls[ETM_COUNTERS] = {false};

    for (int n = 0; n < ETM_COUNTERS; n++) {
        if (n == plan->timer) {
            continue;
        }
        if (etm_counter_reloads(r, s, n)) {
            *span = r->cntvr[n] == r->cntrldvr[n] ? *span : 1;
            r->cntvr[n] = r->cntrldvr[n];
        } else if (!etm_counter_counts(r, s, n)) {
            continue;
        } else if (r->cntvr[n] > 0) {
            *span = MIN(*span, r->cntvr[n]);
            falls[n] = true;
        } else if (r->cntctlr[n] & TRCCNTCTLR_RLDSELF) {
            *span = 1;
            r->cntvr[n] = r->cntrldvr[n];
        }
    }
    for (int n = 0; n < ETM_COUNTERS; n++) {
        r->cntvr[n] -= falls[n] ? *span : 0;
    }
}

/* Reset wins over going forward, and that over going back. */
static unsigned etm_next_sequencer_state(const EtmRegisters *r, const Active *s)
{
    unsigned state = r->seqstr % ETM_SEQUENCER_STATES;
    unsigned next = state;

    if (etm_event_is_true(r, s, r->seqrstevr)) {
        return 0;
    }
    while (next < ETM_SEQUENCER_STATES - 1 &&
           etm_event_is_true(r, s, REG_GET(r->seqevr[next], TRCSEQEVR_F))) {
        next++;
    }
    while (
        next <= state && next > 0 &&
        !etm_event_is_true(r, s, REG_GET(r->seqevr[next - 1], TRCSEQEVR_F)) &&
        etm_event_is_true(r, s, REG_GET(r->seqevr[next - 1], TRCSEQEVR_B))) {
        next--;
    }
    return next;
}

/* Both the start and the stop instruction are traced. */
static bool etm_step_start_stop(EtmRegisters *r, const Active *s)
{
    unsigned addresses = s->group[GROUP_ADDRESSES];
    bool started = (r->victlr & TRCVICTLR_SSSTATUS) ||
                   (addresses & REG_GET(r->vissctlr, TRCVISSCTLR_START));

    r->victlr &= ~TRCVICTLR_SSSTATUS;
    if (started && !(addresses & REG_GET(r->vissctlr, TRCVISSCTLR_STOP))) {
        r->victlr |= TRCVICTLR_SSSTATUS;
    }
    return started;
}

static bool etm_step_view(EtmRegisters *r, const Active *s, unsigned el)
{
    unsigned ranges = s->group[GROUP_RANGES];
    unsigned included = REG_GET(r->viiectlr, TRCVIIECTLR_INCLUDE);

    return etm_step_start_stop(r, s) &&
           etm_event_is_true(r, s, REG_GET(r->victlr, TRCVICTLR_EVENT)) &&
           !etm_excludes_level(r, el) && (!included || (ranges & included)) &&
           !(ranges & REG_GET(r->viiectlr, TRCVIIECTLR_EXCLUDE));
}

static unsigned etm_traced_events(const EtmRegisters *r, const Active *s)
{
    unsigned events = 0;

    for (unsigned n = 0; r->eventctl1r >> n; n++) {
        events |= etm_event_is_true(r, s, REG_GET(r->eventctl0r, EVENT_BYTE(n)))
                  << n;
    }
    return events & r->eventctl1r;
}

static void etm_run_steps(EtmRegisters *r, const EtmPlan *plan, unsigned el,
                          uint64_t address, uint32_t count, EtmOutcome *outcome)
{
    outcome->unviewed = count;
    for (uint32_t done = 0, span; done < count; done += span) {
        Active s = {0};
        unsigned state;

        span = count - done;
        etm_compare_address(r, &s, el, address + UINT64_C(4) * done, &span);
        s.group[GROUP_COUNTERS_SEQUENCER] = SELECT_STATE(r->seqstr);
        etm_signal_counters(r, &s);

        if (etm_step_view(r, &s, el)) {
            outcome->unviewed = MIN(outcome->unviewed, done);
        }
        outcome->events |= etm_traced_events(r, &s);
        outcome->timestamp |= etm_event_is_true(r, &s, r->tsctlr);
        state = etm_next_sequencer_state(r, &s);
        if (state != r->seqstr) {
            r->seqstr = state;
            span = 1;
        }
        etm_step_counters(r, plan, &s, &span);
    }
}

EtmOutcome etm_resources_run(EtmRegisters *r, const EtmPlan *plan, unsigned el,
                             uint64_t address, uint32_t count)
{
    EtmOutcome outcome = {0};

    if (plan->steps) {
        etm_run_steps(r, plan, el, address, count, &outcome);
    }
    outcome.timestamp |= etm_resources_pace(r, plan, count);
    return outcome;
}

bool etm_resources_broadcast(const EtmRegisters *r, unsigned el,
                             uint64_t address)
{
    bool in_range = etm_matching_ranges(r, el, address) &
                    REG_GET(r->bbctlr, TRCBBCTLR_RANGE);

    return in_range == !!(r->bbctlr & TRCBBCTLR_MODE_INCLUDE);
}

/* Whether an event other than the timestamp's may depend on a counter. */
static bool etm_others_use_selectors(const EtmRegisters *r, int timer)
{
    uint32_t events = r->eventctl1r | r->seqrstevr;

    for (int n = 0; n < ETM_SEQUENCER_STATES - 1; n++) {
        events |= r->seqevr[n];
    }
    for (int n = 0; n < ETM_COUNTERS; n++) {
        events |= n == timer ? 0 : r->cntctlr[n];
    }
    return events || REG_GET(r->victlr, TRCVICTLR_EVENT) != EVENT_TRUE;
}

/* Linux paces timestamps with a counter that always counts and reloads. */
static int etm_find_timer(const EtmRegisters *r)
{
    for (int n = 0; n < ETM_COUNTERS && r->tsctlr < ETM_SELECTORS; n++) {
        if (r->rsctlr[r->tsctlr] ==
                (REG_PUT(TRCRSCTLR_GROUP, GROUP_COUNTERS_SEQUENCER) |
                 SELECT_COUNTER(n)) &&
            r->cntctlr[n] == (TRCCNTCTLR_RLDSELF | EVENT_TRUE) &&
            !etm_others_use_selectors(r, n)) {
            return n;
        }
    }
    return ETM_NO_TIMER;
}

EtmPlan etm_resources_plan(const EtmRegisters *r)
{
    int timer = etm_find_timer(r);

    return (EtmPlan){
        .timer = timer,
        .steps = etm_others_use_selectors(r, timer) ||
                 (timer == ETM_NO_TIMER && r->tsctlr != EVENT_FALSE) ||
                 r->viiectlr || r->vissctlr ||
                 !(r->victlr & TRCVICTLR_SSSTATUS),
    };
}
