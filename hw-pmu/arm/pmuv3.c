/*
 * The PMUv3 counters. Every exception level is taken to be Non-secure, and
 * nothing counts at EL3.
 *
 * A period that is shorter than the way out of the interrupt's own handler
 * overflows again before the interrupted code has moved. On silicon Linux then
 * throttles the event, but an emulator never reaches the rate at which it does.
 * The architecture lets an interrupt be late, so after a few such returns ours
 * waits for HOLD_INSTRUCTIONS.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/arm/pmuv3.h"

#include <string.h>

#include "hw-pmu/arm/events.h"

#define PMCR_E (1u << 0)
#define PMCR_P (1u << 1)
#define PMCR_C (1u << 2)
#define PMCR_D (1u << 3)
#define PMCR_DP (1u << 5)
#define PMCR_LC (1u << 6)
#define PMCR_LP (1u << 7)
#define PMCR_N_SHIFT 11
#define PMCR_N (0x1fu << PMCR_N_SHIFT)

#define MDCR_HPMN 0x1fu
#define MDCR_HPME (1u << 7)
#define MDCR_HPMD (1u << 17)
#define MDCR_HCCD (1u << 23)
#define MDCR_HLP (1u << 26)

#define TYPE_EVENT 0xffffu
#define TYPE_INCLUDE_EL2 (1u << 27)
#define TYPE_EXCLUDE_EL0 (1u << 30)
#define TYPE_EXCLUDE_EL1 (1u << 31)

#define MAX_FUTILE_RETURNS 4
#define HOLD_INSTRUCTIONS 2000
#define ALL_LEVELS ((1u << RETIRE_LEVELS) - 1)

#define CYCLE_DIVISOR 64
#define CYCLE_BIT (1u << PMUV3_CYCLE_COUNTER)

#define FOR_EACH_COUNTER(n, mask)                                            \
    for (uint32_t rest_ = (mask), n; rest_ && (n = __builtin_ctz(rest_), 1); \
         rest_ &= rest_ - 1)

static unsigned event_counters(const Pmuv3 *pmu)
{
    return (pmu->pmcr_id & PMCR_N) >> PMCR_N_SHIFT;
}

/* The number of event counters that are not reserved for EL2. */
static unsigned shared_counters(const Pmuv3 *pmu)
{
    unsigned hpmn = pmu->mdcr_el2 & MDCR_HPMN;

    return pmu->has_el2 && hpmn < event_counters(pmu) ? hpmn
                                                      : event_counters(pmu);
}

static uint32_t visible_counters(const Pmuv3 *pmu, unsigned el)
{
    unsigned count = el < 2 ? shared_counters(pmu) : event_counters(pmu);

    return CYCLE_BIT | ((1u << count) - 1);
}

static bool is_reserved(const Pmuv3 *pmu, unsigned n)
{
    return !(visible_counters(pmu, 0) >> n & 1);
}

/* The counters whose global enable is set. */
static uint32_t switched_on(const Pmuv3 *pmu)
{
    uint32_t shared = visible_counters(pmu, 0);

    return (pmu->pmcr & PMCR_E ? shared : 0) |
           (pmu->mdcr_el2 & MDCR_HPME ? visible_counters(pmu, 2) & ~shared : 0);
}

static bool is_prohibited_at_el2(const Pmuv3 *pmu, unsigned n)
{
    if (n == PMUV3_CYCLE_COUNTER) {
        return (pmu->mdcr_el2 & MDCR_HPMD && pmu->pmcr & PMCR_DP) ||
               (pmu->mdcr_el2 & MDCR_HCCD && pmu->has_long_counters);
    }
    return pmu->mdcr_el2 & MDCR_HPMD && !is_reserved(pmu, n);
}

/* A bit for each exception level at which counter @n now counts. */
static unsigned levels_of(const Pmuv3 *pmu, unsigned n)
{
    uint32_t type = pmu->types[n];

    if (!((pmu->enabled & switched_on(pmu)) >> n & 1)) {
        return 0;
    }
    return (type & TYPE_EXCLUDE_EL0 ? 0 : 1) |
           (type & TYPE_EXCLUDE_EL1 ? 0 : 2) |
           (type & TYPE_INCLUDE_EL2 && !is_prohibited_at_el2(pmu, n) ? 4 : 0);
}

static uint64_t width_mask(const Pmuv3 *pmu, unsigned n)
{
    return n == PMUV3_CYCLE_COUNTER || pmu->has_long_counters ? UINT64_MAX
                                                              : UINT32_MAX;
}

/* The bits whose carry is an overflow. */
static uint64_t overflow_mask(const Pmuv3 *pmu, unsigned n)
{
    bool is_long = pmu->pmcr & PMCR_LP;

    if (n == PMUV3_CYCLE_COUNTER) {
        is_long = pmu->pmcr & PMCR_LC;
    } else if (is_reserved(pmu, n)) {
        is_long = pmu->mdcr_el2 & MDCR_HLP;
    }
    return is_long ? width_mask(pmu, n) : UINT32_MAX;
}

/* How many events counter @n can take without an overflow. */
static uint64_t headroom(const Pmuv3 *pmu, unsigned n)
{
    return ~pmu->values[n] & overflow_mask(pmu, n);
}

static bool counts_event(const Pmuv3 *pmu, unsigned n, uint32_t code)
{
    return n < event_counters(pmu) && (pmu->types[n] & TYPE_EVENT) == code;
}

/* Return whether the counter overflowed. */
static bool add(Pmuv3 *pmu, unsigned n, uint64_t events)
{
    bool overflows = events > headroom(pmu, n);

    pmu->values[n] = (pmu->values[n] + events) & width_mask(pmu, n);
    if (!overflows) {
        return false;
    }
    pmu->overflows |= 1u << n;
    if (n % 2 == 0 && overflow_mask(pmu, n) == UINT32_MAX &&
        counts_event(pmu, n + 1, PMUV3_CHAIN) && levels_of(pmu, n + 1)) {
        add(pmu, n + 1, 1);
    }
    return true;
}

static bool is_divided(const Pmuv3 *pmu, unsigned n)
{
    return n == PMUV3_CYCLE_COUNTER &&
           (pmu->pmcr & (PMCR_D | PMCR_LC)) == PMCR_D;
}

/* Returns whether a hold has just ended. */
static bool pmuv3_count_hold(Pmuv3 *pmu)
{
    uint64_t retired;

    if (!pmu->hold_left) {
        return false;
    }
    retired = meter_take(&pmu->hold_meter, pmu->retire);
    pmu->hold_left -= retired < pmu->hold_left ? retired : pmu->hold_left;
    return !pmu->hold_left;
}

void pmuv3_hold(Pmuv3 *pmu, uint64_t instructions)
{
    pmu->hold_left = instructions;
    meter_start(&pmu->hold_meter, pmu->retire, SIGNALS(INSTRUCTIONS),
                ALL_LEVELS);
}

void pmuv3_exception_return(Pmuv3 *pmu)
{
    if (pmuv3_interrupt_level(pmu)) {
        pmu->futile_returns++;
    } else if (!pmu->hold_left) {
        pmu->futile_returns = 0;
    }
}

bool pmuv3_count(Pmuv3 *pmu)
{
    bool released = pmuv3_count_hold(pmu), overflowed = false;
    bool was_idle = !pmu->hold_left && !pmuv3_interrupt_level(pmu);

    FOR_EACH_COUNTER(n, pmu->metered)
    {
        uint64_t events = meter_take(&pmu->meters[n], pmu->retire);

        if (is_divided(pmu, n)) {
            events += pmu->undivided_cycles;
            pmu->undivided_cycles = events % CYCLE_DIVISOR;
            events /= CYCLE_DIVISOR;
        }
        overflowed |= add(pmu, n, events);
    }
    if (overflowed && was_idle && pmu->futile_returns >= MAX_FUTILE_RETURNS) {
        pmuv3_hold(pmu, HOLD_INSTRUCTIONS);
        pmu->held();
    }
    return overflowed || released;
}

void pmuv3_budget(Pmuv3 *pmu)
{
    budget_begin(pmu->retire);
    if (pmu->hold_left) {
        budget_add(pmu->retire, &pmu->hold_meter, pmu->hold_left);
    }
    FOR_EACH_COUNTER(n, pmu->metered)
    {
        uint64_t room = headroom(pmu, n);
        uint64_t distance = (room < UINT32_MAX ? room : UINT32_MAX) + 1;

        if (is_divided(pmu, n)) {
            distance = distance * CYCLE_DIVISOR -
                       pmu->undivided_cycles % CYCLE_DIVISOR;
        }
        budget_add(pmu->retire, &pmu->meters[n], distance);
    }
}

static Signals signals_of(const Pmuv3 *pmu, unsigned n)
{
    uint32_t code = pmu->types[n] & TYPE_EVENT;
    Signals signals =
        n == PMUV3_CYCLE_COUNTER ? SIGNALS(CYCLES) : pmuv3_event_signals(code);

    if (!signals && code != PMUV3_SW_INCR && code != PMUV3_CHAIN) {
        pmu->unmodelled(code);
    }
    return signals;
}

void pmuv3_restart(Pmuv3 *pmu)
{
    pmu->metered = 0;
    FOR_EACH_COUNTER(n, pmu->enabled)
    {
        unsigned levels = levels_of(pmu, n);
        Signals signals = levels ? signals_of(pmu, n) : 0;

        if (signals) {
            meter_start(&pmu->meters[n], pmu->retire, signals, levels);
            pmu->metered |= 1u << n;
        }
    }
    pmuv3_budget(pmu);
}

bool pmuv3_interrupt_level(const Pmuv3 *pmu)
{
    return !pmu->hold_left &&
           pmu->overflows & pmu->interrupts & switched_on(pmu);
}

void pmuv3_reset(Pmuv3 *pmu)
{
    memset(&pmu->pmcr, 0, sizeof(*pmu) - offsetof(Pmuv3, pmcr));
    pmu->mdcr_el2 = event_counters(pmu);
    pmuv3_restart(pmu);
}

uint64_t pmuv3_read(Pmuv3 *pmu, unsigned el, Pmuv3Register reg,
                    unsigned counter)
{
    uint32_t visible = visible_counters(pmu, el);

    pmuv3_count(pmu);
    switch (reg) {
    case PMUV3_PMCR:
        return (pmu->pmcr_id & ~PMCR_N) | pmu->pmcr |
               (uint32_t)(__builtin_popcount(visible) - 1) << PMCR_N_SHIFT;
    case PMUV3_PMCNTENSET:
    case PMUV3_PMCNTENCLR:
        return pmu->enabled & visible;
    case PMUV3_PMINTENSET:
    case PMUV3_PMINTENCLR:
        return pmu->interrupts & visible;
    case PMUV3_PMOVSSET:
    case PMUV3_PMOVSCLR:
        return pmu->overflows & visible;
    case PMUV3_PMEVCNTR:
        return visible >> counter & 1 ? pmu->values[counter] : 0;
    case PMUV3_PMEVTYPER:
        return visible >> counter & 1 ? pmu->types[counter] : 0;
    default:
        return 0;
    }
}

static void write_pmcr(Pmuv3 *pmu, uint32_t visible, uint32_t value)
{
    uint32_t cleared = (value & PMCR_P ? visible & ~CYCLE_BIT : 0) |
                       (value & PMCR_C ? CYCLE_BIT : 0);

    FOR_EACH_COUNTER(n, cleared)
    {
        pmu->values[n] = 0;
    }
    pmu->pmcr = value & (PMCR_E | PMCR_D | PMCR_DP | PMCR_LC |
                         (pmu->has_long_counters ? PMCR_LP : 0));
}

static void increment(Pmuv3 *pmu, unsigned el, uint32_t counters)
{
    FOR_EACH_COUNTER(n, counters)
    {
        if (counts_event(pmu, n, PMUV3_SW_INCR) &&
            levels_of(pmu, n) >> el & 1) {
            add(pmu, n, 1);
        }
    }
}

static uint32_t type_mask(const Pmuv3 *pmu, unsigned n)
{
    return TYPE_EXCLUDE_EL0 | TYPE_EXCLUDE_EL1 |
           (pmu->has_el2 ? TYPE_INCLUDE_EL2 : 0) |
           (n == PMUV3_CYCLE_COUNTER ? 0 : TYPE_EVENT);
}

void pmuv3_write(Pmuv3 *pmu, unsigned el, Pmuv3Register reg, unsigned counter,
                 uint64_t value)
{
    uint32_t visible = visible_counters(pmu, el);
    uint32_t bits = value & visible;

    pmuv3_count(pmu);
    switch (reg) {
    case PMUV3_PMCR:
        write_pmcr(pmu, visible, value);
        break;
    case PMUV3_PMCNTENSET:
        pmu->enabled |= bits;
        break;
    case PMUV3_PMCNTENCLR:
        pmu->enabled &= ~bits;
        break;
    case PMUV3_PMINTENSET:
        pmu->interrupts |= bits;
        break;
    case PMUV3_PMINTENCLR:
        pmu->interrupts &= ~bits;
        break;
    case PMUV3_PMOVSSET:
        pmu->overflows |= bits;
        break;
    case PMUV3_PMOVSCLR:
        pmu->overflows &= ~bits;
        break;
    case PMUV3_PMSWINC:
        increment(pmu, el, bits);
        break;
    case PMUV3_PMEVCNTR:
        if (visible >> counter & 1) {
            pmu->values[counter] = value & width_mask(pmu, counter);
        }
        break;
    case PMUV3_PMEVTYPER:
        if (visible >> counter & 1) {
            pmu->types[counter] = value & type_mask(pmu, counter);
        }
        break;
    case PMUV3_MDCR_EL2:
        pmu->mdcr_el2 = value;
        break;
    }
    pmuv3_restart(pmu);
}
