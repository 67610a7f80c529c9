/*
 * The counters: what each counts, when it runs, and what its overflow does.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/pmu.h"

#include <glib.h>
#include <string.h>

#include "hw-pmu/intel/events.h"
#include "hw-pmu/intel/lbr.h"
#include "hw-pmu/intel/pebs.h"

#define EVTSEL_THRESHOLD (EVTSEL_CMASK | EVTSEL_INV | EVTSEL_EDGE)

static unsigned levels_of(bool kernel, bool user)
{
    return kernel << LEVEL_KERNEL | user << LEVEL_USER;
}

static CounterSetup decode_general(IcelakePmu *pmu, uint64_t evtsel)
{
    CounterSetup setup = {
        .interrupts = evtsel & EVTSEL_INT,
        .adaptive = evtsel & EVTSEL_ADAPTIVE,
    };
    uint16_t code = evtsel & EVTSEL_CODE;
    const PmuEvent *event;

    if (!(evtsel & EVTSEL_EN) || !code) {
        return setup;
    }
    event = icelake_find_event(code | (evtsel & EVTSEL_THRESHOLD));
    if (!event) {
        event = icelake_find_event(code);
        setup.thresholded = evtsel & (EVTSEL_CMASK | EVTSEL_EDGE);
    }
    if (!event) {
        pmu->host->unmodelled(pmu, code, 0);
        return setup;
    }
    setup.signals = icelake_event_signals(event, &pmu->regs);
    if (!setup.signals && icelake_offcore_response(event, &pmu->regs)) {
        pmu->host->unmodelled(pmu, code,
                              icelake_offcore_response(event, &pmu->regs));
    }
    setup.levels = levels_of(evtsel & EVTSEL_OS, evtsel & EVTSEL_USR);
    return setup;
}

static CounterSetup decode_fixed(uint64_t fixed_ctrl, int n)
{
    uint64_t control = fixed_ctrl >> 4 * n;

    return (CounterSetup){
        .signals = icelake_find_event(FIXED_EVENT(n))->signals,
        .levels = levels_of(control & FIXED_OS, control & FIXED_USR),
        .interrupts = control & FIXED_PMI,
        .adaptive = control & FIXED_ADAPTIVE,
    };
}

void icelake_decode(IcelakePmu *pmu)
{
    for (int i = 0; i < COUNTERS; i++) {
        pmu->counters[i].setup =
            i < GENERAL_COUNTERS
                ? decode_general(pmu, pmu->regs.evtsel[i])
                : decode_fixed(pmu->regs.fixed_ctrl, i - GENERAL_COUNTERS);
    }
    pmu->retire->timing.slow_load_cycles =
        MAX(pmu->regs.pebs_ld_lat, TIMING_L1_LATENCY);
}

static bool wants_service(const IcelakePmu *pmu)
{
    return pmu->overflowed || (pmu->skidding && !pmu->skid_left);
}

static void stop_after_each_insn(Retire *r, unsigned levels)
{
    budget_add(r, &(Meter){SIGNALS(INSTRUCTIONS), levels, 0}, 1);
}

static void plan(IcelakePmu *pmu)
{
    Retire *r = pmu->retire;

    budget_begin(r);
    for (uint64_t rest = pmu->running; rest; rest &= rest - 1) {
        int i = first_counter(rest);
        IcelakeCounter *counter = &pmu->counters[i];
        unsigned levels = counter->setup.levels;

        budget_add(r, &counter->events,
                   pmu->retrying & counter_bit(i)
                       ? 1
                       : COUNTER_MASK + 1 - pmu->regs.counter[i]);
        if (counter->setup.thresholded) {
            stop_after_each_insn(r, levels);
        }
        if (counter->setup.thresholded || pebs_needs_addresses(pmu, i)) {
            budget_need(r, levels, TIER_MODEL);
        }
    }
    if (wants_service(pmu)) {
        stop_after_each_insn(r, BOTH_LEVELS);
    } else if (pmu->skidding) {
        budget_add(r, &pmu->skid_meter, pmu->skid_left);
    }
    lbr_plan(pmu);
}

void icelake_restart(IcelakePmu *pmu)
{
    bool frozen = pmu->regs.global_status & STATUS_COUNTERS_FROZEN;
    uint64_t enabled = frozen ? 0 : pmu->regs.global_ctrl;
    uint64_t metrics = GLOBAL_METRICS | counter_bit(SLOTS_COUNTER);
    Retire *r = pmu->retire;

    pmu->running = 0;
    for (uint64_t rest = enabled & GLOBAL_COUNTERS; rest; rest &= rest - 1) {
        int i = first_counter(rest);
        IcelakeCounter *counter = &pmu->counters[i];
        const CounterSetup *setup = &counter->setup;

        if (setup->levels) {
            pmu->running |= counter_bit(i);
            meter_start(&counter->events, r, setup->signals, setup->levels);
        }
        if (setup->thresholded) {
            meter_start(&counter->cycles, r, SIGNALS(CYCLES), setup->levels);
        }
    }
    topdown_start(&pmu->topdown, r,
                  (enabled & metrics) == metrics
                      ? pmu->counters[SLOTS_COUNTER].setup.levels
                      : 0);
    meter_start(&pmu->skid_meter, r, SIGNALS(INSTRUCTIONS),
                pmu->skidding ? BOTH_LEVELS : 0);
    plan(pmu);
}

void icelake_reset(IcelakePmu *pmu)
{
    memset(&pmu->regs, 0, sizeof(*pmu) - offsetof(IcelakePmu, regs));
    pmu->regs.global_ctrl = counter_bit(GENERAL_COUNTERS - 1) * 2 - 1;
    timing_reset(&pmu->retire->timing);
    icelake_decode(pmu);
    icelake_restart(pmu);
}

static void advance(IcelakePmu *pmu, int i)
{
    IcelakeCounter *counter = &pmu->counters[i];
    uint64_t gain = meter_take(&counter->events, pmu->retire);
    uint64_t *value = &pmu->regs.counter[i];

    if (counter->setup.thresholded) {
        unsigned rate =
            counter->setup.signals & SIGNALS_IN_CYCLES ? 1 : ICELAKE_WIDTH;

        gain = threshold_count(&counter->threshold, pmu->regs.evtsel[i], rate,
                               gain, meter_take(&counter->cycles, pmu->retire));
    }
    *value += gain;
    if (*value > COUNTER_MASK || (gain && pmu->retrying & counter_bit(i))) {
        *value &= COUNTER_MASK;
        pmu->overflowed |= counter_bit(i);
    }
}

bool icelake_update(IcelakePmu *pmu)
{
    uint64_t skidded = meter_take(&pmu->skid_meter, pmu->retire);

    pmu->skid_left -= MIN(pmu->skid_left, skidded);
    for (uint64_t rest = pmu->running; rest; rest &= rest - 1) {
        advance(pmu, first_counter(rest));
    }
    if (topdown_update(&pmu->topdown, pmu->retire)) {
        pmu->overflowed |= GLOBAL_METRICS;
    }
    plan(pmu);
    return wants_service(pmu);
}

/* Those of these status bits whose overflow is to interrupt. */
static uint64_t interrupting(const IcelakePmu *pmu, uint64_t overflowed)
{
    uint64_t enabled =
        pmu->counters[SLOTS_COUNTER].setup.interrupts ? GLOBAL_METRICS : 0;

    for (int i = 0; i < COUNTERS; i++) {
        enabled |= pmu->counters[i].setup.interrupts ? counter_bit(i) : 0;
    }
    return overflowed & enabled;
}

static void interrupt(IcelakePmu *pmu)
{
    IcelakeRegisters *regs = &pmu->regs;

    if (regs->debugctl & DEBUGCTL_FREEZE_LBRS_ON_PMI) {
        regs->global_status |= STATUS_LBR_FROZEN;
    }
    if (regs->debugctl & DEBUGCTL_FREEZE_PERFMON_ON_PMI) {
        regs->global_status |= STATUS_COUNTERS_FROZEN;
    }
    if (!pmu->host->interrupt(pmu)) {
        pmu->latched |= pmu->skidding;
    }
    pmu->skidding = 0;
}

void icelake_serve(IcelakePmu *pmu, bool in_shadow)
{
    uint64_t causes = interrupting(pmu, pmu->overflowed);

    pmu->regs.global_status |= pmu->overflowed;
    pmu->armed &= ~pmu->overflowed;
    pmu->retrying &= ~pmu->overflowed;
    if (pebs_sample(pmu, pmu->overflowed & pmu->regs.pebs_enable)) {
        pmu->regs.global_status |= STATUS_PEBS_THRESHOLD;
        causes |= STATUS_PEBS_THRESHOLD;
    }
    pmu->overflowed = 0;

    /* An overflow during the skid of another shares its interrupt. */
    if (causes && !pmu->skidding) {
        pmu->skid_left = pmu->skid;
    }
    pmu->skidding |= causes;
    if (pmu->skidding && !pmu->skid_left) {
        if (in_shadow) {
            pmu->skid_left = 1;
        } else {
            interrupt(pmu);
        }
    }
    icelake_restart(pmu);
}

void icelake_debug_exception(IcelakePmu *pmu)
{
    icelake_update(pmu);
    pmu->regs.debugctl &= ~(uint64_t)(DEBUGCTL_LBR | DEBUGCTL_BTF);
    icelake_restart(pmu);
}

/*
 * Linux enables its counters a little before it unmasks. An interrupt from in
 * between is kept, or that counter would never be reloaded.
 */
void icelake_unmasked(IcelakePmu *pmu)
{
    if (pmu->latched & pmu->regs.global_status) {
        pmu->host->interrupt(pmu);
    }
    pmu->latched = 0;
}
