/*
 * Software reaches the PMU through model-specific registers (MSRs), and can
 * read counters with RDPMC too. Writing a reserved bit or a read-only register
 * raises #GP, and so does any access to a register that the core lacks. The
 * core's row lists the registers. This file has those that do more than hold a
 * value.
 *
 * Intel's Software Developer's Manual, volume 3B: "Architectural Performance
 * Monitoring".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/msr.h"

#include <glib.h>

#include "hw-pmu/intel/cpuid.h"
#include "hw-pmu/intel/pt/msr.h"

/* RDPMC's selector has a type above the counter's index. */
#define RDPMC_TYPE_FIXED REG_BIT(30)
#define RDPMC_TYPE_METRICS REG_BIT(29)

static const MsrBlock *intel_find_block(const IntelCore *core, uint32_t msr)
{
    for (const MsrBlock *block = core->msrs; block->count; block++) {
        if (msr - block->first < block->count) {
            return block;
        }
    }
    return NULL;
}

static bool intel_ranges_hold(const MsrRange *ranges, uint32_t msr)
{
    while (ranges->last && (msr < ranges->first || msr > ranges->last)) {
        ranges++;
    }
    return ranges->last;
}

static MsrResult intel_no_such_msr(const IntelPmu *pmu, uint32_t msr)
{
    return intel_ranges_hold(pmu->core->absent, msr) ? MSR_FAULTS : MSR_FOREIGN;
}

static bool intel_is_switched_off(const IntelPmu *pmu, uint32_t msr)
{
    return pt_owns_msr(msr) && !pmu->has_pt;
}

/* The row's bits, less those that this CPU lacks. */
static uint64_t intel_writable_bits(const IntelPmu *pmu, const MsrBlock *block)
{
    switch (block->first) {
    case IA32_DEBUGCTL:
        return block->writable & ~(pmu->has_bts ? 0 : DEBUGCTL_BTS_FIELDS);
    case IA32_PERF_GLOBAL_STATUS_RESET:
    case IA32_PERF_GLOBAL_STATUS_SET:
        return block->writable & ~(pmu->has_pt ? 0 : STATUS_TRACE_TOPA_PMI);
    case IA32_RTIT_OUTPUT_BASE:
        return block->writable & REG_LOW_BITS(pmu->physical_bits);
    default:
        return block->writable;
    }
}

static uint64_t *intel_storage(IntelPmu *pmu, const MsrBlock *block,
                               uint32_t msr)
{
    return (uint64_t *)((char *)&pmu->regs + block->offset) +
           (msr - block->first);
}

/* The name of a block with several registers has one 0, for their number. */
char *intel_msr_name(const IntelCore *core, uint32_t msr)
{
    const MsrBlock *block = intel_find_block(core, msr);
    g_autofree char *number = g_strdup_printf("%u", msr - block->first);
    GString *name = g_string_new(block->name);

    g_string_replace(name, "0", number, 1);
    return g_string_free(name, false);
}

bool intel_msrs_are_valid(IntelPmu *pmu)
{
    for (const MsrBlock *block = pmu->core->msrs; block->count; block++) {
        bool checked =
            block->offset != MSR_DERIVED && block->writable != MSR_READ_ONLY;

        for (uint32_t n = 0; checked && n < block->count; n++) {
            if (*intel_storage(pmu, block, block->first + n) &
                ~intel_writable_bits(pmu, block)) {
                return false;
            }
        }
    }
    return pt_state_is_valid(pmu) && (pmu->has_pt || !pmu->regs.pt.ctl);
}

static uint64_t intel_global_inuse(const IntelPmu *pmu)
{
    uint64_t bits = pmu->regs.pebs_enable ? INUSE_PMI : 0;

    FOR_EACH_COUNTER (i, intel_pmu_all_counters(pmu)) {
        const CounterSetup *setup = &pmu->counters[i].setup;
        bool used = i < FIRST_FIXED ? pmu->regs.evtsel[i] & EVTSEL_EVENT_SELECT
                                    : setup->levels;

        bits |= (used ? intel_counter_bit(i) : 0) |
                (setup->interrupts ? INUSE_PMI : 0);
    }
    return bits;
}

static uint64_t intel_derive_msr(IntelPmu *pmu, uint32_t msr)
{
    switch (msr) {
    case PERF_METRICS:
        return topdown_read(&pmu->topdown);
    case IA32_PERF_CAPABILITIES:
        return pmu->core->capabilities;
    case IA32_PERF_GLOBAL_INUSE:
        return intel_global_inuse(pmu);
    case PLATFORM_INFO:
        return REG_PUT(PLATFORM_INFO_MAX_NON_TURBO_RATIO,
                       intel_bus_ratio(pmu->host->read_clock(pmu).hz));
    default:
        return 0;
    }
}

MsrResult intel_read_msr(IntelPmu *pmu, uint32_t msr, uint64_t *value)
{
    const MsrBlock *block = intel_find_block(pmu->core, msr);

    if (!block) {
        return intel_no_such_msr(pmu, msr);
    }
    if (intel_is_switched_off(pmu, msr)) {
        return MSR_FAULTS;
    }
    if (pt_owns_msr(msr)) {
        pt_update_msrs(pmu);
    }
    units_update(pmu->units);
    *value = block->offset == MSR_DERIVED ? intel_derive_msr(pmu, msr)
                                          : *intel_storage(pmu, block, msr);
    return MSR_DONE;
}

static bool intel_is_canonical(const IntelPmu *pmu, uint64_t address)
{
    int64_t top = (int64_t)address >> (pmu->address_bits - 1);

    return top == 0 || top == -1;
}

/* The rule that a write would break, or MISUSES. */
static IntelMisuse intel_judge_write(const IntelPmu *pmu, const MsrBlock *block,
                                     uint32_t msr, uint64_t value)
{
    bool is_address = msr == IA32_DS_AREA ||
                      (msr >= IA32_RTIT_ADDR0_A && msr <= IA32_RTIT_ADDR1_B);

    if (block->writable == MSR_READ_ONLY) {
        return MISUSE_READ_ONLY;
    }
    if (value & ~intel_writable_bits(pmu, block)) {
        return MISUSE_RESERVED_BITS;
    }
    if (is_address && !intel_is_canonical(pmu, value)) {
        return MISUSE_NOT_CANONICAL;
    }
    return pt_owns_msr(msr) ? pt_check_write(pmu, msr, value) : MISUSES;
}

MsrResult intel_check_write(IntelPmu *pmu, uint32_t msr, uint64_t value)
{
    const MsrBlock *block = intel_find_block(pmu->core, msr);
    IntelMisuse rule;

    if (!block) {
        if (value & EVTSEL_EN &&
            intel_ranges_hold(pmu->core->uncore_selectors, msr)) {
            pmu->host->uncore(pmu);
        }
        return intel_no_such_msr(pmu, msr);
    }
    if (intel_is_switched_off(pmu, msr)) {
        return MSR_FAULTS;
    }
    rule = intel_judge_write(pmu, block, msr, value);
    if (rule == MISUSES) {
        return MSR_DONE;
    }
    pmu->host->misuse(pmu, rule, msr, value);
    return MSR_FAULTS;
}

static void intel_write_counter(IntelPmu *pmu, int i, uint64_t value)
{
    pmu->regs.counter[i] = value & COUNTER_MASK;
    pmu->overflows.armed &= ~intel_counter_bit(i);
}

void intel_write_msr(IntelPmu *pmu, uint32_t msr, uint64_t value)
{
    const MsrBlock *block = intel_find_block(pmu->core, msr);
    int n = (int)(msr - block->first);

    intel_pmu_count(pmu);
    switch (block->first) {
    case IA32_PERF_GLOBAL_STATUS_RESET:
        pmu->regs.global_status &= ~value;
        break;
    case IA32_PERF_GLOBAL_STATUS_SET:
        pmu->regs.global_status |= value;
        break;
    case PERF_METRICS:
        topdown_write(&pmu->topdown, value, pmu->regs.counter[SLOTS_COUNTER]);
        break;
    case IA32_PMC0:
        /* This alias takes 32 bits, and extends their sign. */
        intel_write_counter(pmu, n, (int32_t)value);
        break;
    case IA32_A_PMC0:
        intel_write_counter(pmu, n, value);
        break;
    case IA32_FIXED_CTR0:
        intel_write_counter(pmu, FIRST_FIXED + n, value);
        break;
    case IA32_PERFEVTSEL0:
        pmu->counters[n].threshold = (Threshold){0};
        /* fall through */
    case IA32_FIXED_CTR_CTRL:
    case OFFCORE_RSP_0:
    case PEBS_LD_LAT:
    case PEBS_FRONTEND:
        *intel_storage(pmu, block, msr) = value;
        intel_pmu_decode(pmu);
        break;
    case IA32_RTIT_CTL:
    case IA32_RTIT_STATUS:
    case IA32_RTIT_OUTPUT_MASK_PTRS:
        pt_write_msr(pmu, msr, intel_storage(pmu, block, msr), value);
        break;
    default:
        *intel_storage(pmu, block, msr) = value;
        break;
    }
    pmu->overflows.retrying = pmu->overflows.armed & pmu->regs.pebs_enable;
    intel_pmu_restart(pmu);
}

MsrResult intel_rdpmc(IntelPmu *pmu, uint32_t selector, uint64_t *value)
{
    const IntelCore *core = pmu->core;
    uint32_t fixed = selector - RDPMC_TYPE_FIXED;

    if (selector < core->general_counters) {
        return intel_read_msr(pmu, IA32_PMC0 + selector, value);
    }
    if (fixed < core->fixed_counters) {
        return intel_read_msr(pmu, IA32_FIXED_CTR0 + fixed, value);
    }
    if (selector == RDPMC_TYPE_METRICS &&
        core->capabilities & CAPABILITIES_PERF_METRICS) {
        return intel_read_msr(pmu, PERF_METRICS, value);
    }
    return MSR_FAULTS;
}
