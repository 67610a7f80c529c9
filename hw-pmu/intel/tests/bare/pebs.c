/*
 * PEBS records, byte for byte.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <x86gprintrin.h>

#include "hw-pmu/intel/tests/bare/buffer.h"
#include "hw-pmu/intel/tests/bare/interrupts.h"

#define PASSES 200L
#define TOTAL (PASSES * NOPS_LENGTH + 3)

typedef struct Basic {
    uint64_t format, ip, counters, tsc;
} Basic;

typedef struct Memory {
    uint64_t address, source, latency, tsx;
} Memory;

typedef struct Full {
    Basic basic;
    Memory memory;
    uint64_t rflags, rip, gprs[16];
    uint64_t xmm[16][2];
    uint64_t lbr[34][3];
} Full;

static const Basic *const basic = (const Basic *)buffer;

static void check_instructions(int counter, long period)
{
    uint64_t before = __rdtsc();

    buffer_start(GROUP_REGISTERS, BUFFER_SIZE, BUFFER_SIZE);
    buffer_sample(counter, INSTRUCTIONS | USR, period);
    run(nops_64, PASSES, USER_64, BIT(counter));
    CHECK_EQ(buffer_used(), TOTAL / period * BASIC_SIZE);
    CHECK_EQ(read_counter(counter), (TOTAL % period - period) & COUNTER_MASK);
    CHECK_EQ(rdmsr(MSR_STATUS), 0);
    for (long n = period == 1; n < (TOTAL - 2) / period; n++) {
        CHECK_EQ(basic[n].format, BASIC_SIZE << 48);
        CHECK_EQ(basic[n].ip, nops_address_after((n + 1) * period - 1));
        CHECK_EQ(basic[n].counters, BIT(counter));
        CHECK_RANGE(basic[n].tsc, before, __rdtsc());
    }
}

TEST(any_period_on_any_counter, "")
{
    for (long period = 1; period <= 12; period++) {
        for (int counter = 0; counter < 8; counter++) {
            check_instructions(counter, period);
        }
        check_instructions(FIXED, period);
    }
}

/* Each cold load crosses many periods at once. */
TEST(cycles_and_slots_give_a_record_for_each_period, "")
{
    for (int fixed = 1; fixed <= 3; fixed += 2) {
        long on_load = 0, records;

        flush_touched(PASSES);
        buffer_start(0, BUFFER_SIZE, BUFFER_SIZE);
        buffer_sample(FIXED + fixed, USR, 37);
        program(0, CYCLES | USR, 0);
        run(touches_64, PASSES, USER_64, BIT(0) | BIT(FIXED + fixed));
        records = buffer_used() / BASIC_SIZE;
        CHECK_EQ(records, read_counter(0) * (fixed == 3 ? 5 : 1) / 37);
        for (long n = 0; n < records; n++) {
            on_load += basic[n].ip == (uintptr_t)touches_load;
        }
        CHECK_RANGE(on_load, records * 9 / 10, records);
    }
}

TEST(counters_that_overflow_together_share_a_record, "")
{
    buffer_start(0, BUFFER_SIZE, BUFFER_SIZE);
    buffer_sample(1, INSTRUCTIONS | USR, 400);
    buffer_sample(FIXED, USR, 600);
    run(nops_64, 130, USER_64, BIT(1) | BIT(FIXED));
    CHECK_EQ(buffer_used(), 4 * BASIC_SIZE);
    CHECK_EQ(basic[0].counters, BIT(1));
    CHECK_EQ(basic[1].counters, BIT(FIXED));
    CHECK_EQ(basic[2].counters, BIT(1));
    CHECK_EQ(basic[3].counters, BIT(1) | BIT(FIXED));
}

/* The workload's 50th load is in the pass in which %ebp is PASSES - 49. */
TEST(all_groups, "")
{
    const uint64_t groups = 0xf | 33 << 24, pass = PASSES - 49;
    const Full *record = (const Full *)buffer;

    *(uint64_t *)(SPARE_RAM + 256 * pass) = 0x123456789abcdef;
    flush_touched(PASSES);
    buffer_start(groups, sizeof(Full), BUFFER_SIZE);
    buffer_sample(0, LOADS | USR | ADAPTIVE, 50);
    wrmsr(MSR_DEBUGCTL, 1);
    run(touches_64, PASSES, USER_64, BIT(0));
    CHECK_EQ(record->basic.format, sizeof(Full) << 48 | groups);
    CHECK_EQ(record->basic.ip, touches_load);
    CHECK_EQ(record->memory.address, SPARE_RAM + 256 * pass);
    CHECK_EQ(record->memory.source, 0xa);
    CHECK_EQ(record->memory.latency, 200);
    CHECK_EQ(record->rip, touches_store);
    CHECK_EQ(record->rflags & ~0x14, 0x202); /* IMUL leaves PF and AF open */
    CHECK_EQ(record->gprs[0], 256 * pass);
    CHECK_EQ(record->gprs[5], pass);
    CHECK_EQ(record->gprs[9], 0x123456789abcdef);
    CHECK_EQ(record->xmm[5][0], 256 * pass);
    for (int i = 0; i < 34; i++) {
        CHECK_EQ(record->lbr[i][1], i < 32 ? touches_64 : NULL);
    }
}

typedef struct Access {
    Basic basic;
    Memory memory;
} Access;

static const Access *const accesses = (const Access *)buffer;

static long sample_accesses(uint16_t event, uint64_t latency)
{
    buffer_start(GROUP_MEMORY, BUFFER_SIZE, BUFFER_SIZE);
    buffer_sample(0, event | USR | ADAPTIVE, 1);
    wrmsr(MSR_LOAD_LATENCY, latency);
    run(touches_64, 100, USER_64, BIT(0));
    return buffer_used() / (long)sizeof(Access);
}

/* A set evicts its oldest line, so make the workload's lines the newest. */
static void fill_afresh(void)
{
    flush_touched(100);
    sample_accesses(LOAD_LATENCY, 3);
}

/* The last load is the RET's. */
TEST(load_latency, "")
{
    fill_afresh();
    flush_touched(60);
    CHECK_EQ(sample_accesses(LOAD_LATENCY, 30), 60);
    for (long n = 0; n < 60; n++) {
        CHECK_EQ(accesses[n].basic.ip, touches_load);
        CHECK_EQ(accesses[n].memory.address, SPARE_RAM + 256 * (60 - n));
        CHECK_EQ(accesses[n].memory.source, 0xa);
    }
    fill_afresh();
    CHECK_EQ(sample_accesses(LOAD_LATENCY, 5), 0);
    CHECK_EQ(sample_accesses(LOAD_LATENCY, 4), 101);
    CHECK_EQ(accesses[7].memory.source, 1);
    CHECK_EQ(accesses[7].memory.latency, 5);
}

/* The first store is the call's. */
TEST(stores, "")
{
    CHECK_EQ(sample_accesses(STORES, 0), 101);
    for (long n = 1; n <= 100; n++) {
        CHECK_EQ(accesses[n].basic.ip, touches_store);
        CHECK_EQ(accesses[n].memory.address, SPARE_RAM + 256 * (101 - n) + 8);
        CHECK_EQ(accesses[n].memory.source, 1);
    }
}

TEST(the_threshold_interrupts, "")
{
    catch_interrupts(LVT_NMI);
    buffer_start(0, BUFFER_SIZE, 5 * BASIC_SIZE - 1);
    buffer_sample(0, INSTRUCTIONS | USR, 333);
    run(nops_64, PASSES, USER_64, BIT(0));
    CHECK_EQ(interrupt_count, 2);
    CHECK_EQ(interrupts[0].status, BIT(62));
    CHECK_EQ(interrupts[0].rip, nops_address_after(5L * 333));
}

TEST(a_full_buffer_stops_records_and_reloads, "")
{
    buffer[12] = 0x5a5a;
    buffer_start(0, 4 * BASIC_SIZE - 1, BUFFER_SIZE);
    buffer_sample(0, INSTRUCTIONS | USR, 100);
    run(nops_64, PASSES, USER_64, BIT(0));
    CHECK_EQ(buffer_used(), 3 * BASIC_SIZE);
    CHECK_EQ(buffer[12], 0x5a5a);
    CHECK_EQ(read_counter(0), TOTAL - 400);
    CHECK_EQ(rdmsr(MSR_STATUS), BIT(0));
}

/*
 * Linux empties the buffer and clears the status, but reloads nothing. It may
 * switch PEBS off and on in between.
 */
TEST(an_emptied_buffer_gets_the_records_that_were_due, "")
{
    buffer_start(0, 4 * BASIC_SIZE - 1, BUFFER_SIZE);
    buffer_sample(0, INSTRUCTIONS | USR, 100);
    run(nops_64, PASSES, USER_64, BIT(0));
    buffer_start(0, BUFFER_SIZE, BUFFER_SIZE);
    wrmsr(MSR_PEBS_ENABLE, BIT(0));
    wrmsr(MSR_STATUS_RESET, BIT(0));
    run(nops_64, PASSES, USER_64, BIT(0));
    CHECK_EQ(buffer_used(), (2 * TOTAL / 100 - 3) * BASIC_SIZE);
    CHECK_EQ(rdmsr(MSR_STATUS), 0);
}

TEST(a_reset_value_of_zero_is_loaded, "")
{
    buffer_start(0, BUFFER_SIZE, BUFFER_SIZE);
    buffer_sample(0, INSTRUCTIONS | USR, 100);
    debug_store.reset[0] = 0;
    run(nops_64, PASSES, USER_64, BIT(0));
    CHECK_EQ(buffer_used(), BASIC_SIZE);
    CHECK_EQ(read_counter(0), TOTAL - 100);
    CHECK_EQ(rdmsr(MSR_STATUS), 0);
}
