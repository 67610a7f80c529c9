/*
 * The Arm PMU. Exact events are checked against the lengths in loops.h, and
 * modelled ones against the costs that the timing model documents.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <asm/perf_regs.h>
#include <unistd.h>

#include "guest-tests/arm/loops.h"
#include "guest-tests/arm/support.h"
#include "guest-tests/lib/event.h"
#include "guest-tests/lib/harness.h"

#define BOARD "boards=coresight\n"

enum {
    L1D_CACHE_REFILL = 0x03,
    LD_RETIRED = 0x06,
    ST_RETIRED = 0x07,
    INST_RETIRED = 0x08,
    EXC_RETURN = 0x0a,
    PC_WRITE_RETIRED = 0x0c,
    BR_IMMED_RETIRED = 0x0d,
    BR_RETURN_RETIRED = 0x0e,
    CPU_CYCLES = 0x11,
    BR_RETIRED = 0x21,
    BR_MIS_PRED_RETIRED = 0x22,
    DTLB_WALK = 0x34,
};

#define CONFIG1_CHAINED 1
#define CONFIG1_USER_READ 2

static uint64_t count_with(struct perf_event_attr attr, Loop *loop,
                           uint64_t rounds, void *address)
{
    int fd = event_open(&attr, -1);
    uint64_t value;

    run_enabled(fd, loop, rounds, address);
    value = event_read(fd);
    close(fd);
    return value;
}

static uint64_t count(int event, Loop *loop, uint64_t rounds, void *address)
{
    return count_with(event_attr(PERF_TYPE_RAW, event), loop, rounds, address);
}

static uint64_t instructions(Loop *loop, uint64_t rounds, void *address)
{
    return count(INST_RETIRED, loop, rounds, address) - RUN_ENABLED_INSNS;
}

static void check_branches(void)
{
    const uint64_t n = 100000;

    CHECK_EQ(instructions(three_to_one, n, NULL), THREE_TO_ONE_INSNS(n));
    CHECK_EQ(count(BR_RETIRED, three_to_one, n, NULL), 2 * n + 2);
    CHECK_EQ(count(PC_WRITE_RETIRED, three_to_one, n, NULL), n * 3 / 4 + n + 1);
    CHECK_EQ(instructions(call_leaves, n, NULL), CALL_LEAVES_INSNS(n));
    CHECK_EQ(count(BR_IMMED_RETIRED, call_leaves, n, NULL), 2 * n);
    CHECK_EQ(count(BR_RETURN_RETIRED, call_leaves, n, NULL), 2 * n + 1);
}

static void check_memory(void)
{
    const uint64_t n = 10000;

    CHECK_EQ(instructions(access_memory, n, fresh_pages(1)), 11 * n + 1);
    CHECK_EQ(count(LD_RETIRED, access_memory, n, fresh_pages(1)), 5 * n);
    CHECK_EQ(count(ST_RETIRED, access_memory, n, fresh_pages(1)), 5 * n);
}

/* An instruction that faults has not retired; a system call has. */
static void check_exceptions(void)
{
    const uint64_t n = 300;

    CHECK_EQ(instructions(store_pages, n, fresh_pages(n)), 4 * n + 1);
    CHECK_EQ(count(ST_RETIRED, store_pages, n, fresh_pages(n)), n);
    CHECK_EQ(count(BR_RETIRED, store_pages, n, fresh_pages(n)), n + 2);
    CHECK_EQ(instructions(call_kernel, n, NULL), 4 * n + 2);
    skip_undefined();
    CHECK_EQ(instructions(run_undefined, n, NULL),
             (2 + SKIP_UNDEFINED_INSNS) * n + 1);
}

static void check_exact_events(void)
{
    check_branches();
    check_memory();
    check_exceptions();
}

TEST(exact, "boards=coresight*;armv9")
{
    check_exact_events();
}

TEST(exact_at_el1, BOARD AT_EL1)
{
    check_exact_events();
}

TEST(exact_in_tiny_blocks,
     BOARD "set=accel=tcg,thread=single,one-insn-per-tb=on\nslow=true")
{
    check_exact_events();
}

TEST(after_hotplug, "boards=coresight;armv9")
{
    pin_to_cpu(0);
    replug_cpu(1);
    pin_to_cpu(1);
    check_branches();
}

TEST(chained, BOARD)
{
    struct perf_event_attr attr = event_attr(PERF_TYPE_RAW, INST_RETIRED);

    attr.config1 = CONFIG1_CHAINED;
    CHECK_EQ(count_with(attr, three_to_one, 4000, NULL),
             THREE_TO_ONE_INSNS(4000) + RUN_ENABLED_INSNS);
}

/* The user's and the kernel's counts add up to the count of both. */
TEST(levels, "boards=coresight;armv9")
{
    struct perf_event_attr attr = event_attr(PERF_TYPE_RAW, INST_RETIRED);
    int both, user, kernel, returns;

    attr.exclude_kernel = 0;
    both = event_open(&attr, -1);
    attr.disabled = 0;
    attr.exclude_user = 1;
    kernel = event_open(&attr, both);
    attr.config = EXC_RETURN;
    returns = event_open(&attr, both);
    attr = event_attr(PERF_TYPE_RAW, INST_RETIRED);
    attr.disabled = 0;
    user = event_open(&attr, both);

    run_enabled(both, call_kernel, 1000, NULL);
    CHECK_EQ(event_read(user), 4002 + RUN_ENABLED_INSNS);
    CHECK_RANGE(event_read(kernel), 100 * 1000, INT64_MAX);
    CHECK_EQ(event_read(user) + event_read(kernel), event_read(both));
    CHECK_RANGE(event_read(returns), 1001, 2000);
}

/*
 * Sample n is of the state after exactly n periods, whatever the period. An IPI
 * that is due at the same time goes first. The PMU then interrupts the kernel,
 * whose address Linux hides, but the user's PC must be exact all the same.
 */
TEST(overflow, "boards=coresight;armv9")
{
    static const uint64_t periods[] = {1, 7, 1000, 10007};

    for (size_t i = 0; i < ARRAY_SIZE(periods); i++) {
        struct perf_event_attr attr = event_attr(PERF_TYPE_RAW, INST_RETIRED);
        const uint64_t rounds = 100 * periods[i];
        const struct {
            uint64_t ip, abi, user_pc;
        } * sample;
        uint64_t samples = 0, in_kernel = 0;
        Ring *ring;
        int fd;

        attr.sample_period = periods[i];
        attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_REGS_USER;
        attr.sample_regs_user = UINT64_C(1) << PERF_REG_ARM64_PC;
        fd = event_open(&attr, -1);
        ring = ring_map(fd, 4);
        run_enabled(fd, divide, rounds, NULL);
        while ((sample = (const void *)ring_next_sample(ring))) {
            /* Three instructions come before the loop, which has three. */
            uint64_t retired = ++samples * periods[i];

            if (retired >= 3 && retired < 3 * rounds) {
                CHECK_EQ(sample->user_pc,
                         (uintptr_t)divide + 4 * (retired % 3));
            }
            if (sample->ip) {
                CHECK_EQ(sample->ip, sample->user_pc);
            } else {
                in_kernel++;
            }
        }
        note("%" PRIu64 " samples were in the kernel", in_kernel);
        CHECK_RANGE(in_kernel, 0, samples / 10);
        CHECK_RANGE(samples, 300, (3 * rounds + 9) / periods[i]);
        ring_unmap(ring);
        close(fd);
    }
}

/* A counter is up to date in the middle of a block. */
TEST(user_read, "boards=coresight;armv9")
{
    struct perf_event_attr attr = event_attr(PERF_TYPE_RAW, INST_RETIRED);
    uint64_t before, after;
    Ring *ring;
    int fd;

    attr.config1 = CONFIG1_USER_READ;
    fd = event_open(&attr, -1);
    ring = ring_map(fd, 0);
    event_enable(fd);
    CHECK_EQ(ring->page->index, 1);
    asm volatile("mrs %0, pmevcntr0_el0; nop; nop; nop; mrs %1, pmevcntr0_el0"
                 : "=r"(before), "=r"(after));
    CHECK_EQ((uint32_t)(after - before), 4);
}

/* The divider takes a new division every 12 cycles. */
TEST(cycles, BOARD)
{
    const uint64_t n = 100000, expected = n * 12;

    CHECK_RANGE(count(CPU_CYCLES, divide, n, NULL), expected, expected * 1.02);
}

/* A round takes 3 + 2 slots, of 4 a cycle, and stalls for 20 cycles. */
TEST(in_order_cycles, BOARD "\nset=in-order=on")
{
    const uint64_t n = 100000, expected = n * 85 / 4;

    CHECK_RANGE(count(CPU_CYCLES, divide, n, NULL), expected, expected * 1.02);
}

TEST(two_reads_of_the_cycles_differ, BOARD)
{
    struct perf_event_attr attr = event_attr(PERF_TYPE_RAW, CPU_CYCLES);
    uint64_t first, second;
    int fd;

    attr.config1 = CONFIG1_CHAINED | CONFIG1_USER_READ;
    fd = event_open(&attr, -1);
    ring_map(fd, 0);
    event_enable(fd);
    for (int i = 0; i < 1000; i++) {
        asm volatile("mrs %0, pmccntr_el0; mrs %1, pmccntr_el0"
                     : "=r"(first), "=r"(second));
        CHECK(first != second, "both reads gave %" PRIu64, first);
    }
}

TEST(mispredictions, BOARD)
{
    const uint64_t n = 100000;

    CHECK_RANGE(count(BR_MIS_PRED_RETIRED, toss_coins, n, NULL), n * 0.45,
                n * 0.55);
    CHECK_RANGE(count(BR_MIS_PRED_RETIRED, three_to_one, n, NULL), 0, n / 100);
}

/* One line in each of more pages than the TLBs or a cache set can hold. */
TEST(misses, BOARD)
{
    const uint64_t n = 4096;
    void *pages = fresh_pages(n);

    store_pages(n, pages);
    CHECK_RANGE(count(L1D_CACHE_REFILL, load_pages, n, pages), n - 64, n);
    CHECK_RANGE(count(DTLB_WALK, load_pages, n, pages), n - 64, n);
    CHECK_RANGE(count(L1D_CACHE_REFILL, access_memory, n, pages), 0, 8);
}
