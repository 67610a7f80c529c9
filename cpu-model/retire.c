/*
 * Retirement accounting, a block or an instruction at a time.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "cpu-model/retire.h"

#include <string.h>

void retire_init(Retire *r, const TimingGeometry *geometry)
{
    memset(r, 0, offsetof(Retire, timing));
    timing_init(&r->timing, geometry);
}

void retire_destroy(Retire *r)
{
    timing_destroy(&r->timing);
}

static void note_branch(Retire *r, unsigned level, const RetiredBranch *branch)
{
    if (branch->mispredicted) {
        timing_mispredict(&r->timing, r->counts[level], branch->kind);
    }
    if (branch->kind >= SIGNAL_COND_TAKEN && r->branch_observer) {
        r->branch_observer(r->observer_opaque, branch);
    }
}

/*
 * A quick block takes its instructions to issue, its taken branch to cost its
 * slots and its accesses to hit, and retire_settle() works all that out from
 * the tally. What follows deals with the exceptions. They are tail calls, so
 * that the common case needs no stack frame.
 */

__attribute__((noinline)) static void finish_branch(Retire *r, uint64_t next_pc,
                                                    Signal kind, bool foreseen)
{
    const Block *block = r->block;
    uint64_t pc = r->addresses[0];

    r->block = NULL;
    note_branch(r, block->level,
                &(RetiredBranch){pc + block->last_offset, pc + block->size,
                                 next_pc, kind, !foreseen});
}

__attribute__((always_inline)) static inline void
finish_block(Retire *r, const Block *block, uint64_t next_pc, Signal kind)
{
    uint64_t pc = r->addresses[0];
    bool foreseen =
        predictor_foresees(&r->timing.predictor, kind, pc + block->last_offset,
                           pc + block->size, next_pc);

    r->tallies[block->level][kind] += block->tally;
    r->timing.slots_left -= block->insn_count + timing_branch_slots(kind);
    if (!foreseen || (kind >= SIGNAL_COND_TAKEN && r->branch_observer)) {
        finish_branch(r, next_pc, kind, foreseen);
    } else {
        r->block = NULL;
    }
}

/* Model the running block's accesses from @step on, and its long operations. */
static void model_misses(Retire *r, size_t step)
{
    const Block *block = r->block;
    uint64_t *counts = r->counts[block->level];

    for (; step < block->step_count; step++) {
        AccessKind kind = block->steps[step];

        if (!timing_surely_hits(&r->timing, kind, r->addresses[step])) {
            counts[SIGNAL_LOAD_L1 + kind * ACCESS_SOURCES] -=
                kind != ACCESS_FETCH;
            timing_access(&r->timing, counts, kind, r->addresses[step]);
        }
    }
    timing_stall(&r->timing, counts, block->stall);
}

/* The first step of @block that may miss, or its step count if none can. */
__attribute__((always_inline)) static inline size_t
first_miss(const Retire *r, const Block *block)
{
    size_t step = 1;

    if (!timing_surely_hits(&r->timing, ACCESS_FETCH, r->addresses[0])) {
        return 0;
    }
    while (step < block->step_count &&
           timing_surely_hits(&r->timing, block->steps[step],
                              r->addresses[step])) {
        step++;
    }
    return step;
}

#define FOR_EACH_KIND(X) \
    X(NOT_BRANCH)        \
    X(COND_NOT_TAKEN)    \
    X(COND_TAKEN)        \
    X(JUMP)              \
    X(CALL)              \
    X(INDIRECT_JUMP)     \
    X(INDIRECT_CALL)     \
    X(RETURN)            \
    X(FAR_BRANCH)

#define DEFINE_BLOCK_FN(kind)                                    \
    __attribute__((noinline)) static void retire_slow_##kind(    \
        Retire *r, uint64_t next_pc, size_t step)                \
    {                                                            \
        model_misses(r, step);                                   \
        finish_block(r, r->block, next_pc, SIGNAL_##kind);       \
    }                                                            \
                                                                 \
    static void retire_block_##kind(Retire *r, uint64_t next_pc) \
    {                                                            \
        const Block *block = r->block;                           \
        size_t step = first_miss(r, block);                      \
                                                                 \
        if (step < block->step_count || block->stall) {          \
            retire_slow_##kind(r, next_pc, step);                \
        } else {                                                 \
            finish_block(r, block, next_pc, SIGNAL_##kind);      \
        }                                                        \
    }
#define LIST_BLOCK_FN(kind) [SIGNAL_##kind] = retire_block_##kind,

FOR_EACH_KIND(DEFINE_BLOCK_FN)

RetireBlockFn *const retire_block_fns[BRANCH_KINDS] = {
    FOR_EACH_KIND(LIST_BLOCK_FN)};

static void model_accesses(Retire *r, uint64_t *counts, const BlockInsn *insn)
{
    for (int i = insn->first_step; i < insn->first_step + insn->steps; i++) {
        AccessKind kind = r->block->steps[i];
        AccessCost cost =
            timing_access(&r->timing, counts, kind, r->addresses[i]);

        if (kind != ACCESS_FETCH) {
            r->last.access[kind] = (RetiredAccess){r->addresses[i], cost};
        }
    }
    if (insn->flags & INSN_REPEATS) {
        memcpy(r->last.access, r->repeated, sizeof(r->repeated));
        memset(r->repeated, 0, sizeof(r->repeated));
    }
}

void retire_insn(Retire *r, Signal kind, uint64_t next_pc)
{
    const Block *block = r->block;
    const BlockInsn *insn = &block->insns[r->next_insn++];
    uint64_t *counts = r->counts[block->level];
    uint64_t pc = r->addresses[0] + insn->offset, next = pc + insn->length;
    bool missed = false;

    r->last = (RetiredInsn){.pc = pc, .next_pc = next_pc, .flags = insn->flags};
    r->fuel--;
    r->settled_fuel--;
    counts[SIGNAL_INSTRUCTIONS]++;
    counts[SIGNAL_LOADS] += !!(insn->flags & INSN_LOADS);
    counts[SIGNAL_STORES] += !!(insn->flags & INSN_STORES);
    counts[kind] += kind != SIGNAL_NOT_BRANCH;
    if (block->modelled) {
        timing_spend(&r->timing, counts, SIGNAL_RETIRING_SLOTS, 1);
        timing_spend(&r->timing, counts, SIGNAL_FRONTEND_SLOTS,
                     timing_branch_slots(kind));
        timing_stall(&r->timing, counts, insn->stall);
        model_accesses(r, counts, insn);
        missed =
            !predictor_foresees(&r->timing.predictor, kind, pc, next, next_pc);
    }
    note_branch(r, block->level,
                &(RetiredBranch){pc, next, next_pc, kind, missed});
}

void retire_reach(Retire *r, uint64_t pc)
{
    const Block *block = r->block;
    uint64_t offset;

    if (!block) {
        return;
    }
    /* A block that is only counted does not record its own address. */
    offset = (pc - block->start) % BLOCK_SPAN;
    r->addresses[0] = pc - offset;
    while (r->next_insn < block->insn_count) {
        const BlockInsn *insn = &block->insns[r->next_insn];
        unsigned end = insn->offset + insn->length;

        if (end > offset) {
            return;
        }
        retire_insn(r, SIGNAL_NOT_BRANCH, r->addresses[0] + end);
    }
    retire_leave(r);
}

void retire_repeat_access(Retire *r, AccessKind kind, uint64_t address)
{
    RetiredAccess *access = &r->repeated[kind];
    bool same_line = (access->address ^ address) >> TIMING_LINE_BITS == 0;
    uint64_t *counts = r->counts[r->block->level];
    const BlockInsn *insn = &r->block->insns[r->next_insn];

    access->address = address;
    if (same_line) {
        return;
    }
    /* A string operation moves a line a cycle. */
    timing_spend(&r->timing, counts, SIGNAL_RETIRING_SLOTS, r->timing.width);
    counts[SIGNAL_STRING_SLOTS] += r->timing.width;
    access->cost = timing_access(&r->timing, counts, kind, address);

    /* It can overflow a counter and be interrupted before it retires. */
    r->last.pc = r->last.next_pc = r->addresses[0] + insn->offset;
    r->last.flags = insn->flags;
    r->last.access[kind] = *access;
    r->settled_fuel -= r->fuel + 1;
    r->fuel = -1;
}

static void settle_level(uint64_t *counts, uint64_t *tallies, bool modelled)
{
    uint64_t sum = 0, insns, loads, stores, branch_slots = 0;

    for (Signal kind = 0; kind < BRANCH_KINDS; kind++) {
        uint64_t blocks = (uint16_t)(tallies[kind] >> TALLY_BLOCKS);

        counts[kind] += kind == SIGNAL_NOT_BRANCH ? 0 : blocks;
        branch_slots += blocks * timing_branch_slots(kind);
        sum += tallies[kind];
        tallies[kind] = 0;
    }
    insns = (uint16_t)(sum >> TALLY_INSNS);
    loads = (uint16_t)(sum >> TALLY_LOADS);
    stores = (uint16_t)(sum >> TALLY_STORES);
    counts[SIGNAL_INSTRUCTIONS] += insns;
    counts[SIGNAL_LOADS] += loads;
    counts[SIGNAL_STORES] += stores;
    if (modelled) {
        counts[SIGNAL_RETIRING_SLOTS] += insns;
        counts[SIGNAL_FRONTEND_SLOTS] += branch_slots;
        counts[SIGNAL_LOAD_L1] += loads;
        counts[SIGNAL_STORE_L1] += stores;
    }
}

/* The tiers change only after this, so they are those that made the tallies. */
void retire_settle(Retire *r)
{
    if (r->fuel == r->settled_fuel) {
        return;
    }
    r->settled_fuel = r->fuel;
    for (int level = 0; level < RETIRE_LEVELS; level++) {
        if (r->tiers[level]) {
            settle_level(r->counts[level], r->tallies[level],
                         r->tiers[level] & TIER_MODEL);
        }
    }
}

static void derive_time(uint64_t *counts, uint32_t width)
{
    uint64_t slots = 0;

    for (int share = 0; share < TOPDOWN_SHARES; share++) {
        slots += counts[SIGNAL_RETIRING_SLOTS + share];
    }
    counts[SIGNAL_CYCLES] = slots / width;
    counts[SIGNAL_BUS_CYCLES] = counts[SIGNAL_CYCLES] / TIMING_BUS_CYCLE;
    counts[SIGNAL_SLOTS] = counts[SIGNAL_CYCLES] * width;
}

uint64_t retire_total(Retire *r, Signals signals, unsigned levels)
{
    uint64_t total = 0;

    retire_settle(r);
    for (; levels; levels &= levels - 1) {
        uint64_t *counts = r->counts[__builtin_ctz(levels)];

        if (signals & SIGNAL_RANGE(CYCLES, SLOTS)) {
            derive_time(counts, r->timing.width);
        }
        for (Signals rest = signals; rest; rest &= rest - 1) {
            total += counts[__builtin_ctzll(rest)];
        }
    }
    return total;
}
