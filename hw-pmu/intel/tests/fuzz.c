/*
 * A libFuzzer target: a guest that writes anything to the PMU's registers and
 * its DS area, and runs any blocks in between. Beside memory errors, it looks
 * for an overflow that the budget did not foresee.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <glib.h>
#include <string.h>

#include "cpu-model/quick.h"
#include "hw-pmu/intel/events.h"
#include "hw-pmu/intel/lbr.h"
#include "hw-pmu/intel/msr.h"
#include "tests/fuzz-input.h"

#define MAX_INSNS 8

static const TimingGeometry geometry = {
    .width = ICELAKE_WIDTH,
    .size = {512, 512, 1024, 2048, 8, 8, 16},
};

static Input input;
static uint64_t ram[2048];
static unsigned level;
static Retire retire;

static bool copy(G_GNUC_UNUSED IcelakePmu *pmu, uint64_t address, void *data,
                 size_t size, bool write)
{
    if (size > sizeof(ram) || address > sizeof(ram) - size) {
        return false;
    }
    memcpy(write ? (char *)ram + address : data,
           write ? data : (char *)ram + address, size);
    return true;
}

static void snapshot(G_GNUC_UNUSED IcelakePmu *pmu, IcelakeSnapshot *state)
{
    *state = (IcelakeSnapshot){0};
}

static unsigned current_level(G_GNUC_UNUSED IcelakePmu *pmu)
{
    return level;
}

static bool interrupt(G_GNUC_UNUSED IcelakePmu *pmu)
{
    return take(&input, 1) % 2;
}

static void misuse(G_GNUC_UNUSED IcelakePmu *pmu, IcelakeMisuse rule,
                   uint32_t msr, G_GNUC_UNUSED uint64_t value)
{
    g_autofree char *name = icelake_msr_name(msr);

    g_assert(rule < MISUSES && *name);
}

static void unmodelled(G_GNUC_UNUSED IcelakePmu *pmu, uint16_t code,
                       uint64_t response)
{
    g_assert(!icelake_find_event(code) == !response);
}

static const IcelakeHost host = {copy,      snapshot, current_level,
                                 interrupt, misuse,   unmodelled};

static void write_msr(IcelakePmu *pmu, uint32_t msr, uint64_t value)
{
    if (icelake_check_write(pmu, msr, value) == MSR_DONE) {
        icelake_write_msr(pmu, msr, value);
    }
}

/* A shortcut to a counter that is about to overflow. */
static void arm_counter(IcelakePmu *pmu)
{
    uint32_t n = take(&input, 1) % GENERAL_COUNTERS;
    const PmuEvent *event = icelake_events;

    for (uint64_t skip = take(&input, 1); skip && event[1].name; skip--) {
        event++;
    }
    write_msr(pmu, IA32_PERFEVTSEL0 + n,
              event->code | EVTSEL_EN | take(&input, 1) << 16);
    write_msr(pmu, IA32_PMC0 + n, -take(&input, 2));
}

static void serve_if_due(IcelakePmu *pmu)
{
    if (icelake_update(pmu)) {
        icelake_serve(pmu, take(&input, 1) % 2);
    }
}

static void check_no_overflow(IcelakePmu *pmu)
{
    icelake_update(pmu);
    g_assert(!(pmu->overflowed & GLOBAL_COUNTERS));
}

static const Block *make_block(void)
{
    static uint64_t memory[64];
    BlockInsn insns[MAX_INSNS];
    size_t count = 1 + take(&input, 1) % MAX_INSNS;
    const Block *block;

    retire.pc = take(&input, 2);
    for (size_t i = 0; i < count; i++) {
        uint8_t bits = take(&input, 1);

        insns[i] = (BlockInsn){
            .length = 1 + bits % 15, .flags = bits >> 5, .stall = bits & 16};
    }
    block = block_build(memory, retire.pc, level,
                        retire.tiers[level] & TIER_MODEL, insns, count);
    for (int i = 0; i < block->access_count; i++) {
        retire.addresses[i] = take(&input, 1) << 10;
    }
    return block;
}

static void run_block(IcelakePmu *pmu)
{
    const Block *block = make_block();
    Signal kind = take(&input, 1) % BRANCH_KINDS;
    uint64_t next_pc = take(&input, 1);
    int64_t slots = (int64_t)block_worst_slots(block, ICELAKE_WIDTH);

    if (block->modelled && retire.fuel >= block->insn_count &&
        retire.timing.slots_left >= slots) {
        retire.fuel -= block->insn_count;
        quick_function(block, kind)(&retire, block, next_pc);
        check_no_overflow(pmu);
        return;
    }
    retire.block = block;
    for (int i = 1; i <= block->insn_count; i++) {
        retire_insn(&retire, i == block->insn_count ? kind : SIGNAL_NOT_BRANCH,
                    next_pc);
        if (budget_is_spent(&retire)) {
            serve_if_due(pmu);
        } else {
            check_no_overflow(pmu);
        }
    }
    retire_leave(&retire);
}

static void act(IcelakePmu *pmu)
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
        write_msr(pmu, IA32_FIXED_CTR0 + action / 16 % FIXED_COUNTERS,
                  -first & COUNTER_MASK);
        break;
    case 3:
        icelake_read_msr(pmu, first, &value);
        break;
    case 4:
        ram[4 + action / 16] = action / 16 < 4 ? first : -first;
        break;
    case 5:
        icelake_rdpmc(pmu, first << 24 | first >> 8, &value);
        break;
    case 6:
        arm_counter(pmu);
        break;
    case 7:
        level = !level;
        lbr_interrupt(pmu, 1, 2);
        icelake_unmasked(pmu);
        break;
    default:
        if (retire.tiers[level]) {
            run_block(pmu);
        }
        break;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    IcelakePmu pmu = {.host = &host, .retire = &retire, .address_bits = 48};

    input = (Input){data, size};
    level = LEVEL_USER;
    memset(ram, 0, sizeof(ram));
    retire_init(&retire, &geometry);
    pmu.skid = take(&input, 1) % 4;
    icelake_reset(&pmu);
    write_msr(&pmu, IA32_PERF_GLOBAL_CTRL, GLOBAL_COUNTERS | GLOBAL_METRICS);
    write_msr(&pmu, IA32_FIXED_CTR_CTRL, take(&input, 2));
    write_msr(&pmu, IA32_PEBS_ENABLE, take(&input, 5) & GLOBAL_COUNTERS);
    while (input.size > 0) {
        act(&pmu);
        g_assert(icelake_is_consistent(&pmu));
    }
    retire_destroy(&retire);
    return 0;
}
