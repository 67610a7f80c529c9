/*
 * A libFuzzer target: a guest that writes anything to the PMU's registers, its
 * DS area and its ToPA, and runs any blocks in between. Beside memory errors,
 * it looks for an overflow that the budget did not foresee.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <glib.h>
#include <string.h>

#include "cpu-model/tests/rig.h"
#include "hw-pmu/intel/msr.h"
#include "hw-pmu/intel/pt/trace.h"
#include "tests/fuzz-input.h"

#define MAX_INSNS 8

#define ALL_COUNTERS \
    GLOBAL_COUNTERS(MAX_GENERAL_COUNTERS, MAX_FIXED_FUNCTION_COUNTERS)

static const uint64_t sizes[TIMING_STORES] = {512, 512, 1024, 2048, 8, 8, 16};

static Input input;
static uint64_t ram[2048];
static unsigned level;
static uint64_t tsc;
static Units units;
static Retire *const retire = &units.retire;

static bool copy(G_GNUC_UNUSED IntelPmu *pmu, uint64_t address, void *data,
                 size_t size, bool write)
{
    if (size > sizeof(ram) || address > sizeof(ram) - size) {
        return false;
    }
    memcpy(write ? (char *)ram + address : data,
           write ? data : (char *)ram + address, size);
    return true;
}

static void snapshot(G_GNUC_UNUSED IntelPmu *pmu, IntelSnapshot *state)
{
    *state = (IntelSnapshot){0};
}

static IntelClock read_clock(G_GNUC_UNUSED IntelPmu *pmu)
{
    return (IntelClock){.tsc = tsc, .hz = 1000000000, .level = level};
}

static bool toss_coin(G_GNUC_UNUSED IntelPmu *pmu)
{
    return take(&input, 1) % 2;
}

static void misuse(IntelPmu *pmu, IntelMisuse rule, uint32_t msr,
                   G_GNUC_UNUSED uint64_t value)
{
    g_autofree char *name = intel_msr_name(pmu->core, msr);

    g_assert(rule < MISUSES && *name);
}

static void unmodelled(IntelPmu *pmu, uint16_t code, uint64_t response)
{
    g_assert(!core_find_event(&pmu->core->core, code) == !response);
}

static void uncore(G_GNUC_UNUSED IntelPmu *pmu)
{
}

static PtContext context(G_GNUC_UNUSED IntelPmu *pmu)
{
    return (PtContext){take(&input, 1) % 2 << 12, level,
                       16 << take(&input, 1) % 3};
}

static uint64_t wrmsr_address(G_GNUC_UNUSED IntelPmu *pmu, bool after)
{
    return retire->pc + 2 * after;
}

static const IntelHost host = {
    .copy = copy,
    .copy_physical = copy,
    .snapshot = snapshot,
    .context = context,
    .wrmsr_address = wrmsr_address,
    .read_clock = read_clock,
    .begin_service = toss_coin,
    .interrupt = toss_coin,
    .misuse = misuse,
    .unmodelled = unmodelled,
    .uncore = uncore,
};

static void write_msr(IntelPmu *pmu, uint32_t msr, uint64_t value)
{
    if (intel_check_write(pmu, msr, value) == MSR_DONE) {
        intel_write_msr(pmu, msr, value);
    }
}

/* A shortcut to a counter that is about to overflow. */
static void arm_counter(IntelPmu *pmu)
{
    uint32_t n = take(&input, 1) % MAX_GENERAL_COUNTERS;
    const PmuEvent *event = pmu->core->core.events;

    for (uint64_t skip = take(&input, 1); skip && event[1].name; skip--) {
        event++;
    }
    write_msr(pmu, IA32_PERFEVTSEL0 + n,
              event->code | EVTSEL_EN | take(&input, 1) << 16);
    write_msr(pmu, IA32_PMC0 + n, -take(&input, 2));
}

/* A shortcut to a running trace, whose table or range is in the second page. */
static void start_trace(IntelPmu *pmu)
{
    uint64_t fields = RTIT_CTL_FIELDS & ~RTIT_CTL_MTC_FREQ & ~REG_BIT(22) &
                      ~REG_FIELD(27, 26) & REG_FIELD(33, 0);

    fields |= pmu->core->has_ptwrite ? RTIT_CTL_PTW_FIELDS : 0;
    write_msr(pmu, IA32_RTIT_CTL, 0);
    for (int i = 0; i < 4; i++) {
        ram[512 + i] = (take(&input, 1) & 0x55) | (i < 3 ? 0x2000 : 0x1000);
    }
    write_msr(pmu, IA32_RTIT_STATUS, take(&input, 2) << 32);
    write_msr(pmu, IA32_RTIT_OUTPUT_BASE, 0x1000);
    write_msr(pmu, IA32_RTIT_OUTPUT_MASK_PTRS, take(&input, 1) << 36);
    write_msr(pmu, IA32_RTIT_ADDR0_B, take(&input, 1));
    write_msr(pmu, IA32_RTIT_CTL,
              (take(&input, 5) & fields) | RTIT_CTL_TRACE_EN);
}

static void check_no_overflow(IntelPmu *pmu)
{
    /* What is no instruction's doing ends the budget when it happens. */
    bool occurred = retire->awaits_occurrences && retire->insns_left < 0;

    units_update(&units);
    g_assert(occurred || !(pmu->overflows.unserved & ALL_COUNTERS));
}

static void report_flow(FlowKind kind, uint64_t to)
{
    if (kind != FLOW_NONE) {
        units_flow(&units, &(Flow){.kind = kind,
                                   .from = retire->pc,
                                   .to = to,
                                   .from_level = level,
                                   .to_level = level,
                                   .exception = to});
    }
}

/* Enough branches to fill a region. */
static void report_many_flows(void)
{
    uint64_t random = take(&input, 2);

    for (uint64_t left = take(&input, 1); left; left--) {
        random = random * 6364136223846793005u + 1;
        tsc += random >> 32 & REG_LOW_BITS(random >> 60);
        report_flow(FLOW_COND_NOT_TAKEN + (random >> 56) % FLOW_EXCEPTION,
                    random >> (random >> 58));
    }
    /* No budget can foresee the TSC. */
    if (units_update(&units)) {
        units_serve(&units);
    }
}

static const Block *make_block(void)
{
    Recipe recipes[MAX_INSNS];
    size_t count = 1 + take(&input, 1) % MAX_INSNS;
    const Block *block;

    retire->pc = take(&input, 2);
    for (size_t i = 0; i < count; i++) {
        recipes[i] = rig_recipe(take(&input, 5));
    }
    block = rig_block(retire->pc, level,
                      retire->tiers[level] & TIER_MODEL ? &retire->timing.core
                                                        : NULL,
                      recipes, count);
    for (int i = 0; i < block->access_count; i++) {
        retire->addresses[i] = take(&input, 1) << 10;
    }
    return block;
}

static void run_block(IntelPmu *pmu)
{
    const Block *block = make_block();
    Signal kind = take(&input, 1) % BRANCH_KINDS;
    uint64_t next_pc = take(&input, 1);
    int64_t worst = (int64_t)block_worst_ticks(block, &retire->timing.core);

    if (block->modelled && retire->insns_left >= block->insn_count &&
        timing_ticks_left(&retire->timing) >= worst) {
        rig_run(retire, block, retire->pc, kind, next_pc);
        report_flow((FlowKind)kind, next_pc);
        check_no_overflow(pmu);
        return;
    }
    retire->block = block;
    for (int i = 1; i <= block->insn_count; i++) {
        retire_insn(retire, i == block->insn_count ? kind : SIGNAL_NOT_BRANCH,
                    next_pc);
        report_flow(i == block->insn_count ? (FlowKind)kind : FLOW_NONE,
                    next_pc);
        if (!budget_is_spent(retire)) {
            check_no_overflow(pmu);
        } else if (units_update(&units)) {
            units_serve(&units);
        }
    }
    retire_leave(retire);
}

static void act(IntelPmu *pmu)
{
    uint64_t action = take(&input, 1),
             first = take(&input, action % 16 < 6 ? 2 : 0), value;

    switch (action % 16) {
    case 0:
        write_msr(pmu, first, take(&input, 8));
        break;
    case 1:
        write_msr(pmu, first, take(&input, 1) << action / 16 * 4);
        break;
    case 2:
        write_msr(pmu,
                  IA32_FIXED_CTR0 + action / 16 % MAX_FIXED_FUNCTION_COUNTERS,
                  -first & COUNTER_MASK);
        break;
    case 3:
        intel_read_msr(pmu, first, &value);
        break;
    case 4:
        ram[action / 16] = action / 16 < 8 ? first : -first;
        break;
    case 5:
        intel_rdpmc(pmu, first << 24 | first >> 8, &value);
        break;
    case 6:
        arm_counter(pmu);
        break;
    case 7:
        level = !level;
        report_flow(FLOW_EXCEPTION, action / 16);
        intel_pmu_unmasked(pmu);
        break;
    case 8:
        start_trace(pmu);
        break;
    case 10:
        pt_write_value(pmu, take(&input, 8), action & 16 ? 8 : 4, retire->pc,
                       retire->pc + 4);
        break;
    case 9:
        report_many_flows();
        break;
    default:
        if (retire->tiers[level]) {
            run_block(pmu);
        }
        break;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const IntelCore *const cores[] = {&intel_icelake, &intel_alderlake,
                                             &intel_gracemont};
    IntelPmu pmu = {cores[size % G_N_ELEMENTS(cores)],
                    &host,
                    &units,
                    .address_bits = 48,
                    .physical_bits = 40,
                    .has_bts = true,
                    .has_pt = true};
    CoreTiming core = *pmu.core->core.timing;

    input = (Input){data, size};
    level = LEVEL_USER;
    tsc = 0;
    memset(ram, 0, sizeof(ram));
    memset(&units, 0, sizeof(units));
    memcpy(core.size, sizes, sizeof(sizes));
    retire_set_core(retire, &core, rig_map);
    pmu.skid = take(&input, 1) % 4;
    pmu.overflow_every = take(&input, 1) / 192 * 128;
    intel_pmu_init(&pmu);
    write_msr(&pmu, IA32_PERF_GLOBAL_CTRL,
              intel_pmu_all_counters(&pmu) |
                  (pmu.core == &intel_gracemont ? 0 : GLOBAL_PERF_METRICS));
    write_msr(&pmu, IA32_FIXED_CTR_CTRL, take(&input, 2));
    write_msr(&pmu, IA32_PEBS_ENABLE,
              take(&input, 5) & intel_pmu_all_counters(&pmu));
    while (input.size > 0) {
        act(&pmu);
        g_assert(intel_msrs_are_valid(&pmu));
    }
    timing_destroy(&retire->timing);
    return 0;
}
