/*
 * RDMSR, WRMSR and RDPMC on the Ice Lake PMU: which registers exist, which
 * bits can be written, and the few that do more than hold a value.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/msr.h"

#include <glib.h>

/*
 * LBR format 5, trap-like PEBS with registers in record format 4, freezing in
 * SMM, full-width writes, adaptive PEBS on every counter, and PERF_METRICS.
 */
#define CAPABILITIES 0xf4c5

#define RDPMC_FIXED 0x40000000
#define RDPMC_METRICS 0x20000000

#define MSR_UNC_PERF_FIXED_CTRL 0x394
#define MSR_UNC_ARB_PERFEVTSEL0 0x3b2
#define MSR_UNC_ARB_PERFEVTSEL1 0x3b3

#define ANY UINT64_MAX
#define READ_ONLY 0
#define STATUS_BITS                                         \
    (GLOBAL_COUNTERS | GLOBAL_METRICS | STATUS_LBR_FROZEN | \
     STATUS_COUNTERS_FROZEN | UINT64_C(7) << 60)

typedef struct MsrBlock {
    uint32_t first;
    uint32_t count;
    const char *name;
    uint64_t writable;
    ptrdiff_t offset; /* in IcelakeRegisters, or DERIVED */
    bool selects;     /* it has a say in what some counter counts */
} MsrBlock;

#define DERIVED (-1)
#define AT(field) offsetof(IcelakeRegisters, field)
#define BLOCK(first, count, ...)          \
    {                                     \
        first, count, #first, __VA_ARGS__ \
    }

static const MsrBlock blocks[] = {
    BLOCK(IA32_PERF_GLOBAL_CTRL, 1, GLOBAL_COUNTERS | GLOBAL_METRICS,
          AT(global_ctrl), false),
    BLOCK(IA32_PERF_GLOBAL_STATUS, 1, READ_ONLY, AT(global_status), false),
    BLOCK(IA32_PERF_GLOBAL_STATUS_RESET, 1, STATUS_BITS | UINT64_C(1) << 63,
          DERIVED, false),
    BLOCK(IA32_PERF_GLOBAL_STATUS_SET, 1, STATUS_BITS, DERIVED, false),
    BLOCK(IA32_PERF_GLOBAL_INUSE, 1, READ_ONLY, DERIVED, false),
    BLOCK(IA32_PERF_CAPABILITIES, 1, READ_ONLY, DERIVED, false),
    BLOCK(IA32_PMC0, GENERAL_COUNTERS, ANY, AT(counter), false),
    BLOCK(IA32_A_PMC0, GENERAL_COUNTERS, COUNTER_MASK, AT(counter), false),
    BLOCK(IA32_FIXED_CTR0, FIXED_COUNTERS, COUNTER_MASK,
          AT(counter[GENERAL_COUNTERS]), false),
    BLOCK(IA32_PERFEVTSEL0, GENERAL_COUNTERS, UINT32_MAX | EVTSEL_ADAPTIVE,
          AT(evtsel), true),
    BLOCK(IA32_FIXED_CTR_CTRL, 1, 0x11110000ffff, AT(fixed_ctrl), true),
    BLOCK(PERF_METRICS, 1, UINT32_MAX, DERIVED, false),
    BLOCK(OFFCORE_RSP_0, 2, 0x3fffffbfff, AT(offcore_rsp), true),
    BLOCK(IA32_PEBS_ENABLE, 1, GLOBAL_COUNTERS, AT(pebs_enable), false),
    BLOCK(PEBS_DATA_CFG, 1, 0xff00000f, AT(pebs_data_cfg), false),
    BLOCK(PEBS_LD_LAT, 1, 0xffff, AT(pebs_ld_lat), true),
    BLOCK(PEBS_FRONTEND, 1, 0x7fff17, AT(pebs_frontend), false),
    BLOCK(IA32_DS_AREA, 1, ANY, AT(ds_area), false),
    BLOCK(IA32_DEBUGCTL, 1, 0x5803, AT(debugctl), false),
    BLOCK(LBR_SELECT, 1, 0x3ff, AT(lbr_select), false),
    BLOCK(LASTBRANCH_TOS, 1, LBR_ENTRIES - 1, AT(lbr_tos), false),
    BLOCK(LASTBRANCH_0_FROM_IP, LBR_ENTRIES, ANY, AT(lbr_from), false),
    BLOCK(LASTBRANCH_0_TO_IP, LBR_ENTRIES, ANY, AT(lbr_to), false),
    BLOCK(LBR_INFO_0, LBR_ENTRIES, ANY, AT(lbr_info), false),
};

/*
 * Where other Intel PMUs have registers, and the counters of Ice Lake that are
 * not modelled. Software probes for them, and QEMU alone would answer 0.
 */
static const struct {
    uint32_t first, last;
} absent[] = {
    {0x40, 0x47},     {0x60, 0x67},     /* Core and Atom LBRs */
    {0xc9, 0xca},     {0x18e, 0x18f},   /* more general counters */
    {0x4c9, 0x4cf},   {0x30d, 0x30f},   /* their aliases; more fixed ones */
    {0x1db, 0x1dc},                     /* P6 and NetBurst LBRs */
    {0x6a0, 0x6bf},   {0xde0, 0xdff},   /* a deeper LBR */
    {0x14ce, 0x14cf}, {0x1200, 0x123f}, /* the architectural LBR */
    {0x1500, 0x153f}, {0x1600, 0x163f},
    {0x1900, 0x19ff},                 /* version 6 counters */
    {0x3f8, 0x3fa},   {0x3fc, 0x3fe}, /* C-state residencies */
    {0x60d, 0x60d},   {0x630, 0x632}, /* more of those */
    {0x64e, 0x64e},                   /* productive cycles */
};

/* Software cannot probe for the uncore, so its registers stay with QEMU. */
static bool enables_uncore_event(uint32_t msr, uint64_t value)
{
    return value & EVTSEL_EN &&
           (msr == MSR_UNC_PERF_FIXED_CTRL || msr == MSR_UNC_ARB_PERFEVTSEL0 ||
            msr == MSR_UNC_ARB_PERFEVTSEL1);
}

static const MsrBlock *find_block(uint32_t msr)
{
    for (size_t i = 0; i < G_N_ELEMENTS(blocks); i++) {
        if (msr - blocks[i].first < blocks[i].count) {
            return &blocks[i];
        }
    }
    return NULL;
}

static MsrResult not_here(uint32_t msr)
{
    for (size_t i = 0; i < G_N_ELEMENTS(absent); i++) {
        if (msr >= absent[i].first && msr <= absent[i].last) {
            return MSR_FAULTS;
        }
    }
    return MSR_FOREIGN;
}

static uint64_t *storage(IcelakePmu *pmu, const MsrBlock *block, uint32_t msr)
{
    return (uint64_t *)((char *)&pmu->regs + block->offset) +
           (msr - block->first);
}

/* The name of a block with several registers has one 0, for their number. */
char *icelake_msr_name(uint32_t msr)
{
    const MsrBlock *block = find_block(msr);
    g_autofree char *number = g_strdup_printf("%u", msr - block->first);
    GString *name = g_string_new(block->name);

    g_string_replace(name, "0", number, 1);
    return g_string_free(name, false);
}

bool icelake_is_consistent(IcelakePmu *pmu)
{
    for (size_t i = 0; i < G_N_ELEMENTS(blocks); i++) {
        const MsrBlock *block = &blocks[i];
        bool checked = block->offset != DERIVED && block->writable != READ_ONLY;

        for (uint32_t n = 0; checked && n < block->count; n++) {
            if (*storage(pmu, block, block->first + n) & ~block->writable) {
                return false;
            }
        }
    }
    return true;
}

static uint64_t in_use(const IcelakePmu *pmu)
{
    uint64_t bits = pmu->regs.pebs_enable ? INUSE_PMI : 0;

    for (int i = 0; i < COUNTERS; i++) {
        const CounterSetup *setup = &pmu->counters[i].setup;
        bool used =
            i < GENERAL_COUNTERS ? (uint8_t)pmu->regs.evtsel[i] : setup->levels;

        bits |=
            (used ? counter_bit(i) : 0) | (setup->interrupts ? INUSE_PMI : 0);
    }
    return bits;
}

static uint64_t derive(const IcelakePmu *pmu, uint32_t msr)
{
    switch (msr) {
    case PERF_METRICS:
        return topdown_read(&pmu->topdown);
    case IA32_PERF_CAPABILITIES:
        return CAPABILITIES;
    case IA32_PERF_GLOBAL_INUSE:
        return in_use(pmu);
    default:
        return 0;
    }
}

MsrResult icelake_read_msr(IcelakePmu *pmu, uint32_t msr, uint64_t *value)
{
    const MsrBlock *block = find_block(msr);

    if (!block) {
        return not_here(msr);
    }
    icelake_update(pmu);
    *value =
        block->offset == DERIVED ? derive(pmu, msr) : *storage(pmu, block, msr);
    return MSR_DONE;
}

static bool is_canonical(const IcelakePmu *pmu, uint64_t address)
{
    int64_t top = (int64_t)address >> (pmu->address_bits - 1);

    return top == 0 || top == -1;
}

MsrResult icelake_check_write(IcelakePmu *pmu, uint32_t msr, uint64_t value)
{
    const MsrBlock *block = find_block(msr);
    IcelakeMisuse rule;

    if (enables_uncore_event(msr, value)) {
        pmu->host->unmodelled(pmu, UNCORE_EVENT, 0);
    }
    if (!block) {
        return not_here(msr);
    }
    if (block->writable == READ_ONLY) {
        rule = MISUSE_READ_ONLY;
    } else if (value & ~block->writable) {
        rule = MISUSE_RESERVED_BITS;
    } else if (msr == IA32_DS_AREA && !is_canonical(pmu, value)) {
        rule = MISUSE_DS_NOT_CANONICAL;
    } else {
        return MSR_DONE;
    }
    pmu->host->misuse(pmu, rule, msr, value);
    return MSR_FAULTS;
}

void icelake_write_msr(IcelakePmu *pmu, uint32_t msr, uint64_t value)
{
    const MsrBlock *block = find_block(msr);

    icelake_update(pmu);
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
        *storage(pmu, block, msr) = (int32_t)value & COUNTER_MASK;
        break;
    case IA32_PERFEVTSEL0:
        pmu->counters[msr - block->first].threshold = (Threshold){0};
        /* fall through */
    default:
        *storage(pmu, block, msr) = value;
        break;
    }
    if (block->offset == AT(counter) || block->first == IA32_FIXED_CTR0) {
        pmu->armed &=
            ~counter_bit((int)(storage(pmu, block, msr) - pmu->regs.counter));
    }
    pmu->armed &= pmu->regs.pebs_enable;
    pmu->retrying = pmu->armed;
    if (block->selects) {
        icelake_decode(pmu);
    }
    icelake_restart(pmu);
}

bool icelake_rdpmc(IcelakePmu *pmu, uint32_t selector, uint64_t *value)
{
    uint32_t msr;

    if (selector < GENERAL_COUNTERS) {
        msr = IA32_PMC0 + selector;
    } else if (selector - RDPMC_FIXED < FIXED_COUNTERS) {
        msr = IA32_FIXED_CTR0 + (selector - RDPMC_FIXED);
    } else if (selector == RDPMC_METRICS) {
        msr = PERF_METRICS;
    } else {
        return false;
    }
    return icelake_read_msr(pmu, msr, value) == MSR_DONE;
}
