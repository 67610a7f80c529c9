/*
 * Branch stacks through perf_event_open(), checked against the loops of
 * loops.h.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <unistd.h>

#include "guest-tests/arm/loops.h"
#include "guest-tests/arm/profile.h"
#include "guest-tests/arm/support.h"
#include "guest-tests/lib/harness.h"

#define BRANCH(name) PERF_SAMPLE_BRANCH_##name
#define ANY_USER (BRANCH(ANY) | BRANCH(USER))

#define PERIOD 1009
#define RECORDS 32

typedef struct Step {
    uintptr_t from, to;
    unsigned type;
} Step;

static uintptr_t at(Loop *loop, int instruction)
{
    return (uintptr_t)loop + 4 * (uintptr_t)instruction;
}

static bool is_step(const struct perf_branch_entry *entry, Step step)
{
    return entry->from == step.from && entry->to == step.to &&
           entry->type == step.type;
}

/* A switch of tasks empties the records, so nothing may preempt this thread. */
static Profile record(uint64_t filter, Loop *loop, uint64_t rounds)
{
    Profile profile = stacks_open(filter, PERIOD);

    run_realtime();
    run_enabled(profile.fd, loop, rounds, NULL);
    return profile;
}

/* Each stack goes round these steps. Only a preemption makes one shorter. */
static void check_cycle(uint64_t filter, const Step *steps, size_t length,
                        unsigned records)
{
    const uint64_t rounds = 10 * PERIOD + 50;
    Profile profile = record(filter | BRANCH(USER), call_leaves, rounds);
    uint64_t stacks = 0, full = 0;
    const Stack *stack;

    stacks_next(&profile);
    for (; (stack = stacks_next(&profile)); stacks++) {
        size_t step = 0;

        while (stack->count && step < length &&
               !is_step(stack->entries, steps[step])) {
            step++;
        }
        for (size_t i = 0; i < stack->count; i++) {
            const struct perf_branch_entry *entry = &stack->entries[i];

            CHECK(is_step(entry, steps[(step + length * records - i) % length]),
                  "record %zu is of type %d, from %#llx to %#llx", i,
                  entry->type, entry->from, entry->to);
        }
        full += stack->count == records;
    }
    CHECK_EQ(stacks + 1,
             (CALL_LEAVES_INSNS(rounds) + RUN_ENABLED_INSNS) / PERIOD);
    CHECK_RANGE(full, stacks * 9 / 10, stacks);
    profile_close(&profile);
}

static void check_filters(unsigned records)
{
    const Step call = {at(call_leaves, 2), at(first_leaf, 0), PERF_BR_CALL};
    const Step back = {at(first_leaf, 2), at(call_leaves, 3), PERF_BR_RET};
    const Step indirect = {at(call_leaves, 3), at(second_leaf, 0),
                           PERF_BR_IND_CALL};
    const Step back_again = {at(second_leaf, 2), at(call_leaves, 4),
                             PERF_BR_RET};
    const Step loop = {at(call_leaves, 5), at(call_leaves, 2), PERF_BR_COND};

    check_cycle(BRANCH(ANY), (Step[]){call, back, indirect, back_again, loop},
                5, records);
    check_cycle(BRANCH(ANY_CALL), (Step[]){call, indirect}, 2, records);
    check_cycle(BRANCH(ANY_RETURN), (Step[]){back, back_again}, 2, records);
    check_cycle(BRANCH(CALL), &call, 1, records);
    check_cycle(BRANCH(IND_CALL), &indirect, 1, records);
    check_cycle(BRANCH(COND), &loop, 1, records);
}

TEST(filters, ARMV9)
{
    check_filters(RECORDS);
}

TEST(filters_at_el1, ARMV9 AT_EL1)
{
    check_filters(RECORDS);
}

TEST(two_banks, ARMV9 "set=brbe-records=64")
{
    check_filters(2 * RECORDS);
}

TEST(after_hotplug, ARMV9)
{
    pin_to_cpu(0);
    replug_cpu(1);
    pin_to_cpu(1);
    check_filters(RECORDS);
}

/* The newest record is the last branch up to the overflowing instruction. */
TEST(freezes_at_the_overflow, ARMV9)
{
    Profile profile = record(ANY_USER, call_leaves, 10 * PERIOD);
    const uintptr_t newest[10] = {
        at(call_leaves, 2), at(call_leaves, 2), at(call_leaves, 2),
        at(first_leaf, 2),  at(call_leaves, 3), at(call_leaves, 3),
        at(call_leaves, 3), at(second_leaf, 2), at(second_leaf, 2),
        at(call_leaves, 5),
    };

    for (uint64_t n = 1; n < 100; n++) {
        const Stack *stack = stacks_next(&profile);
        size_t place = (n * PERIOD - 1 - BEFORE_LOOP_INSNS - 2) % 10;

        CHECK(stack, "sample %" PRIu64 " is missing", n);
        CHECK(!stack->count || stack->entries[0].from == newest[place],
              "sample %" PRIu64 " ends at %#llx", n, stack->entries[0].from);
    }
}

static uint64_t count_steps(Profile *profile, Step step)
{
    const Stack *stack;
    uint64_t found = 0;

    while ((stack = stacks_next(profile))) {
        for (size_t i = 0; i < stack->count; i++) {
            found += is_step(&stack->entries[i], step);
        }
    }
    return found;
}

TEST(jumps, ARMV9)
{
    Profile profile = record(ANY_USER, spin0, 10 * PERIOD);

    CHECK_RANGE(count_steps(&profile,
                            (Step){at(spin0, 2), at(spin0, 0), PERF_BR_UNCOND}),
                25 * RECORDS, 30 * RECORDS);
    profile =
        record(BRANCH(IND_JUMP) | BRANCH(USER), jump_by_register, 10 * PERIOD);
    CHECK_RANGE(
        count_steps(&profile, (Step){at(jump_by_register, 1),
                                     at(jump_by_register, 3), PERF_BR_IND}),
        25 * RECORDS, 30 * RECORDS);
}

/* The divider takes a new division every 20 cycles. */
TEST(cycles, ARMV9)
{
    Profile profile = record(ANY_USER, divide, 100 * PERIOD);
    uint64_t right = 0, all = 0;
    const Stack *stack;

    while ((stack = stacks_next(&profile))) {
        for (size_t i = 0; i < stack->count; i++, all++) {
            right +=
                stack->entries[i].cycles == 20 && stack->entries[i].predicted;
        }
    }
    CHECK_RANGE(all, 250 * RECORDS, 300 * RECORDS);
    CHECK_RANGE(right, all * 95 / 100, all);
}

TEST(mispredictions, ARMV9)
{
    Profile profile = record(ANY_USER, toss_coins, 100 * PERIOD);
    uint64_t seen[2] = {0}, missed[2] = {0};
    const Stack *stack;

    while ((stack = stacks_next(&profile))) {
        for (size_t i = 0; i < stack->count; i++) {
            bool is_toss = stack->entries[i].from == at(toss_coins, 3);

            seen[is_toss]++;
            missed[is_toss] += stack->entries[i].mispred;
        }
    }
    CHECK_RANGE(seen[true], 3000, INT64_MAX);
    CHECK_RANGE(missed[true], seen[true] * 35 / 100, seen[true] * 65 / 100);
    CHECK_RANGE(missed[false], 0, seen[false] / 100);
}

/* Returns how many records go from the loop's @instruction into the kernel. */
static uint64_t count_exceptions(Loop *loop, int instruction, void *address,
                                 int type)
{
    Profile profile = stacks_open(ANY_USER | BRANCH(KERNEL), 4001);
    uint64_t entries = 0, returns = 0;
    const Stack *stack;

    run_enabled(profile.fd, loop, 2000, address);
    while ((stack = stacks_next(&profile))) {
        for (size_t i = 0; i < stack->count; i++) {
            const struct perf_branch_entry *e = &stack->entries[i];

            entries +=
                e->from == at(loop, instruction) && e->to >> 63 &&
                (e->type == PERF_BR_EXTEND_ABI ? PERF_BR_MAX + e->new_type
                                               : e->type) == type;
            returns += e->to == at(loop, instruction) && e->from >> 63 &&
                       e->type == PERF_BR_ERET;
        }
    }
    CHECK_RANGE(returns, 1, INT64_MAX);
    profile_close(&profile);
    return entries;
}

/* A system call returns to the next instruction, and a fault to its own. */
TEST(exceptions, ARMV9)
{
    CHECK_RANGE(count_exceptions(call_kernel, 3, NULL, PERF_BR_SYSCALL), 1,
                2000);
    CHECK_RANGE(count_exceptions(store_pages, 0, fresh_pages(2000),
                                 PERF_BR_MAX + PERF_BR_NEW_FAULT_DATA),
                1, 2000);
}
