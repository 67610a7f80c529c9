/*
 * A driver that gets everything wrong. QEMU must carry on, and say so.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/tests/bare/buffer.h"
#include "hw-pmu/intel/tests/bare/interrupts.h"
#include "hw-pmu/intel/tests/bare/trace.h"

#define ROM 0xe0000
#define TOTAL (100 * NOPS_LENGTH + 3)

/* As with a full buffer: no record, no reload, and the status stays set. */
static void check_dropped(void)
{
    uint64_t index = debug_store.index;

    buffer_sample(0, INSTRUCTIONS | USR, 100);
    run(nops_64, 100, USER_64, BIT(0));
    CHECK_EQ(debug_store.index, index);
    CHECK_EQ(read_counter(0), TOTAL - 100);
    CHECK_EQ(rdmsr(MSR_STATUS), BIT(0));
    wrmsr(MSR_STATUS_RESET, BIT(0));
}

TEST(bad_debug_stores, "")
{
    static const uint64_t not_ram[] = {UNMAPPED, APIC, ROM, BIT(60),
                                       KERNEL_ALIAS + 0x20000000};

    for (size_t i = 0; i < ARRAY_SIZE(not_ram); i++) {
        buffer_start(0, BUFFER_SIZE, BUFFER_SIZE);
        debug_store.base = debug_store.index = not_ram[i];
        debug_store.maximum = not_ram[i] + 4096;
        check_dropped();
    }
    buffer_start(0, BUFFER_SIZE, BUFFER_SIZE);
    debug_store.index--;
    check_dropped();
    buffer_start(0, BUFFER_SIZE, BUFFER_SIZE);
    wrmsr(MSR_DS_AREA, UNMAPPED);
    check_dropped();

    buffer_start(0, BASIC_SIZE - 1, BUFFER_SIZE);
    check_dropped();
}

static void store_branches(uint64_t area, uint64_t base, uint64_t index)
{
    debug_store = (DebugStore){.bts = {base, index, base + 4096, UINT64_MAX}};
    wrmsr(MSR_DS_AREA, area);
    wrmsr(MSR_DEBUGCTL, DEBUGCTL_BTS);
    run(nops_64, 10, USER_64, 0);
    wrmsr(MSR_DEBUGCTL, 0);
    CHECK_EQ(debug_store.bts[1], index);
}

TEST(bad_branch_stores, "")
{
    store_branches(UNMAPPED, SPARE_RAM, SPARE_RAM);
    store_branches((uintptr_t)&debug_store, SPARE_RAM, SPARE_RAM - 1);
    store_branches((uintptr_t)&debug_store, APIC, APIC);
}

TEST(bad_writes, "")
{
    wrmsr(MSR_STATUS, 0);
    wrmsr(MSR_EVTSEL0 + 3, BIT(40));
    wrmsr(MSR_DS_AREA, BIT(60));
    program(0, 0x0403 | USR, 0);
    program(1, 0x0403 | USR, 0);
    CHECK_EQ(skipped, 3);
}

static uint64_t random_word(uint64_t *seed)
{
    uint64_t high = next_random(seed);

    return high << 32 | next_random(seed);
}

/* Mostly values that the register accepts, and that make something happen. */
static uint64_t random_value(uint64_t *seed, uint32_t first, uint64_t mask)
{
    static const uint16_t events[] = {
        INSTRUCTIONS, BRANCHES, LOADS,  STORES, CYCLES,
        LOAD_LATENCY, 0x01b7,   0x01a4, 0x019c, 0x013c,
    };
    uint64_t value = random_word(seed);

    if (next_random(seed) % 16 == 0) {
        return value;
    }
    if (first == MSR_FULL_PMC0 || first == MSR_FIXED0) {
        value = -(value % 300);
    } else if (first == MSR_EVTSEL0) {
        value &= ~(CMASK(value & 1 ? 0xff : 0xfc) | 0xffff);
        value |= events[next_random(seed) % ARRAY_SIZE(events)];
    }
    return value & mask;
}

static void write_random_register(uint64_t *seed)
{
    const RegisterBlock *block =
        &writable_blocks[next_random(seed) % WRITABLE_BLOCKS];
    uint32_t msr = block->first + next_random(seed) % block->count;

    wrmsr(msr, random_value(seed, block->first, block->mask));
}

/* Any address that this can make is in spare RAM, or is not RAM at all. */
static uint64_t random_address(uint64_t *seed)
{
    return next_random(seed) % 8 ? SPARE_RAM + next_random(seed) % 0x100000
                                 : random_word(seed) | BIT(40);
}

static void write_random_debug_store(uint64_t *seed)
{
    uint64_t *fields = &debug_store.base;
    uint64_t field = next_random(seed) % 16;

    fields[field] = field < 4 ? random_address(seed)
                              : random_value(seed, MSR_FIXED0, UINT64_MAX);
    wrmsr(MSR_DS_AREA, next_random(seed) % 8 ? (uintptr_t)&debug_store
                                             : random_word(seed) | BIT(40));
}

static void count_interrupt(uint64_t rip)
{
    interrupt_count += rip != 0;
}

TEST(random_writes_while_code_runs, "")
{
    long with_records = 0;
    uint64_t seed = 1;

    debug_store = (DebugStore){0};
    on_pmi = count_interrupt;
    for (int round = 0; round < 8000; round++) {
        uint64_t index;

        *apic(APIC_LVT_PMI) = LVT_NMI;
        write_random_debug_store(&seed);
        index = debug_store.index;
        wrmsr(MSR_GLOBAL_CTRL, random_word(&seed) & 0x1000f000000ff);
        for (int i = 0; i < 8; i++) {
            write_random_register(&seed);
        }
        run(common_workloads[round % 4].code[0], 3, USER_64,
            random_word(&seed) & 0x1000f000000ff);
        with_records += debug_store.index != index;
    }
    CHECK(interrupt_count > 100 && with_records > 100,
          "only %ld interrupts, and records in %ld rounds", interrupt_count,
          with_records);

    pmu_clear();
    program(0, INSTRUCTIONS | USR, 0);
    run(nops_64, 100, USER_64, BIT(0));
    CHECK_EQ(read_counter(0), TOTAL);
}
