/*
 * Resources change rarely: at a comparator's address, or when a counter
 * reaches zero. So they are evaluated once for each span of instructions in
 * which nothing can change, and the counters move by the span's length.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-coresight/etm/resources.h"

#include <glib.h>

#define EVENT_FALSE 0x00
#define EVENT_TRUE 0x01
#define EVENT_IS_PAIR 0x80

#define RSCTLR_INVERT (1u << 20)
#define RSCTLR_PAIR_INVERT (1u << 21)
#define CNTCTLR_SELF_RELOAD (1u << 16)
#define CNTCTLR_CHAIN (1u << 17)
#define ACATR_EXCLUDE_EL(el) (1u << (12 + (el)))
#define BBCTLR_INCLUDE (1u << 8)

enum {
    GROUP_COUNTERS_SEQUENCER = 2,
    GROUP_ADDRESSES = 4,
    GROUP_RANGES = 5,
    GROUPS = 16,
};
#define SEQUENCER_STATE(state) (0x10u << (state))

/* The resources that are active, a bit for each, in the selectors' groups. */
typedef struct Signals {
    uint8_t group[GROUPS];
} Signals;

static unsigned group_of(uint32_t rsctlr)
{
    return (rsctlr >> 16) % GROUPS;
}

static bool selector_is_true(const EtmRegisters *r, const Signals *s,
                             unsigned selector)
{
    uint32_t rsctlr = r->rsctlr[selector];

    if (selector < 2) {
        return selector;
    }
    return !(s->group[group_of(rsctlr)] & rsctlr) != !(rsctlr & RSCTLR_INVERT);
}

static bool is_true(const EtmRegisters *r, const Signals *s, uint8_t event)
{
    unsigned even = event * 2 % ETM_SELECTORS;

    if (!(event & EVENT_IS_PAIR)) {
        return selector_is_true(r, s, event % ETM_SELECTORS);
    }
    return (selector_is_true(r, s, even) && selector_is_true(r, s, even + 1)) !=
           !!(r->rsctlr[even] & RSCTLR_PAIR_INVERT);
}

static uint64_t comparator_address(const EtmRegisters *r, size_t n)
{
    return ((uint64_t)r->acvr[2 * n + 1] << 32 | r->acvr[2 * n]) & ~UINT64_C(3);
}

static bool compares_at(const EtmRegisters *r, size_t n, unsigned el)
{
    return !(r->acatr[2 * n] & ACATR_EXCLUDE_EL(el));
}

/* A range includes both of its ends. */
static unsigned matching_ranges(const EtmRegisters *r, unsigned el,
                                uint64_t address)
{
    unsigned ranges = 0;

    for (unsigned n = 0; n < ETM_COMPARATORS; n += 2) {
        if (address >= comparator_address(r, n) &&
            address <= comparator_address(r, n + 1) && compares_at(r, n, el)) {
            ranges |= 1u << (n / 2);
        }
    }
    return ranges;
}

/* Compare @address, and shorten @span to where a result may next change. */
static void compare(const EtmRegisters *r, Signals *s, unsigned el,
                    uint64_t address, uint32_t *span)
{
    for (unsigned n = 0; n < ETM_COMPARATORS; n++) {
        uint64_t distance = (comparator_address(r, n) - address) / 4;

        if (distance == 0 && compares_at(r, n, el)) {
            s->group[GROUP_ADDRESSES] |= 1u << n;
        }
        *span = MIN(*span, MAX(distance, 1));
    }
    s->group[GROUP_RANGES] = matching_ranges(r, el, address);
}

static bool counter_counts(const EtmRegisters *r, const Signals *s, unsigned n)
{
    bool carry = n == 1 && (r->cntctlr[1] & CNTCTLR_CHAIN) &&
                 (r->cntctlr[0] & CNTCTLR_SELF_RELOAD) &&
                 (s->group[GROUP_COUNTERS_SEQUENCER] & 1);

    return carry || is_true(r, s, r->cntctlr[n]);
}

static bool counter_reloads(const EtmRegisters *r, const Signals *s, unsigned n)
{
    return is_true(r, s, r->cntctlr[n] >> 8);
}

/* A self-reloading counter signals zero only in the step that wraps it. */
static void signal_counters(const EtmRegisters *r, Signals *s)
{
    for (unsigned n = 0; n < ETM_COUNTERS; n++) {
        if (r->cntvr[n] == 0 && !(r->cntctlr[n] & CNTCTLR_SELF_RELOAD)) {
            s->group[GROUP_COUNTERS_SEQUENCER] |= 1u << n;
        }
    }
    for (unsigned n = 0; n < ETM_COUNTERS; n++) {
        if (r->cntvr[n] == 0 && counter_counts(r, s, n) &&
            !counter_reloads(r, s, n)) {
            s->group[GROUP_COUNTERS_SEQUENCER] |= 1u << n;
        }
    }
}

/* Move the counters on by @span, after shortening it to their next change. */
static void step_counters(EtmRegisters *r, const EtmPlan *plan,
                          const Signals *s, uint32_t *span)
{
    bool falls[ETM_COUNTERS] = {false};

    for (int n = 0; n < ETM_COUNTERS; n++) {
        if (n == plan->timer) {
            continue;
        }
        if (counter_reloads(r, s, n)) {
            *span = r->cntvr[n] == r->cntrldvr[n] ? *span : 1;
            r->cntvr[n] = r->cntrldvr[n];
        } else if (!counter_counts(r, s, n)) {
            continue;
        } else if (r->cntvr[n] > 0) {
            *span = MIN(*span, r->cntvr[n]);
            falls[n] = true;
        } else if (r->cntctlr[n] & CNTCTLR_SELF_RELOAD) {
            *span = 1;
            r->cntvr[n] = r->cntrldvr[n];
        }
    }
    for (int n = 0; n < ETM_COUNTERS; n++) {
        r->cntvr[n] -= falls[n] ? *span : 0;
    }
}

/* Reset wins over going forward, and that over going back. */
static unsigned next_sequencer_state(const EtmRegisters *r, const Signals *s)
{
    unsigned state = r->seqstr % ETM_SEQUENCER_STATES;
    unsigned next = state;

    if (is_true(r, s, r->seqrstevr)) {
        return 0;
    }
    while (next < ETM_SEQUENCER_STATES - 1 && is_true(r, s, r->seqevr[next])) {
        next++;
    }
    while (next <= state && next > 0 && !is_true(r, s, r->seqevr[next - 1]) &&
           is_true(r, s, r->seqevr[next - 1] >> 8)) {
        next--;
    }
    return next;
}

/* Both the start and the stop instruction are traced. */
static bool step_start_stop(EtmRegisters *r, const Signals *s)
{
    unsigned addresses = s->group[GROUP_ADDRESSES];
    bool started = (r->victlr & TRCVICTLR_STARTED) || (addresses & r->vissctlr);

    r->victlr &= ~TRCVICTLR_STARTED;
    if (started && !(addresses & (r->vissctlr >> 16))) {
        r->victlr |= TRCVICTLR_STARTED;
    }
    return started;
}

static bool step_view(EtmRegisters *r, const Signals *s, unsigned el)
{
    unsigned ranges = s->group[GROUP_RANGES];
    unsigned included = r->viiectlr & 0xffff;

    return step_start_stop(r, s) && is_true(r, s, r->victlr) &&
           !(r->victlr & TRCVICTLR_EXCLUDE_EL(el)) &&
           (!included || (ranges & included)) &&
           !(ranges & (r->viiectlr >> 16));
}

static unsigned traced_events(const EtmRegisters *r, const Signals *s)
{
    unsigned events = 0;

    for (unsigned n = 0; r->eventctl1r >> n; n++) {
        events |= is_true(r, s, r->eventctl0r >> (8 * n)) << n;
    }
    return events & r->eventctl1r;
}

static void run_steps(EtmRegisters *r, const EtmPlan *plan, unsigned el,
                      uint64_t address, uint32_t count, EtmOutcome *outcome)
{
    outcome->unviewed = count;
    for (uint32_t done = 0, span; done < count; done += span) {
        Signals s = {0};
        unsigned state;

        span = count - done;
        compare(r, &s, el, address + UINT64_C(4) * done, &span);
        s.group[GROUP_COUNTERS_SEQUENCER] = SEQUENCER_STATE(r->seqstr);
        signal_counters(r, &s);

        if (step_view(r, &s, el)) {
            outcome->unviewed = MIN(outcome->unviewed, done);
        }
        outcome->events |= traced_events(r, &s);
        outcome->timestamp |= is_true(r, &s, r->tsctlr);
        state = next_sequencer_state(r, &s);
        if (state != r->seqstr) {
            r->seqstr = state;
            span = 1;
        }
        step_counters(r, plan, &s, &span);
    }
}

/* Return whether the counter passed zero. */
static bool run_timer(EtmRegisters *r, unsigned n, uint32_t count)
{
    if (count <= r->cntvr[n]) {
        r->cntvr[n] -= count;
        return false;
    }
    r->cntvr[n] =
        r->cntrldvr[n] - (count - r->cntvr[n] - 1) % (r->cntrldvr[n] + 1);
    return true;
}

EtmOutcome etm_resources_run(EtmRegisters *r, const EtmPlan *plan, unsigned el,
                             uint64_t address, uint32_t count)
{
    EtmOutcome outcome = {0};

    if (plan->steps) {
        run_steps(r, plan, el, address, count, &outcome);
    }
    if (plan->timer != ETM_NO_TIMER) {
        outcome.timestamp = run_timer(r, plan->timer, count);
    }
    return outcome;
}

bool etm_resources_broadcast(const EtmRegisters *r, unsigned el,
                             uint64_t address)
{
    bool in_range = matching_ranges(r, el, address) & r->bbctlr;

    return in_range == !!(r->bbctlr & BBCTLR_INCLUDE);
}

/* Whether an event other than the timestamp's may depend on a counter. */
static bool others_use_selectors(const EtmRegisters *r, int timer)
{
    uint32_t events = r->eventctl1r | r->seqrstevr;

    for (int n = 0; n < ETM_SEQUENCER_STATES - 1; n++) {
        events |= r->seqevr[n];
    }
    for (int n = 0; n < ETM_COUNTERS; n++) {
        events |= n == timer ? 0 : r->cntctlr[n];
    }
    return events || (uint8_t)r->victlr != EVENT_TRUE;
}

/* Linux paces timestamps with a counter that always counts and reloads. */
static int find_timer(const EtmRegisters *r)
{
    for (int n = 0; n < ETM_COUNTERS && r->tsctlr < ETM_SELECTORS; n++) {
        if (r->rsctlr[r->tsctlr] ==
                (GROUP_COUNTERS_SEQUENCER << 16 | 1u << n) &&
            r->cntctlr[n] == (CNTCTLR_SELF_RELOAD | EVENT_TRUE) &&
            !others_use_selectors(r, n)) {
            return n;
        }
    }
    return ETM_NO_TIMER;
}

EtmPlan etm_resources_plan(const EtmRegisters *r)
{
    int timer = find_timer(r);

    return (EtmPlan){
        .timer = timer,
        .steps = others_use_selectors(r, timer) ||
                 (timer == ETM_NO_TIMER && r->tsctlr != EVENT_FALSE) ||
                 r->viiectlr || r->vissctlr || !(r->victlr & TRCVICTLR_STARTED),
    };
}
