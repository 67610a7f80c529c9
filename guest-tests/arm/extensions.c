/*
 * SVE and pointer authentication, as the PMU, SPE and BRBE see them.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <signal.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "guest-tests/arm/loops.h"
#include "guest-tests/arm/profile.h"
#include "guest-tests/arm/support.h"
#include "guest-tests/lib/harness.h"

/* Eight SVE instructions and one other come first. Vectors have 16 bytes. */
Loop access_by_sve;
extern const uint32_t sve_round[];

/* Arithmetic of every type; a first-fault load of 16 bytes. */
Loop mix_types, load_to_a_fault;

/* Each round has a signed call, and a leaf of two instructions. */
Loop call_signed, signed_leaf;

/* SPE's subclasses. All have the bits of SVE and of a 128-bit vector too. */
enum {
    LOAD = 0x00,
    STORE = 0x01,
    FLOAT = 0x02,
    PREDICATED = 0x04,
    SCATTERED = 0x80,
    SVE_128 = 0x28,
};

#define NOT_ALL_LANES (1 << 17)
#define NO_LANES (1 << 18)

#define ACCESSES 17
#define LOADS 11
#define ROUND 22

/* A gather or scatter has the address of its first active element. */
static const struct {
    int offset;
    unsigned subclass;
} round_operations[ROUND - 2] = {
    {0, LOAD | PREDICATED},
    {32, LOAD | PREDICATED},
    {16, LOAD | PREDICATED},
    {48, LOAD | PREDICATED},
    {8, LOAD | PREDICATED},
    {12, LOAD | PREDICATED},
    {64, LOAD | PREDICATED},
    {32, LOAD},
    {16, LOAD | PREDICATED | SCATTERED},
    {-24, LOAD | PREDICATED | SCATTERED},
    {40, LOAD | PREDICATED | SCATTERED},
    {0, STORE | PREDICATED},
    {4, STORE | PREDICATED},
    {32, STORE | PREDICATED},
    {6, STORE},
    {-6, STORE | PREDICATED | SCATTERED},
    {4, STORE | PREDICATED | SCATTERED},
    {0, 0},
    {0, FLOAT | PREDICATED},
    {0, 0},
};

static _Alignas(256) char data[512];
static char *const middle = data + 256;

static uint64_t count_at(uint64_t event, Loop *loop, uint64_t rounds,
                         void *address)
{
    struct perf_event_attr attr = event_attr(PERF_TYPE_RAW, event);
    int fd = event_open(&attr, -1);
    uint64_t counted;

    run_enabled(fd, loop, rounds, address);
    counted = event_read(fd);
    close(fd);
    return counted;
}

static uint64_t count(uint64_t event, Loop *loop, uint64_t rounds)
{
    return count_at(event, loop, rounds, middle);
}

TEST(types, ARMV9)
{
    static const uint64_t each_round[][2] = {
        {0x8014, 3},      {0x8018, 4},
        {0x801c, 4},      {0x80e3, 2},
        {0x80e7, 1},      {0x80eb, 3},
        {0x80ef, 1},      {0x80c1, 1 + 1 + 2 + 8 + 8 + 2 + 2},
        {0x80c0, 16 + 2},
    };

    for (size_t i = 0; i < ARRAY_SIZE(each_round); i++) {
        CHECK_EQ(count(each_round[i][0], mix_types, 1000),
                 1000 * each_round[i][1]);
    }
}

/* Of a round's 16 predicates two are empty and two partial. */
TEST(predicates, ARMV9)
{
    struct perf_event_attr attr = profile_attr(0);
    char *edge = (char *)fresh_pages(2) + getpagesize();
    uint64_t empty = 0;
    Profile profile;
    Sample s;

    CHECK_EQ(count(0x8075, access_by_sve, 1000), 2 * 1000);
    CHECK_EQ(count(0x8077, access_by_sve, 1000), 2 * 1000);
    CHECK_EQ(count(0x8076, access_by_sve, 1000), 12 * 1000);
    MUST(munmap(edge, getpagesize()));
    CHECK_EQ(count_at(0x80bd, load_to_a_fault, 1000, edge - 16), 0);
    CHECK_EQ(count_at(0x80bd, load_to_a_fault, 1000, edge - 15), 1000);

    attr.config1 = NOT_ALL_LANES;
    profile = profile_open(attr);
    run_enabled(profile.fd, access_by_sve, SPE_PERIOD, middle);
    for (int i = 0; i < 4; i++) {
        CHECK(profile_next(&profile, &s), "a sample is missing");
        empty += !!(s.events & NO_LANES);
    }
    CHECK(!profile_next(&profile, &s), "a full predicate passed the filter");
    CHECK_EQ(empty, 2);
}

TEST(sve_counts, ARMV9)
{
    const uint64_t n = 10000;

    CHECK(getauxval(AT_HWCAP) & HWCAP_SVE, "there is no SVE");
    CHECK_EQ(count(0x08, access_by_sve, n),
             9 + ROUND * n + 1 + RUN_ENABLED_INSNS);
    CHECK_EQ(count(0x06, access_by_sve, n), LOADS * n);
    CHECK_EQ(count(0x07, access_by_sve, n), (ACCESSES - LOADS) * n);
    CHECK_EQ(count(0x13, access_by_sve, n), ACCESSES * n);
    CHECK_EQ(count(0x8006, access_by_sve, n), 8 + (ROUND - 2) * n);
    CHECK_EQ(count(0x80bc, access_by_sve, n), 2 * n);
}

TEST(sve_samples, ARMV9)
{
    struct perf_event_attr attr = profile_attr(0);
    unsigned seen[ROUND] = {0};
    Profile profile;
    Sample s;

    attr.sample_period = SPE_ADVISED_INTERVAL;
    profile = profile_open(attr);
    run_enabled(profile.fd, access_by_sve, 3 * (attr.sample_period + 1),
                middle);
    while (profile_next(&profile, &s)) {
        size_t place = (s.pc - (uintptr_t)sve_round) / 4;

        CHECK_RANGE(place, 0, ROUND - 1);
        seen[place]++;
        if (place < ARRAY_SIZE(round_operations)) {
            CHECK_EQ(s.class, place < ACCESSES ? CLASS_ACCESS : CLASS_OTHER);
            CHECK_EQ(s.subclass, SVE_128 | round_operations[place].subclass);
            CHECK_EQ(s.address,
                     place < ACCESSES
                         ? (uintptr_t)middle + round_operations[place].offset
                         : 0);
        }
    }
    for (size_t place = 0; place < ROUND; place++) {
        CHECK_EQ(seen[place], 3);
    }
}

TEST(forged_pointer, ARMV9)
{
    int status;

    CHECK(getauxval(AT_HWCAP) & HWCAP_PACA, "pointers cannot be signed");
    if (MUST(fork()) == 0) {
        /* PACIA1716, and AUTIA1716 with another modifier. A code has 7 bits. */
        for (uint64_t modifier = 1; modifier < 10; modifier++) {
            asm volatile(
                "mov x17, sp\n mov x16, 0\n hint 8\n mov x16, %0\n hint 12"
                :
                : "r"(modifier)
                : "x16", "x17");
        }
        _exit(0);
    }
    MUST(wait(&status));
    CHECK_EQ(WTERMSIG(status), SIGILL);
}

/* No address in a record carries a code. */
TEST(signed_branches, ARMV9)
{
    const uint64_t n = 10000;
    const uintptr_t call = (uintptr_t)call_signed + 16,
                    leaf = (uintptr_t)signed_leaf;
    Profile profile =
        stacks_open(PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_ANY_CALL |
                        PERF_SAMPLE_BRANCH_ANY_RETURN,
                    1009);
    uint64_t calls = 0, returns = 0, all = 0;
    const Stack *stack;

    CHECK_EQ(count(0x0e, call_signed, n), n + 1);
    run_enabled(profile.fd, call_signed, n, NULL);
    while ((stack = stacks_next(&profile))) {
        for (size_t i = 0; i < stack->count; i++, all++) {
            const struct perf_branch_entry *e = &stack->entries[i];

            calls +=
                e->from == call && e->to == leaf && e->type == PERF_BR_IND_CALL;
            returns += e->from == leaf + 4 && e->to == call + 4 &&
                       e->type == PERF_BR_RET;
        }
    }
    CHECK_RANGE(calls, 500, INT64_MAX);
    CHECK_RANGE(calls + returns, all - 1, all);
}
