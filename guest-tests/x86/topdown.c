/*
 * TopDown through Linux's driver, for read() and for RDPMC.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <cpuid.h>
#include <sys/wait.h>
#include <unistd.h>
#include <x86intrin.h>

#include "guest-tests/lib/event.h"
#include "guest-tests/lib/harness.h"
#include "guest-tests/x86/codes.h"
#include "guest-tests/x86/patterns.h"

#define RDPMC_SLOTS 0x40000003
#define RDPMC_METRICS 0x20000000
#define TURNS 20

typedef struct Reading {
    uint64_t count, slots, shares[SHARES];
} Reading;

static int start_group(void)
{
    struct perf_event_attr attr = event_attr(PERF_TYPE_RAW, SLOTS);
    int leader;

    attr.read_format = PERF_FORMAT_GROUP;
    leader = event_open(&attr, -1);
    attr.disabled = 0;
    for (int i = 0; i < SHARES; i++) {
        attr.config = FIRST_METRIC + 0x100 * i;
        event_open(&attr, leader);
    }
    event_enable(leader);
    return leader;
}

/* It is mostly in @share, and adds up as well as bytes allow. */
static Reading check_group(int leader, int share)
{
    Reading r;

    CHECK_EQ(read(leader, &r, sizeof(r)), sizeof(r));
    note("%s: %lu slots: %lu, %lu, %lu, %lu", topdown_patterns[share].name,
         r.slots, r.shares[0], r.shares[1], r.shares[2], r.shares[3]);
    CHECK_RANGE(r.shares[0] + r.shares[1] + r.shares[2] + r.shares[3],
                r.slots - r.slots / 255, r.slots + r.slots / 255);
    CHECK_RANGE(r.shares[share], r.slots / 2 + 1, r.slots);
    return r;
}

static void run_pattern(int share)
{
    topdown_patterns[share].run(topdown_patterns[share].passes);
}

TEST(four_workloads_fill_four_shares, "")
{
    for (int share = 0; share < SHARES; share++) {
        int leader;

        run_pattern(share);
        leader = start_group();
        run_pattern(share);
        check_group(leader, share);
        close(leader);
    }
}

/* Golden Cove, which has the architectural LBR, is the wider core. */
static long slots_in_a_cycle(void)
{
    uint32_t unused, features;

    __cpuid_count(7, 0, unused, unused, unused, features);
    return features & 1 << 19 ? 6 : 5;
}

/* Wake the other task, on the same CPU, and sleep until it does the same. */
static void take_turns(int from, int to, int share, bool by_rdpmc)
{
    int leader = start_group();
    long most = 1200000 * slots_in_a_cycle();
    char token = 0;
    Reading total;

    if (by_rdpmc) {
        ring_map(leader, 0);
    }
    for (int turn = 0; turn < TURNS; turn++) {
        uint64_t before;

        CHECK_EQ(read(from, &token, 1), 1);
        before = by_rdpmc ? __rdpmc(RDPMC_SLOTS) : 0;
        run_pattern(share);
        if (by_rdpmc) {
            CHECK_RANGE(__rdpmc(RDPMC_SLOTS) - before, 4000000, most);
            CHECK_RANGE((uint8_t)(__rdpmc(RDPMC_METRICS) >> 8 * share), 160,
                        255);
        }
        CHECK_EQ(write(to, &token, 1), 1);
    }

    /* A pass of NOPs is 100 instructions, of which the last two share a slot.
     */
    total = check_group(leader, share);
    if (share == 0) {
        uint64_t slots = topdown_patterns[0].passes * 99 * TURNS;

        CHECK_RANGE(total.slots, slots, slots + slots / 100);
        CHECK_RANGE(total.shares[1], 0, slots / 100);
    }
}

static void share_a_cpu(bool by_rdpmc)
{
    int ping[2], pong[2], status;

    pin_to_cpu(0);
    run_realtime();
    MUST(pipe(ping));
    MUST(pipe(pong));
    MUST(write(ping[1], "", 1));
    if (MUST(fork()) == 0) {
        close(pong[1]);
        take_turns(pong[0], ping[1], 1, by_rdpmc);
        _exit(0);
    }
    close(ping[1]);
    take_turns(ping[0], pong[1], 0, by_rdpmc);
    MUST(wait(&status));
    CHECK_EQ(status, 0);
}

TEST(read_across_context_switches, "")
{
    share_a_cpu(false);
}

TEST(rdpmc_across_context_switches, "")
{
    share_a_cpu(true);
}
