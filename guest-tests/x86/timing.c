/*
 * The timing model as perf's generic events show it. The expected numbers
 * follow from the sizes and latencies in docs/timing-model.md.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <unistd.h>

#include "guest-tests/lib/event.h"
#include "guest-tests/lib/harness.h"
#include "guest-tests/x86/patterns.h"

/* The figures are those of its row. */
#define ICELAKE "boards=icelake\n"

#define KiB 1024L
#define MiB (1024 * KiB)
#define PASSES 20000L
#define IN_ORDER "set=in-order=on"

/* So much that the last level keeps none of it, though it resists scans. */
#define BEYOND_CACHES (32 * MiB)

/* What the test's own code may add to a count. */
#define NOISE 200

#define HARDWARE(name) event_attr(PERF_TYPE_HARDWARE, PERF_COUNT_HW_##name)
#define CACHE(cache, op, result)                      \
    event_attr(PERF_TYPE_HW_CACHE,                    \
               PERF_COUNT_HW_CACHE_##cache |          \
                   PERF_COUNT_HW_CACHE_OP_##op << 8 | \
                   PERF_COUNT_HW_CACHE_RESULT_##result << 16)

static int start(struct perf_event_attr attr)
{
    int fd = event_open(&attr, -1);

    event_enable(fd);
    return fd;
}

static long finish(int fd, long warm)
{
    long count = (long)event_read(fd) - warm;

    close(fd);
    return count;
}

/* The count for the second of two runs of @work. */
#define COUNT(attr, work)            \
    ({                               \
        int fd = start(attr);        \
        long warm;                   \
                                     \
        work;                        \
        warm = (long)event_read(fd); \
        work;                        \
        finish(fd, warm);            \
    })

#define CHECK_NEAR(value, expected) \
    CHECK_RANGE(value, expected, (expected) + NOISE)

/* To the nearest, since chance puts a few steps where the prefetcher helps. */
static long cycles_per_step(long size)
{
    long lines = size / LINE_SIZE, steps = 2 * lines;
    void *chain = make_chain(lines, LINE_SIZE);

    return (COUNT(HARDWARE(CPU_CYCLES), chase(chain, steps)) + steps / 2) /
           steps;
}

/* The test's own process has the CPU's caches to itself. */
static void settle(bool huge_pages)
{
    pin_to_cpu(0);
    allocates_huge_pages = huge_pages;
}

/* A step takes the latency of its level, and perhaps that of a TLB. */
static void check_levels(long beyond_caches)
{
    settle(true);
    CHECK_RANGE(cycles_per_step(40 * KiB), 5, 6);
    CHECK_RANGE(cycles_per_step(200 * KiB), 12, 14);
    CHECK_RANGE(cycles_per_step(2 * MiB), 42, 42 + 7);
    CHECK_RANGE(cycles_per_step(beyond_caches), 200, 200 + 30);
}

TEST(a_chase_pays_for_each_level, ICELAKE)
{
    check_levels(BEYOND_CACHES);
}

TEST(cache_sizes_are_board_keys, ICELAKE "set=l1d-size=256K;dtlb-entries=128")
{
    settle(true);
    CHECK_RANGE(cycles_per_step(200 * KiB), 5, 6);
}

static void check_scan(long size, long least, long most)
{
    const long lines = size / LINE_SIZE;
    void *data = allocate(size);

    CHECK_RANGE(COUNT(HARDWARE(CPU_CYCLES), scan(data, lines, 64)) / lines,
                least, most);
    CHECK_NEAR(COUNT(HARDWARE(CACHE_MISSES), scan(data, 2 * lines, 32)), lines);
    CHECK_NEAR(COUNT(HARDWARE(CACHE_REFERENCES), scan(data, lines, 64)), lines);
}

/* Memory sends a line in 10 cycles. */
TEST(a_scan_is_prefetched_and_misses_once_a_line, ICELAKE)
{
    settle(false);
    check_scan(BEYOND_CACHES, 10, 10);
}

TEST(data_cache_events, ICELAKE)
{
    const long l2 = 4096, llc = 32768; /* lines that fit */
    const long memory = BEYOND_CACHES / LINE_SIZE;
    char *data;

    settle(true);
    data = allocate(BEYOND_CACHES + llc * LINE_SIZE);
    CHECK_NEAR(COUNT(CACHE(L1D, READ, ACCESS), scan(data, l2, 64)), l2);
    CHECK_NEAR(COUNT(CACHE(L1D, WRITE, ACCESS), fill(data, l2, 64)), l2);
    CHECK_NEAR(COUNT(CACHE(L1D, READ, MISS), scan(data, 512, 64)), 0);
    CHECK_NEAR(COUNT(CACHE(L1D, READ, MISS), scan(data, l2, 64)), l2);
    CHECK_NEAR(COUNT(CACHE(LL, READ, ACCESS), scan(data, l2, 64)), 0);
    CHECK_NEAR(COUNT(CACHE(LL, READ, ACCESS), scan(data, llc, 64)), llc);
    CHECK_NEAR(COUNT(CACHE(LL, READ, ACCESS), fill(data, llc, 64)), 0);
    CHECK_NEAR(COUNT(CACHE(LL, WRITE, ACCESS), fill(data, llc, 64)), llc);
    CHECK_NEAR(COUNT(CACHE(LL, READ, MISS), scan(data, llc, 64)), 0);
    data += llc * LINE_SIZE;
    CHECK_NEAR(COUNT(CACHE(LL, READ, MISS), scan(data, memory, 64)), memory);
    CHECK_NEAR(COUNT(CACHE(LL, WRITE, MISS), fill(data, memory, 64)), memory);
    CHECK_NEAR(COUNT(CACHE(NODE, READ, ACCESS), scan(data, memory, 64)),
               memory);
    CHECK_NEAR(COUNT(CACHE(NODE, WRITE, ACCESS), fill(data, memory, 64)),
               memory);
    CHECK_EQ(COUNT(CACHE(NODE, READ, MISS), scan(data, memory, 64)), 0);
}

TEST(tlb_and_code_events, ICELAKE)
{
    const long pages = 4096;
    void *data = allocate(pages * PAGE_SIZE);
    Hops *few = make_hops(1024), *many = make_hops(pages);

    pin_to_cpu(0);
    CHECK_NEAR(COUNT(CACHE(DTLB, READ, MISS), scan(data, 1024, PAGE_SIZE)), 0);
    CHECK_NEAR(COUNT(CACHE(DTLB, READ, MISS), scan(data, pages, PAGE_SIZE)),
               pages);
    CHECK_NEAR(COUNT(CACHE(DTLB, WRITE, MISS), fill(data, pages, PAGE_SIZE)),
               pages);
    CHECK_NEAR(COUNT(CACHE(ITLB, READ, MISS), few()), 0);
    CHECK_NEAR(COUNT(CACHE(ITLB, READ, MISS), many()), pages);
    CHECK_NEAR(COUNT(CACHE(L1I, READ, MISS), run_nops(PASSES)), 0);
    CHECK_NEAR(COUNT(CACHE(L1I, READ, MISS), sprawl(10)), 10L * SPRAWL_LINES);
}

#define MISSES(work) COUNT(HARDWARE(BRANCH_MISSES), work)

TEST(prediction, ICELAKE)
{
    pin_to_cpu(0);
    CHECK_NEAR(MISSES(run_nops(PASSES)), 0);
    CHECK_NEAR(MISSES(alternate(PASSES)), 0);
    CHECK_NEAR(MISSES(jump_in_turn(PASSES)), 0);
    CHECK_NEAR(MISSES(recurse(PASSES, 8)), 0);
    CHECK_RANGE(MISSES(toss_coins(PASSES)), PASSES * 45 / 100,
                PASSES * 55 / 100);
    CHECK_RANGE(MISSES(jump_at_random(PASSES)), PASSES * 45 / 100,
                PASSES * 55 / 100);

    /* Past 32 calls the return stack has lost the outermost. */
    CHECK_NEAR(COUNT(event_attr(PERF_TYPE_RAW, 0x08c5), recurse(PASSES, 32)),
               0);
    CHECK_NEAR(COUNT(event_attr(PERF_TYPE_RAW, 0x08c5), recurse(PASSES, 33)),
               PASSES);
}

/* The test's own code, with its cold misses, takes up to 2000 cycles. */
static void check_cycles(void (*work)(long passes), long slots_per_pass)
{
    long cycles = PASSES * slots_per_pass / 5;

    CHECK_RANGE(COUNT(HARDWARE(CPU_CYCLES), work(PASSES)), cycles,
                cycles + 2000);
}

/* DEC and JNZ share a slot. Each division needs the last, and takes 15 cycles.
 */
TEST(width_and_latencies, ICELAKE)
{
    pin_to_cpu(0);
    check_cycles(run_nops, 99);
    check_cycles(add_in_turn, 8L * 4 * 5);
    check_cycles(divide, 15L * 5);
}

/* A taken branch takes 2 more slots, and a division 12 more cycles. */
TEST(in_order_core, ICELAKE IN_ORDER)
{
    check_levels(12 * MiB);
    check_scan(12 * MiB, 5, 7);
    check_cycles(run_nops, 100 + 2);
    check_cycles(add_in_turn, 10 + 2);
    check_cycles(divide, 4 + 2 + 12 * 5);
}
