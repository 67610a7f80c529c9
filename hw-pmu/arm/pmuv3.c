/*
 * A PMUv3 has up to 31 event counters and a cycle counter. PMEVTYPER selects a
 * counter's event, and the exception levels at which it counts. A counter that
 * wraps sets its bit in PMOVS, and the interrupt line is high while such a bit
 * is enabled in PMINTEN. EL2 can keep the upper counters for itself, with
 * MDCR_EL2.
 *
 * Every exception level is taken to be Non-secure, and nothing counts at EL3.
 *
 * A period that is shorter than the way out of the interrupt's own handler
 * overflows again before the interrupted code has moved. On silicon Linux then
 * throttles the event, but an emulator never reaches the rate at which it does.
 * The architecture lets an interrupt be late, so after a few such returns ours
 * waits for HOLD_INSTRUCTIONS.
 *
 * Arm Architecture Reference Manual for A-profile (DDI 0487): "The Performance
 * Monitors Extension".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/arm/pmuv3.h"

#include "hw-common/fields.h"

#define PMCR_E REG_BIT(0)
#define PMCR_P REG_BIT(1)
#define PMCR_C REG_BIT(2)
#define PMCR_D REG_BIT(3)
#define PMCR_DP REG_BIT(5)
#define PMCR_LC REG_BIT(6)
#define PMCR_LP REG_BIT(7)
#define PMCR_N REG_FIELD(15, 11)

#define MDCR_HPMN REG_FIELD(4, 0)
#define MDCR_HPME REG_BIT(7)
#define MDCR_HPMD REG_BIT(17)
#define MDCR_HCCD REG_BIT(23)
#define MDCR_HLP REG_BIT(26)

#define PMEVTYPER_EVTCOUNT REG_FIELD(15, 0)
#define PMEVTYPER_NSH REG_BIT(27) /* count at EL2 */
#define PMEVTYPER_U REG_BIT(30)   /* do not count at EL0 */
#define PMEVTYPER_P REG_BIT(31)   /* nor at EL1 */

/* PMCEID2 and PMCEID3 describe the common events from here on. */
#define EXTENDED_EVENTS 0x4000
#define EVENTS_PER_PMCEID 32

#define MAX_FUTILE_RETURNS 4
#define HOLD_INSTRUCTIONS 2000
#define ALL_LEVELS ((1u << RETIRE_LEVELS) - 1)

#define CYCLE_DIVISOR 64
#define CYCLE_BIT (1u << PMUV3_CYCLE_COUNTER)

#define FOR_EACH_COUNTER(n, mask)                                            \
    for (uint32_t rest_ = (mask), n; rest_ && (n = __builtin_ctz(rest_), 1); \
         rest_ &= rest_ - 1)

static unsigned pmuv3_event_counters(const Pmuv3 *pmu)
{
    return REG_GET(pmu->pmcr_id, PMCR_N);
}

/* The number of event counters that are not reserved for EL2. */
static unsigned pmuv3_shared_counters(const Pmuv3 *pmu)
{
    unsigned hpmn = pmu->regs.mdcr_el2 & MDCR_HPMN;

    return pmu->has_el2 && hpmn < pmuv3_event_counters(pmu)
               ? hpmn
               : pmuv3_event_counters(pmu);
}

static uint32_t pmuv3_visible_counters(const Pmuv3 *pmu, unsigned el)
{
    unsigned count =
        el < 2 ? pmuv3_shared_counters(pmu) : pmuv3_event_counters(pmu);

    return CYCLE_BIT | ((1u << count) - 1);
}

static bool pmuv3_is_reserved(const Pmuv3 *pmu, unsigned n)
{
    return !(pmuv3_visible_counters(pmu, 0) >> n & 1);
}

/* The counters whose global enable is set. */
static uint32_t pmuv3_switched_on(const Pmuv3 *pmu)
{
    uint32_t shared = pmuv3_visible_counters(pmu, 0);

    return (pmu->regs.pmcr & PMCR_E ? shared : 0) |
           (pmu->regs.mdcr_el2 & MDCR_HPME
                ? pmuv3_visible_counters(pmu, 2) & ~shared
                : 0);
}

static bool pmuv3_is_prohibited_at_el2(const Pmuv3 *pmu, unsigned n)
{
    if (n == PMUV3_CYCLE_COUNTER) {
        return (pmu->regs.mdcr_el2 & MDCR_HPMD && pmu->regs.pmcr & PMCR_DP) ||
               (pmu->regs.mdcr_el2 & MDCR_HCCD && pmu->has_long_counters);
    }
    return pmu->regs.mdcr_el2 & MDCR_HPMD && !pmuv3_is_reserved(pmu, n);
}

/* A bit for each exception level at which counter @n now counts. */
static unsigned pmuv3_levels_of(const Pmuv3 *pmu, unsigned n)
{
    uint32_t type = pmu->regs.pmevtyper[n];

    if (!((pmu->regs.pmcnten & pmuv3_switched_on(pmu)) >> n & 1)) {
        return 0;
    }
    return !(type & PMEVTYPER_U) << 0 | !(type & PMEVTYPER_P) << 1 |
           (type & PMEVTYPER_NSH && !pmuv3_is_prohibited_at_el2(pmu, n)) << 2;
}

static uint64_t pmuv3_width_mask(const Pmuv3 *pmu, unsigned n)
{
    return n == PMUV3_CYCLE_COUNTER || pmu->has_long_counters ? UINT64_MAX
                                                              : UINT32_MAX;
}

/* The bits whose carry is an overflow. */
static uint64_t pmuv3_overflow_mask(const Pmuv3 *pmu, unsigned n)
{
    bool is_long = pmu->regs.pmcr & PMCR_LP;

    if (n == PMUV3_CYCLE_COUNTER) {
        is_long = pmu->regs.pmcr & PMCR_LC;
    } else if (pmuv3_is_reserved(pmu, n)) {
        is_long = pmu->regs.mdcr_el2 & MDCR_HLP;
    }
    return is_long ? pmuv3_width_mask(pmu, n) : UINT32_MAX;
}

/* How many events counter @n can take without an overflow. */
static uint64_t pmuv3_headroom(const Pmuv3 *pmu, unsigned n)
{
    return ~pmu->regs.pmevcntr[n] & pmuv3_overflow_mask(pmu, n);
}

static bool pmuv3_counts_event(const Pmuv3 *pmu, unsigned n, uint32_t code)
{
    return n < pmuv3_event_counters(pmu) &&
           (pmu->regs.pmevtyper[n] & PMEVTYPER_EVTCOUNT) == code;
}

/* Return whether the counter overflowed. */
static bool pmuv3_add(Pmuv3 *pmu, unsigned n, uint64_t events)
{
    bool overflows = events > pmuv3_headroom(pmu, n);

    pmu->regs.pmevcntr[n] =
        (pmu->regs.pmevcntr[n] + events) & pmuv3_width_mask(pmu, n);
    if (!overflows) {
        return false;
    }
    pmu->regs.pmovs |= 1u << n;
    if (n % 2 == 0 && pmuv3_overflow_mask(pmu, n) == UINT32_MAX &&
        pmuv3_counts_event(pmu, n + 1, PMUV3_CHAIN) &&
        pmuv3_levels_of(pmu, n + 1)) {
        pmuv3_add(pmu, n + 1, 1);
    }
    return true;
}

static bool pmuv3_is_divided(const Pmuv3 *pmu, unsigned n)
{
    return n == PMUV3_CYCLE_COUNTER &&
           (pmu->regs.pmcr & (PMCR_D | PMCR_LC)) == PMCR_D;
}

/* Returns whether a hold has just ended. */
static bool pmuv3_count_hold(Pmuv3 *pmu)
{
    uint64_t retired;

    if (!pmu->hold.left) {
        return false;
    }
    retired = meter_take(&pmu->hold.meter, &pmu->units->retire);
    pmu->hold.left -= retired < pmu->hold.left ? retired : pmu->hold.left;
    return !pmu->hold.left;
}

void pmuv3_hold(Pmuv3 *pmu, uint64_t instructions)
{
    pmu->hold.left = instructions;
    meter_start(&pmu->hold.meter, &pmu->units->retire, SIGNALS(INSTRUCTIONS),
                ALL_LEVELS);
}

static void pmuv3_depart(Unit *unit, const Flow *flow)
{
    Pmuv3 *pmu = (Pmuv3 *)unit;

    if (flow->kind != FLOW_EXCEPTION_RETURN) {
        return;
    }
    if (pmuv3_interrupt_level(pmu)) {
        pmu->hold.futile_returns++;
    } else if (!pmu->hold.left) {
        pmu->hold.futile_returns = 0;
    }
}

bool pmuv3_count(Pmuv3 *pmu)
{
    bool released = pmuv3_count_hold(pmu), overflowed = false;
    bool was_idle = !pmu->hold.left && !pmuv3_interrupt_level(pmu);

    FOR_EACH_COUNTER (n, pmu->metered) {
        uint64_t events = meter_take(&pmu->meters[n], &pmu->units->retire);

        if (pmuv3_is_divided(pmu, n)) {
            events += pmu->regs.undivided_cycles;
            pmu->regs.undivided_cycles = events % CYCLE_DIVISOR;
            events /= CYCLE_DIVISOR;
        }
        overflowed |= pmuv3_add(pmu, n, events);
    }
    if (overflowed && was_idle &&
        pmu->hold.futile_returns >= MAX_FUTILE_RETURNS) {
        pmuv3_hold(pmu, HOLD_INSTRUCTIONS);
        pmu->host->limit(pmu, PMUV3_LIMIT_THROTTLING);
    }
    return overflowed || released;
}

static bool pmuv3_plan(Unit *unit, Retire *r)
{
    Pmuv3 *pmu = (Pmuv3 *)unit;
    bool due = pmuv3_count(pmu);

    if (pmu->hold.left) {
        budget_add(r, &pmu->hold.meter, pmu->hold.left);
    }
    FOR_EACH_COUNTER (n, pmu->metered) {
        uint64_t room = pmuv3_headroom(pmu, n);
        uint64_t distance = (room < UINT32_MAX ? room : UINT32_MAX) + 1;

        if (pmuv3_is_divided(pmu, n)) {
            distance = distance * CYCLE_DIVISOR -
                       pmu->regs.undivided_cycles % CYCLE_DIVISOR;
        }
        budget_add(r, &pmu->meters[n], distance);
    }
    return due;
}

static void pmuv3_serve(Unit *unit)
{
    Pmuv3 *pmu = (Pmuv3 *)unit;

    pmu->host->update_interrupt(pmu);
}

static void pmuv3_flow(Unit *unit, const Flow *flow)
{
    Pmuv3 *pmu = (Pmuv3 *)unit;

    FOR_EACH_COUNTER (n, flow->to_aarch32 ? pmu->metered : 0) {
        if (pmu->meters[n].levels >> flow->to_level & 1) {
            pmu->host->limit(pmu, PMUV3_LIMIT_AARCH32);
        }
    }
}

static Signals pmuv3_signals_of(Pmuv3 *pmu, unsigned n)
{
    uint32_t code = pmu->regs.pmevtyper[n] & PMEVTYPER_EVTCOUNT;
    const PmuEvent *event;

    if (n == PMUV3_CYCLE_COUNTER) {
        return SIGNALS(CYCLES);
    }
    event = core_find_event(pmu->core, code);
    if (event && !timing_counts(&pmu->units->retire.timing, event->signals)) {
        event = NULL;
    }
    if (!event && code != PMUV3_SW_INCR && code != PMUV3_CHAIN) {
        pmu->host->unmodelled(pmu, code);
    }
    return event ? event->signals : 0;
}

uint32_t pmuv3_pmceid(const Core *core, unsigned number)
{
    uint32_t first =
        number / 2 * EXTENDED_EVENTS + number % 2 * EVENTS_PER_PMCEID;
    uint32_t bits = 0;

    for (uint32_t code = first; code < first + EVENTS_PER_PMCEID; code++) {
        const PmuEvent *event = core_find_event(core, code);

        if ((event && event->signals) || code == PMUV3_SW_INCR ||
            code == PMUV3_CHAIN) {
            bits |= 1u << (code - first);
        }
    }
    return bits;
}

void pmuv3_restart(Pmuv3 *pmu)
{
    pmu->metered = 0;
    FOR_EACH_COUNTER (n, pmu->regs.pmcnten) {
        unsigned levels = pmuv3_levels_of(pmu, n);
        Signals signals = levels ? pmuv3_signals_of(pmu, n) : 0;

        if (pmuv3_counts_event(pmu, n, PMUV3_SAMPLE_POP)) {
            levels &= pmu->profiled_levels;
        }
        if (signals) {
            meter_start(&pmu->meters[n], &pmu->units->retire, signals, levels);
            pmu->metered |= 1u << n;
        }
    }
    units_replan(pmu->units);
}

bool pmuv3_interrupt_level(const Pmuv3 *pmu)
{
    return !pmu->hold.left &&
           pmu->regs.pmovs & pmu->regs.pminten & pmuv3_switched_on(pmu);
}

void pmuv3_follow_profiling(Pmuv3 *pmu, unsigned levels)
{
    if (pmuv3_count(pmu)) {
        pmu->host->update_interrupt(pmu);
    }
    pmu->profiled_levels = levels;
    pmuv3_restart(pmu);
}

bool pmuv3_has_overflowed(const Pmuv3 *pmu, bool reserved)
{
    uint32_t shared = pmuv3_visible_counters(pmu, 0);

    return pmu->regs.pmovs & ~CYCLE_BIT & (reserved ? ~shared : shared);
}

void pmuv3_reset(Pmuv3 *pmu)
{
    pmu->regs = (Pmuv3Registers){.mdcr_el2 = pmuv3_event_counters(pmu)};
    pmu->hold = (Pmuv3Hold){0};
    pmuv3_restart(pmu);
}

void pmuv3_init(Pmuv3 *pmu)
{
    static const UnitOps ops = {
        .plan = pmuv3_plan,
        .serve = pmuv3_serve,
        .flow = pmuv3_flow,
        .depart = pmuv3_depart,
    };

    pmu->unit.ops = &ops;
    units_add(pmu->units, &pmu->unit);
    pmuv3_reset(pmu);
}

uint64_t pmuv3_read(Pmuv3 *pmu, unsigned el, Pmuv3Register reg,
                    unsigned counter)
{
    uint32_t visible = pmuv3_visible_counters(pmu, el);

    pmuv3_count(pmu);
    switch (reg) {
    case PMUV3_PMCR:
        return (pmu->pmcr_id & ~PMCR_N) | pmu->regs.pmcr |
               REG_PUT(PMCR_N, __builtin_popcount(visible) - 1);
    case PMUV3_PMCNTENSET:
    case PMUV3_PMCNTENCLR:
        return pmu->regs.pmcnten & visible;
    case PMUV3_PMINTENSET:
    case PMUV3_PMINTENCLR:
        return pmu->regs.pminten & visible;
    case PMUV3_PMOVSSET:
    case PMUV3_PMOVSCLR:
        return pmu->regs.pmovs & visible;
    case PMUV3_PMEVCNTR:
        return visible >> counter & 1 ? pmu->regs.pmevcntr[counter] : 0;
    case PMUV3_PMEVTYPER:
        return visible >> counter & 1 ? pmu->regs.pmevtyper[counter] : 0;
    default:
        return 0;
    }
}

static void pmuv3_write_pmcr(Pmuv3 *pmu, uint32_t visible, uint32_t value)
{
    uint32_t cleared = (value & PMCR_P ? visible & ~CYCLE_BIT : 0) |
                       (value & PMCR_C ? CYCLE_BIT : 0);

    FOR_EACH_COUNTER (n, cleared) {
        pmu->regs.pmevcntr[n] = 0;
    }
    pmu->regs.pmcr = value & (PMCR_E | PMCR_D | PMCR_DP | PMCR_LC |
                              (pmu->has_long_counters ? PMCR_LP : 0));
}

static void pmuv3_increment(Pmuv3 *pmu, unsigned el, uint32_t counters)
{
    FOR_EACH_COUNTER (n, counters) {
        if (pmuv3_counts_event(pmu, n, PMUV3_SW_INCR) &&
            pmuv3_levels_of(pmu, n) >> el & 1) {
            pmuv3_add(pmu, n, 1);
        }
    }
}

static uint32_t pmuv3_type_mask(const Pmuv3 *pmu, unsigned n)
{
    return PMEVTYPER_U | PMEVTYPER_P | (pmu->has_el2 ? PMEVTYPER_NSH : 0) |
           (n == PMUV3_CYCLE_COUNTER ? 0 : PMEVTYPER_EVTCOUNT);
}

void pmuv3_write(Pmuv3 *pmu, unsigned el, Pmuv3Register reg, unsigned counter,
                 uint64_t value)
{
    uint32_t visible = pmuv3_visible_counters(pmu, el);
    uint32_t bits = value & visible;

    pmuv3_count(pmu);
    switch (reg) {
    case PMUV3_PMCR:
        pmuv3_write_pmcr(pmu, visible, value);
        break;
    case PMUV3_PMCNTENSET:
        pmu->regs.pmcnten |= bits;
        break;
    case PMUV3_PMCNTENCLR:
        pmu->regs.pmcnten &= ~bits;
        break;
    case PMUV3_PMINTENSET:
        pmu->regs.pminten |= bits;
        break;
    case PMUV3_PMINTENCLR:
        pmu->regs.pminten &= ~bits;
        break;
    case PMUV3_PMOVSSET:
        pmu->regs.pmovs |= bits;
        break;
    case PMUV3_PMOVSCLR:
        pmu->regs.pmovs &= ~bits;
        break;
    case PMUV3_PMSWINC:
        pmuv3_increment(pmu, el, bits);
        break;
    case PMUV3_PMEVCNTR:
        if (visible >> counter & 1) {
            pmu->regs.pmevcntr[counter] =
                value & pmuv3_width_mask(pmu, counter);
        }
        break;
    case PMUV3_PMEVTYPER:
        if (visible >> counter & 1) {
            pmu->regs.pmevtyper[counter] =
                value & pmuv3_type_mask(pmu, counter);
        }
        break;
    case PMUV3_MDCR_EL2:
        pmu->regs.mdcr_el2 = value;
        break;
    }
    pmuv3_restart(pmu);
}
