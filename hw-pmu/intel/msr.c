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
#include "hw-pmu/intel/lbr.h"
#include "hw-pmu/intel/pt/msr.h"

/* RDPMC's selector has a type above the counter's index. */
#define RDPMC_TYPE_FIXED REG_BIT(30)
#define RDPMC_TYPE_METRICS REG_BIT(29)

/*
 * Software probes for these, to learn which PMU it has. Each raises #GP unless
 * the core's row has it, where QEMU would answer 0.
 */
static const MsrRange intel_probed_msrs[] = {
    {0x40, 0x47},     /* the LBRs of Core and Atom: sources */
    {0x60, 0x67},     /* and destinations */
    {0xc1, 0xca},     /* general counters */
    {0x186, 0x18f},   /* their selectors */
    {0x4c1, 0x4cf},   /* their full-width aliases */
    {0x309, 0x30f},   /* fixed counters */
    {0x329, 0x329},   /* PERF_METRICS */
    {0x3f7, 0x3f7},   /* PEBS_FRONTEND */
    {0x584, 0x587},   /* more address ranges for Processor Trace */
    {0x1db, 0x1dc},   /* the LBRs of P6 and NetBurst */
    {0x1c8, 0x1c9},   /* Skylake's LBR: filter and top */
    {0x680, 0x6df},   /* sources and destinations */
    {0xdc0, 0xdff},   /* and information */
    {0x14ce, 0x14cf}, /* the architectural LBR: control and depth */
    {0x1200, 0x123f}, /* information */
    {0x1500, 0x153f}, /* sources */
    {0x1600, 0x163f}, /* and destinations */
    {0x1900, 0x19ff}, /* the counters of version 6 */

    /* The cores have these counters, but they are not modelled. */
    {0x3f8, 0x3fa}, /* the package's residency in C3, C6 and C7 */
    {0x3fc, 0x3fe}, /* the core's */
    {0x60d, 0x60d}, /* the package's in C2 */
    {0x630, 0x632}, /* and in C8 to C10 */
    {0x64e, 0x64e}, /* MSR_PPERF */
    {0x660, 0x660}, /* the core's in C1 */
    {0, 0},
};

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

static MsrResult intel_no_such_msr(uint32_t msr)
{
    return intel_ranges_hold(intel_probed_msrs, msr) ? MSR_FAULTS : MSR_FOREIGN;
}

/* These count back from the newest entry. */
static bool intel_is_by_age(const MsrBlock *block)
{
    return block->first == IA32_LBR_0_FROM_IP ||
           block->first == IA32_LBR_0_TO_IP || block->first == IA32_LBR_0_INFO;
}

static bool intel_is_switched_off(const IntelPmu *pmu, const MsrBlock *block,
                                  uint32_t msr)
{
    return (pt_owns_msr(msr) && !pmu->has_pt) ||
           (intel_is_by_age(block) &&
            msr - block->first >= pmu->regs.lbr_depth);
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
    int n = (int)(msr - block->first);

    return (uint64_t *)((char *)&pmu->regs + block->offset) +
           (intel_is_by_age(block) ? (int)lbr_entry(pmu, n) : n);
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
    if (!lbr_offers_depth(pmu->core, pmu->regs.lbr_depth) ||
        pmu->regs.lbr_tos >= pmu->regs.lbr_depth) {
        return false;
    }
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
        return intel_no_such_msr(msr);
    }
    if (intel_is_switched_off(pmu, block, msr)) {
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
    if (msr == IA32_LBR_DEPTH && !lbr_offers_depth(pmu->core, value)) {
        return MISUSE_NOT_OFFERED;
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
        return intel_no_such_msr(msr);
    }
    if (intel_is_switched_off(pmu, block, msr)) {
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
    case IA32_LBR_CTL:
        lbr_set_control(pmu, value);
        break;
    case IA32_LBR_DEPTH:
        lbr_set_depth(pmu, value);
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
