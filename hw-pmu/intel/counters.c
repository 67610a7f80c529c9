/*
 * The counters. A general counter counts the event that its IA32_PERFEVTSEL
 * selects, and a fixed counter always the same one. Either runs only in the
 * rings that it is enabled for, while IA32_PERF_GLOBAL_CTRL enables it too and
 * the counters are not frozen.
 *
 * A counter that wraps sets its bit in IA32_PERF_GLOBAL_STATUS. It may then
 * write a PEBS record, and may raise the performance monitoring interrupt
 * (PMI), which can freeze the counters and the LBR.
 *
 * Intel's Software Developer's Manual, volume 3B: "Architectural Performance
 * Monitoring", up to "Architectural Performance Monitoring Version 5".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/pmu.h"

#include <glib.h>
#include <string.h>

#include "hw-pmu/intel/bts.h"
#include "hw-pmu/intel/events.h"
#include "hw-pmu/intel/lbr.h"
#include "hw-pmu/intel/pebs.h"
#include "hw-pmu/intel/pt/trace.h"
#include "hw-pmu/intel/reference.h"

#define EVTSEL_THRESHOLD (EVTSEL_CMASK | EVTSEL_INV | EVTSEL_E)

static unsigned intel_levels(bool kernel, bool user)
{
    return kernel << LEVEL_KERNEL | user << LEVEL_USER;
}

static CounterSetup intel_decode_general(IntelPmu *pmu, uint64_t evtsel)
{
    const IntelCore *core = pmu->core;
    CounterSetup setup = {
        .interrupts = evtsel & EVTSEL_INT,
        .adaptive = evtsel & EVTSEL_ADAPTIVE_RECORD,
    };
    uint16_t code = evtsel & EVTSEL_CODE;
    const PmuEvent *event;
    uint64_t selector;

    if (!(evtsel & EVTSEL_EN) || !code) {
        return setup;
    }
    event = core_find_event(&core->core, code | (evtsel & EVTSEL_THRESHOLD));
    if (!event) {
        event = core_find_event(&core->core, code);
        setup.thresholded = evtsel & (EVTSEL_CMASK | EVTSEL_E);
    }
    if (!event) {
        pmu->host->unmodelled(pmu, code, 0);
        return setup;
    }
    setup.times_stores = code == core->pebs.store_event;
    setup.signals = intel_event_signals(core, event, &pmu->regs);
    selector = intel_event_selector(core, event, &pmu->regs);
    if (!setup.signals && selector) {
        pmu->host->unmodelled(pmu, code, selector);
    }
    if (setup.thresholded && intel_threshold_signals(setup.signals, evtsel)) {
        setup.signals = intel_threshold_signals(setup.signals, evtsel);
        setup.thresholded = false;
    }
    if (!timing_counts(&pmu->units->retire.timing, setup.signals)) {
        pmu->host->unmodelled(pmu, code, selector);
        setup.signals = 0;
    }
    setup.levels = intel_levels(evtsel & EVTSEL_OS, evtsel & EVTSEL_USR);
    return setup;
}

static CounterSetup intel_decode_fixed(const IntelPmu *pmu, unsigned n)
{
    uint64_t control = pmu->regs.fixed_ctrl >> FIXED_STRIDE * n;

    return (CounterSetup){
        .signals = core_find_event(&pmu->core->core, FIXED_EVENT(n))->signals,
        .levels = intel_levels(control & FIXED_EN_OS, control & FIXED_EN_USR),
        .interrupts = control & FIXED_EN_PMI,
        .adaptive = control & FIXED_ADAPTIVE_RECORD,
    };
}

void intel_pmu_decode(IntelPmu *pmu)
{
    Observer *observer = &pmu->units->retire.timing.observer;

    FOR_EACH_COUNTER (i, intel_pmu_all_counters(pmu)) {
        pmu->counters[i].setup =
            i < FIRST_FIXED ? intel_decode_general(pmu, pmu->regs.evtsel[i])
                            : intel_decode_fixed(pmu, i - FIRST_FIXED);
    }
    observer->slow_load_cycles = pmu->regs.pebs_ld_lat;
    observer->late_cycles =
        REG_GET(pmu->regs.pebs_frontend, FRONTEND_IDQ_BUBBLE_LENGTH);
}

static void intel_start_meters(IntelPmu *pmu)
{
    bool frozen = pmu->regs.global_status & STATUS_CTR_FRZ;
    uint64_t enabled = frozen ? 0 : pmu->regs.global_ctrl;
    uint64_t metrics = GLOBAL_PERF_METRICS | intel_counter_bit(SLOTS_COUNTER);
    Retire *r = &pmu->units->retire;
    Signals all = 0;

    pmu->running = 0;
    FOR_EACH_COUNTER (i, enabled & intel_pmu_all_counters(pmu)) {
        IntelCounter *counter = &pmu->counters[i];
        const CounterSetup *setup = &counter->setup;

        if (setup->levels) {
            pmu->running |= intel_counter_bit(i);
            all |= setup->signals;
            meter_start(&counter->events, r, setup->signals, setup->levels);
        }
        if (setup->thresholded) {
            meter_start(&counter->cycles, r, SIGNALS(CYCLES), setup->levels);
        }
    }
    reference_start(pmu, all & SIGNALS_BANK(BANK_CLOCK));
    topdown_start(&pmu->topdown, r,
                  (enabled & metrics) == metrics
                      ? pmu->counters[SLOTS_COUNTER].setup.levels
                      : 0);
    meter_start(&pmu->overflows.skid_meter, r, SIGNALS(INSTRUCTIONS),
                pmu->overflows.skidding ? BOTH_LEVELS : 0);
}

void intel_pmu_restart(IntelPmu *pmu)
{
    intel_start_meters(pmu);
    units_replan(pmu->units);
}

static bool intel_counts_cycles(Signals signals)
{
    return signals >= SIGNALS_BANK(BANK_GAUGES) ||
           signals_within(signals,
                          SIGNAL_RANGE(CODE_CACHE_STALLS, FENCE_CYCLES) |
                              SIGNAL_RANGE(BACKEND_CYCLES, BUS_CYCLES));
}

static void intel_advance_counter(IntelPmu *pmu, int i)
{
    Retire *r = &pmu->units->retire;
    IntelCounter *counter = &pmu->counters[i];
    uint64_t gain = meter_take(&counter->events, r);
    uint64_t *value = &pmu->regs.counter[i];

    if (counter->setup.thresholded) {
        unsigned rate = intel_counts_cycles(counter->setup.signals)
                            ? 1
                            : r->timing.core.width;

        gain = threshold_count(&counter->threshold, pmu->regs.evtsel[i], rate,
                               gain, meter_take(&counter->cycles, r));
    }
    *value += gain;
    if (*value > COUNTER_MASK ||
        (gain && pmu->overflows.retrying & intel_counter_bit(i))) {
        *value &= COUNTER_MASK;
        pmu->overflows.unserved |= intel_counter_bit(i);
    }
}

void intel_pmu_count(IntelPmu *pmu)
{
    IntelOverflows *overflows = &pmu->overflows;
    Retire *r = &pmu->units->retire;
    uint64_t skidded = meter_take(&overflows->skid_meter, r);

    overflows->skid_left -= MIN(overflows->skid_left, skidded);
    reference_update(pmu);
    FOR_EACH_COUNTER (i, pmu->running) {
        intel_advance_counter(pmu, i);
    }
    if (topdown_update(&pmu->topdown, r)) {
        overflows->unserved |= GLOBAL_PERF_METRICS;
    }
}

static void intel_stop_after_each_insn(Retire *r, unsigned levels)
{
    budget_add(r, &(Meter){SIGNALS(INSTRUCTIONS), levels, 0}, 1);
}

static bool intel_counters_plan(Unit *unit, Retire *r)
{
    IntelPmu *pmu = INTEL_PMU_OF(unit, counter_unit);
    const IntelOverflows *overflows = &pmu->overflows;

    intel_pmu_count(pmu);
    FOR_EACH_COUNTER (i, pmu->running) {
        const IntelCounter *counter = &pmu->counters[i];
        unsigned levels = counter->setup.levels;

        budget_add(r, &counter->events,
                   overflows->retrying & intel_counter_bit(i)
                       ? 1
                       : COUNTER_MASK + 1 - pmu->regs.counter[i]);
        if (counter->setup.thresholded) {
            intel_stop_after_each_insn(r, levels);
        }
        if (counter->setup.thresholded || pebs_needs_addresses(pmu, i)) {
            budget_need_model(r, levels);
        }
    }
    if (overflows->unserved || (overflows->skidding && !overflows->skid_left)) {
        intel_stop_after_each_insn(r, BOTH_LEVELS);
        return true;
    }
    if (overflows->skidding) {
        budget_add(r, &overflows->skid_meter, overflows->skid_left);
    }
    return false;
}

/* The status bits whose overflow is to interrupt. */
static uint64_t intel_interrupt_enables(const IntelPmu *pmu)
{
    uint64_t enabled =
        pmu->counters[SLOTS_COUNTER].setup.interrupts ? GLOBAL_PERF_METRICS : 0;

    FOR_EACH_COUNTER (i, intel_pmu_all_counters(pmu)) {
        enabled |= pmu->counters[i].setup.interrupts ? intel_counter_bit(i) : 0;
    }
    return enabled;
}

static void intel_raise_pmi(IntelPmu *pmu, uint64_t causes)
{
    IntelRegisters *regs = &pmu->regs;

    if (regs->debugctl & DEBUGCTL_FREEZE_LBRS_ON_PMI) {
        regs->global_status |= STATUS_LBR_FRZ;
    }
    if (regs->debugctl & DEBUGCTL_FREEZE_PERFMON_ON_PMI) {
        regs->global_status |= STATUS_CTR_FRZ;
    }
    if (!pmu->host->interrupt(pmu)) {
        pmu->overflows.latched |= causes;
    }
}

/* A freeze only lessens the needs, so the running block's code will still do.
 */
void intel_pmu_interrupt(IntelPmu *pmu, uint64_t causes)
{
    intel_pmu_count(pmu);
    pmu->regs.global_status |= causes;
    intel_raise_pmi(pmu, causes);
    intel_start_meters(pmu);
}

/* Set status bits, write PEBS records, and interrupt. */
static void intel_counters_serve(Unit *unit)
{
    IntelPmu *pmu = INTEL_PMU_OF(unit, counter_unit);
    IntelOverflows *overflows = &pmu->overflows;
    bool in_shadow = pmu->host->begin_service(pmu);
    uint64_t causes = overflows->unserved & intel_interrupt_enables(pmu);

    pmu->regs.global_status |= overflows->unserved;
    overflows->armed &= ~overflows->unserved;
    overflows->retrying &= ~overflows->unserved;
    if (pebs_sample(pmu, overflows->unserved & pmu->regs.pebs_enable)) {
        pmu->regs.global_status |= STATUS_OVFBUF;
        causes |= STATUS_OVFBUF;
    }
    overflows->unserved = 0;

    /* An overflow during the skid of another shares its interrupt. */
    if (causes && !overflows->skidding) {
        overflows->skid_left = pmu->skid;
    }
    overflows->skidding |= causes;
    if (overflows->skidding && !overflows->skid_left) {
        if (in_shadow) {
            overflows->skid_left = 1;
        } else {
            intel_raise_pmi(pmu, overflows->skidding);
            overflows->skidding = 0;
        }
    }
    intel_start_meters(pmu);
}

/*
 * Linux enables its counters a little before it unmasks. An interrupt from in
 * between is kept, or that counter would never be reloaded.
 */
void intel_pmu_unmasked(IntelPmu *pmu)
{
    if (pmu->overflows.latched & pmu->regs.global_status) {
        pmu->host->interrupt(pmu);
    }
    pmu->overflows.latched = 0;
}

void intel_pmu_reset(IntelPmu *pmu)
{
    pt_reset(pmu);
    pmu->regs = (IntelRegisters){
        .global_ctrl = GLOBAL_COUNTERS(pmu->core->general_counters, 0),
        .lbr_depth = pmu->core->lbr_entries,
        .pt.output_mask_ptrs = RTIT_OUTPUT_LOWER_MASK,
    };
    memset(pmu->counters, 0, sizeof(pmu->counters));
    pmu->overflows = (IntelOverflows){0};
    pmu->topdown = (Topdown){.has_parts = pmu->core->has_metrics_level_2};
    pmu->lbr_cycles = 0;
    timing_reset(&pmu->units->retire.timing);
    intel_pmu_decode(pmu);
    intel_pmu_restart(pmu);
}

void intel_pmu_init(IntelPmu *pmu)
{
    static const UnitOps counter_ops = {
        .plan = intel_counters_plan,
        .serve = intel_counters_serve,
    };
    const IntelCore *core = pmu->core;

    g_assert(core->general_counters <= MAX_GENERAL_COUNTERS &&
             core->fixed_counters <= MAX_FIXED_FUNCTION_COUNTERS &&
             core->lbr_entries <= MAX_LBR_ENTRIES);
    pmu->counter_unit.ops = &counter_ops;
    pmu->lbr_unit.ops = &lbr_unit_ops;
    pmu->reference_unit.ops = &reference_unit_ops;
    pmu->bts_unit.ops = &bts_unit_ops;
    pmu->pt_unit = (Unit){&pt_unit_ops, .atoms = &pmu->pt.packets.tnt};
    units_add(pmu->units, &pmu->counter_unit);
    units_add(pmu->units, &pmu->lbr_unit);
    units_add(pmu->units, &pmu->reference_unit);
    units_add(pmu->units, &pmu->bts_unit);
    units_add(pmu->units, &pmu->pt_unit);
    intel_pmu_reset(pmu);
}
