/*
 * SPE through perf_event_open(). Which instruction each sample is follows from
 * the period and from the lengths in loops.h.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "guest-tests/arm/loops.h"
#include "guest-tests/arm/profile.h"
#include "guest-tests/arm/support.h"
#include "guest-tests/lib/harness.h"
#include "guest-tests/lib/patterns.h"

/* A round of access_memory, by the class and subclass of each instruction. */
#define ROUND 11
static const uint8_t round_operations[ROUND][2] = {
    {CLASS_ACCESS, 0x00}, {CLASS_ACCESS, 0x04}, {CLASS_ACCESS, 0x04},
    {CLASS_ACCESS, 0x01}, {CLASS_ACCESS, 0x01}, {CLASS_ACCESS, 0x06},
    {CLASS_ACCESS, 0x0a}, {CLASS_ACCESS, 0x0b}, {CLASS_ACCESS, 0x01},
    {CLASS_OTHER, 0x00},  {CLASS_BRANCH, 0x01},
};

/* So many rounds have each of the instructions sampled @times. */
#define ROUNDS_FOR(times) ((uint64_t)(times)*SPE_PERIOD)

enum {
    L1_REFILL = 1 << 3,
    TLB_WALK = 1 << 5,
    NOT_TAKEN = 1 << 6,
    MISPREDICTED = 1 << 7,
    LLC_MISS = 1 << 9,
};

enum {
    SAMPLE_POP = 0x4000,
    SAMPLE_FEED,
    SAMPLE_FILTRATE
};

#define NOBODY 65534

static _Alignas(64) char line[64];

static size_t place_in(Loop *loop, const Sample *sample)
{
    return (sample->pc - (uintptr_t)loop) / 4;
}

static void check_exact(struct perf_event_attr attr)
{
    Profile profile = profile_open(attr);
    uint64_t period = attr.sample_period + 1, taken = 0;
    Sample s;

    run_enabled(profile.fd, access_memory, 1000 * period, line);
    for (; profile_next(&profile, &s); taken++) {
        size_t place =
            (attr.sample_period - 1 - BEFORE_LOOP_INSNS + taken * period) %
            ROUND;

        CHECK_EQ(place_in(access_memory, &s), place);
        CHECK_EQ(s.level, 0);
        CHECK_EQ(s.class, round_operations[place][0]);
        CHECK_EQ(s.subclass, round_operations[place][1]);
        CHECK_EQ(s.address, s.class == CLASS_ACCESS ? (uintptr_t)line : 0);
        CHECK_EQ(s.target,
                 s.class == CLASS_BRANCH ? (uintptr_t)access_memory : 0);
        CHECK_RANGE(s.wait, 0, s.latency);
    }
    CHECK_EQ(taken, 1000 * ROUND);
    profile_close(&profile);
}

TEST(exact, ARMV9)
{
    check_exact(profile_attr(0));
}

TEST(exact_as_advised, ARMV9)
{
    struct perf_event_attr attr = profile_attr(0);

    attr.sample_period = SPE_ADVISED_INTERVAL;
    check_exact(attr);
}

TEST(exact_at_el1, ARMV9 AT_EL1)
{
    check_exact(profile_attr(0));
}

TEST(exact_in_order, ARMV9 "set=in-order=on\nslow=true")
{
    check_exact(profile_attr(0));
}

TEST(after_hotplug, ARMV9)
{
    pin_to_cpu(0);
    replug_cpu(1);
    pin_to_cpu(1);
    check_exact(profile_attr(0));
}

/* The driver sets the limit where the reader is to be woken. */
TEST(exact_across_full_buffers, ARMV9)
{
    struct perf_event_attr attr = profile_attr(0);

    attr.aux_watermark = getpagesize();
    check_exact(attr);
}

static uint64_t count_kept(struct perf_event_attr attr, Loop *loop,
                           uint64_t rounds, void *address)
{
    Profile profile = profile_open(attr);
    uint64_t kept = 0;
    Sample s;

    run_enabled(profile.fd, loop, rounds, address);
    while (profile_next(&profile, &s)) {
        kept++;
    }
    profile_close(&profile);
    return kept;
}

TEST(type_filters, ARMV9)
{
    static const struct {
        uint64_t config, each_round;
    } filters[] = {
        {SPE_LOADS, 5},
        {SPE_STORES, 5},
        {SPE_BRANCHES, 1},
        {SPE_LOADS | SPE_STORES, 9},
    };

    for (size_t i = 0; i < ARRAY_SIZE(filters); i++) {
        CHECK_EQ(count_kept(profile_attr(filters[i].config), access_memory,
                            ROUNDS_FOR(100), line),
                 100 * filters[i].each_round);
    }
}

/* Of the 17 instructions in four rounds, one is a branch that is not taken. */
TEST(event_filters, ARMV9)
{
    struct perf_event_attr attr = profile_attr(SPE_BRANCHES);

    attr.config1 = NOT_TAKEN;
    CHECK_EQ(count_kept(attr, three_to_one, ROUNDS_FOR(400), NULL), 100);
    attr.config1 = 0;
    attr.config3 = NOT_TAKEN;
    CHECK_EQ(count_kept(attr, three_to_one, ROUNDS_FOR(400), NULL), 700);
}

/* Half of the tosses go wrong, and nothing in a regular loop. */
TEST(mispredictions, ARMV9)
{
    struct perf_event_attr attr = profile_attr(0);

    attr.config1 = MISPREDICTED;
    CHECK_RANGE(count_kept(attr, toss_coins, ROUNDS_FOR(2000), NULL), 850,
                1150);
    CHECK_RANGE(count_kept(attr, divide, ROUNDS_FOR(2000), NULL), 0, 2);
}

static void follow_chain(uint64_t steps, void *node)
{
    chase(node, (long)steps);
}

/* Sample the loads of a second pass through a chain of so many lines. */
static void check_chain(long lines, unsigned source, unsigned events,
                        unsigned least_cycles)
{
    Profile profile = profile_open(profile_attr(SPE_LOADS));
    void *chain = make_chain(lines, LINE_SIZE);
    uint64_t right = 0, all = 0;
    Sample s;

    run_enabled(profile.fd, follow_chain, lines + 100000, chain);
    while (profile_next(&profile, &s)) {
        all++;
        right += s.source == source &&
                 (s.events & (L1_REFILL | LLC_MISS)) == events &&
                 s.latency - s.wait >= least_cycles;
    }
    CHECK_RANGE(all, 100000 / SPE_PERIOD, INT64_MAX);
    CHECK_RANGE(right, all * 8 / 10, all);
    profile_close(&profile);
}

TEST(data_sources, ARMV9)
{
    pin_to_cpu(0);
    allocates_huge_pages = true;
    check_chain(128, 0x0, 0, 4);
    check_chain(4096, 0x8, L1_REFILL, 13);
    check_chain(512 * 1024, 0xe, L1_REFILL | LLC_MISS, 200);
}

TEST(latency_filter, ARMV9)
{
    struct perf_event_attr attr = profile_attr(0);
    uint64_t kept = 0;
    Profile profile;
    Sample s;

    attr.config2 = 100;
    profile = profile_open(attr);
    run_enabled(profile.fd, divide, ROUNDS_FOR(100), NULL);
    for (; profile_next(&profile, &s); kept++) {
        CHECK_RANGE(s.latency, 100, INT64_MAX);
        CHECK_EQ(place_in(divide, &s), 0);
    }
    CHECK_RANGE(kept, 90, 100);
}

static uint64_t physical_of(uint64_t address)
{
    int pagemap = (int)MUST(open("/proc/self/pagemap", O_RDONLY));
    uint64_t entry, page = getpagesize();

    MUST(pread(pagemap, &entry, sizeof(entry),
               (off_t)(address / page * sizeof(entry))));
    close(pagemap);
    return (entry << 9 >> 9) * page + address % page;
}

/* Each store faults first, and only then retires. */
TEST(addresses_and_time, ARMV9)
{
    Profile profile =
        profile_open(profile_attr(SPE_STORES | SPE_PHYSICAL | SPE_TIME));
    char *pages = (char *)fresh_pages(ROUNDS_FOR(8)) + 24;
    uint64_t time = virtual_time(), kept = 0;
    Sample s;

    run_enabled(profile.fd, store_pages, ROUNDS_FOR(8), pages);
    for (; profile_next(&profile, &s); kept++) {
        uint64_t round =
            (SPE_INTERVAL - 1 - BEFORE_LOOP_INSNS) / 4 + kept * SPE_PERIOD;

        CHECK_EQ(s.address, (uintptr_t)pages + 4096 * round);
        CHECK_EQ(s.physical, physical_of(s.address));
        CHECK(s.events & TLB_WALK, "a new page needed no walk");
        CHECK_RANGE(s.time, time, virtual_time());
        time = s.time;
    }
    CHECK_EQ(kept, 8);
}

/* Each load of the loop has an address of its own, and so gives its place. */
TEST(jitter, ARMV9)
{
    const uint64_t rounds = 20000, mean = SPE_PERIOD + 255 / 2;
    Profile profile = profile_open(profile_attr(SPE_JITTER));
    char *pages = fresh_pages(rounds);
    uint64_t taken = 0, places = 0;
    Sample s;

    run_enabled(profile.fd, load_pages, rounds, pages);
    for (uint64_t last = 0, since = 0; profile_next(&profile, &s); taken++) {
        since++;
        if (s.address) {
            uint64_t now = 4 * ((s.address - (uintptr_t)pages) / 4096);

            CHECK_RANGE(now - last, last ? since * SPE_PERIOD : 0,
                        since * (SPE_PERIOD + 255));
            last = now;
            since = 0;
        }
        places |= 1u << place_in(load_pages, &s) % 4;
    }
    CHECK_EQ(places, 0xf);
    CHECK_RANGE(taken, 4 * rounds / mean * 9 / 10, 4 * rounds / mean * 11 / 10);
}

TEST(discard, ARMV9)
{
    const uint64_t rounds = ROUNDS_FOR(100);
    Profile profile = profile_open(profile_attr(SPE_DISCARD | SPE_LOADS));
    int counters[3];

    for (int i = 0; i < 3; i++) {
        struct perf_event_attr attr = event_attr(PERF_TYPE_RAW, SAMPLE_POP + i);

        counters[i] = event_open(&attr, -1);
        event_enable(counters[i]);
    }
    run_enabled(profile.fd, access_memory, rounds, line);
    CHECK_EQ(event_read(counters[0]), ROUND * rounds + 1 + RUN_ENABLED_INSNS);
    CHECK_EQ(event_read(counters[1]), 100 * ROUND);
    CHECK_EQ(event_read(counters[2]), 100 * 5);
    CHECK_EQ(profile.ring->page->aux_head, 0);
}

static void check_contexts(unsigned kernel_el)
{
    struct perf_event_attr attr = profile_attr(0);
    unsigned levels = 0;
    Profile profile;
    Sample s;

    attr.exclude_kernel = 0;
    profile = profile_open(attr);
    MUST(setuid(NOBODY));
    run_enabled(profile.fd, call_kernel, 2000, NULL);
    while (profile_next(&profile, &s)) {
        levels |= 1u << s.level;
        CHECK_EQ(s.pc >> 63, s.level > 0);
        CHECK_EQ(s.context[2 - kernel_el], 0);
        CHECK(s.level > 0 || s.context[kernel_el - 1] == (uint32_t)getpid(),
              "a sample has the context %u", s.context[kernel_el - 1]);
    }
    CHECK_EQ(levels, 1 | 1 << kernel_el);
}

/* 92f2b8bafa3d: contexts took the privilege of the task, not of the profiler.
 */
TEST(contexts, ARMV9 "needs=spe-context-fix\nfails-with=has the context 0")
{
    check_contexts(2);
}

TEST(contexts_at_el1,
     ARMV9 AT_EL1 "\nneeds=spe-context-fix\nfails-with=has the context 0")
{
    check_contexts(1);
}
