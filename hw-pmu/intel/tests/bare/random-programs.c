/*
 * Runs seeded random programs under random counters, and prints their counts
 * and a digest of their PEBS records, interrupts and traces. Nothing here knows
 * the right answers: the host compares the output of differently translated
 * runs.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/tests/bare/buffer.h"
#include "hw-pmu/intel/tests/bare/generate.h"
#include "hw-pmu/intel/tests/bare/interrupts.h"
#include "hw-pmu/intel/tests/bare/trace.h"

#define PROGRAMS 96
#define PASSES 25
#define EXACT_EVENTS 12
#define LBR_ENTRIES 4
#define SCRATCH_IN_USE (0x10000 + 1024)

/* A record with every group, in words. */
enum {
    WORD_TSC = 3,
    WORD_SOURCE = 5,
    WORD_LATENCY = 6,
    WORD_LBR = 4 + 4 + 18 + 32,
};

static const uint16_t segments[] = {USER_64, USER_32, KERNEL_64, KERNEL_32};

static uint64_t mix(uint64_t digest, uint64_t word)
{
    return (digest << 7 | digest >> 57) * 0x100000001b3 ^ word;
}

static bool is_exact(uint64_t word)
{
    return word != WORD_TSC && word != WORD_SOURCE && word != WORD_LATENCY &&
           (word < WORD_LBR || (word - WORD_LBR) % 3 != 2);
}

static uint64_t digest_records(long *count)
{
    uint64_t digest = 0;

    for (uint64_t *record = buffer; record < buffer + buffer_used() / 8;
         record += record[0] >> 51, ++*count) {
        for (uint64_t word = 0; word < record[0] >> 51; word++) {
            digest = is_exact(word) ? mix(digest, record[word]) : digest;
        }
    }
    return digest;
}

static uint64_t digest_interrupts(void)
{
    uint64_t digest = 0;

    for (long i = 0; i < interrupt_count && i < MAX_INTERRUPTS; i++) {
        digest = mix(mix(digest, interrupts[i].rip), interrupts[i].status);
    }
    return digest;
}

/* A CBR's ratio is the one byte that depends on the clock. */
static uint64_t digest_trace(size_t size)
{
    uint64_t digest = 0;

    for (size_t i = 2; i < size; i++) {
        if (TRACE[i - 2] != 0x02 || TRACE[i - 1] != 0x03) {
            digest = mix(digest, TRACE[i]);
        }
    }
    return digest;
}

static int counters(void)
{
    return is_e_core() ? 6 : 8;
}

static uint16_t random_event(uint64_t *seed)
{
    uint16_t event = exact_events[next_random(seed) % EXACT_EVENTS];

    return is_e_core() ? e_core_event(event) ?: INSTRUCTIONS : event;
}

static uint64_t random_period(uint64_t *seed)
{
    uint64_t limit = 4 << next_random(seed) % 9;

    return 1 + next_random(seed) % limit;
}

/* Without the memory and LBR groups, exact events need no timing model. */
static void program_counters(uint64_t *seed, bool user, bool modelled)
{
    uint64_t rings = user && next_random(seed) % 2 ? USR : USR | OS;

    buffer_start(0xf | (LBR_ENTRIES - 1) << 24, BUFFER_SIZE, BUFFER_SIZE + 1);
    for (int counter = 0; counter < 2; counter++) {
        uint64_t select =
            random_event(seed) | rings | (modelled ? ADAPTIVE : 0);

        buffer_sample(counter, select, random_period(seed));
    }
    buffer_sample(FIXED, rings | (modelled ? ADAPTIVE : 0),
                  20 + random_period(seed));
    catch_interrupts(LVT_NMI);
    sample(2, random_event(seed), 10 + random_period(seed));
    for (int counter = 3; counter < counters(); counter++) {
        program(counter, random_event(seed) | rings, 0);
    }
    set_lbr(modelled);
}

/* Without counters, generated code takes its shortcuts. */
TEST(random_traces, "")
{
    for (int number = 0; number < PROGRAMS; number++) {
        uint64_t seed = number;
        const void *code = generate_program(&seed);
        size_t size;

        trace_start(TRACE_USER | (number % 8 != 1 ? TRACE_OS : 0) |
                    (number % 3 ? 0 : TRACE_NO_RETC));
        run(code, PASSES, segments[number % 4], 0);
        size = trace_stop();
        note("program %d: %ld bytes of trace %#lx", number, size,
             digest_trace(size));
    }
}

TEST(random_programs, "")
{
    long all_records = 0, all_interrupts = 0;

    for (int number = 0; number < PROGRAMS; number++) {
        uint16_t cs = segments[number % 4];
        uint64_t seed = number, digest;
        const void *code = generate_program(&seed);
        long records = 0;
        size_t size;

        pmu_clear();
        program_counters(&seed, cs & 3, number / 4 % 2);
        trace_start(TRACE_USER | (number / 8 % 2 ? TRACE_OS : 0));
        run(code, PASSES, cs, (BIT(counters()) - 1) | BIT(FIXED));
        size = trace_stop();
        set_lbr(false);
        digest = digest_records(&records);
        note("program %d: counts %ld %ld %ld %ld %ld, %ld records %#lx, "
             "%ld interrupts %#lx, trace %#lx",
             number, read_counter(3), read_counter(4), read_counter(5),
             read_counter(counters() - 2), read_counter(counters() - 1),
             records, digest, interrupt_count, digest_interrupts(),
             digest_trace(size));
        all_records += records;
        all_interrupts += interrupt_count;
    }
    CHECK(all_records > 100L * PROGRAMS && all_interrupts > PROGRAMS,
          "only %ld records and %ld interrupts", all_records, all_interrupts);
}

/* A program's path depends on what the one before left here. */
static void clear_data(void)
{
    for (size_t i = 0; i < SCRATCH_IN_USE; i++) {
        ((volatile char *)scratch)[i] = 0;
    }
    *(volatile uint64_t *)LAZY_PAGE = 0;
}

/* The counts and samples of a program, with or without a count of its loads. */
static uint64_t digest_lumpable(int number, bool with_loads)
{
    uint16_t cs = segments[number % 4];
    uint64_t seed = number, rings = cs & 3 && number / 4 % 2 ? USR : USR | OS;
    const void *code = generate_program(&seed);
    long records = 0;

    pmu_clear();
    clear_data();
    buffer_start(0, BUFFER_SIZE, BUFFER_SIZE + 1);
    buffer_sample(0, BRANCHES | rings, 10 + random_period(&seed));
    buffer_sample(FIXED, rings, 100 + random_period(&seed));
    program(1, INSTRUCTIONS | rings, 0);
    program(2, BRANCHES | rings, 0);
    program(3, (is_e_core() ? e_core_event(LOADS) : LOADS) | rings, 0);
    run(code, PASSES, cs, 7 | BIT(FIXED) | (with_loads ? BIT(3) : 0));
    CHECK(buffer_used(), "program %d has no record", number);
    return mix(mix(digest_records(&records), read_counter(1)), read_counter(2));
}

TEST(lumped_blocks, "")
{
    for (int number = 0; number < PROGRAMS; number++) {
        uint64_t digest = digest_lumpable(number, false);

        CHECK_EQ(digest, digest_lumpable(number, true));
        note("program %d: %#lx", number, digest);
    }
}
