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

static inline void observe(Retire *r, RetiredBranch branch)
{
    if (branch.kind >= SIGNAL_COND_TAKEN && r->branch_observer) {
        RetiredBranch copy = branch;

        r->branch_observer(r->observer_opaque, &copy);
    }
}

__attribute__((always_inline)) static inline void
retire_block(Retire *r, Signal kind, uint64_t next_pc)
{
    const Block *block = r->block;
    uint64_t *counts = r->counts[block->level];
    uint64_t pc = r->addresses[0];
    uint64_t from = pc + block->last_offset, next = pc + block->size;
    size_t steps = block->step_count;
    bool missed;

    r->block = NULL;
    r->tallies[block->level][kind] += block->tally;
    timing_issue(&r->timing, counts, block->insn_count, block->stall);
    timing_access(&r->timing, counts, ACCESS_FETCH, pc);
    for (size_t i = 1; i < steps; i++) {
        timing_access(&r->timing, counts, block->steps[i], r->addresses[i]);
    }
    missed = timing_branch(&r->timing, counts, kind, from, next, next_pc);
    observe(r, (RetiredBranch){from, next, next_pc, kind, missed});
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
    static void retire_block_##kind(Retire *r, uint64_t next_pc) \
    {                                                            \
        retire_block(r, SIGNAL_##kind, next_pc);                 \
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
        timing_issue(&r->timing, counts, 1, insn->stall);
        model_accesses(r, counts, insn);
        missed = timing_branch(&r->timing, counts, kind, pc, next, next_pc);
    }
    observe(r, (RetiredBranch){pc, next, next_pc, kind, missed});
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
    timing_issue(&r->timing, counts, r->timing.width, 0);
    counts[SIGNAL_STRING_SLOTS] += r->timing.width;
    access->cost = timing_access(&r->timing, counts, kind, address);

    /* It can overflow a counter and be interrupted before it retires. */
    r->last.pc = r->last.next_pc = r->addresses[0] + insn->offset;
    r->last.flags = insn->flags;
    r->last.access[kind] = *access;
    r->settled_fuel -= r->fuel + 1;
    r->fuel = -1;
}

void retire_settle(Retire *r)
{
    if (r->fuel == r->settled_fuel) {
        return;
    }
    r->settled_fuel = r->fuel;
    for (int level = 0; level < RETIRE_LEVELS; level++) {
        uint64_t *counts = r->counts[level], sum = 0;

        for (Signal kind = 0; kind < BRANCH_KINDS; kind++) {
            uint64_t tally = r->tallies[level][kind];

            if (kind != SIGNAL_NOT_BRANCH) {
                counts[kind] += (uint16_t)(tally >> TALLY_BLOCKS);
            }
            sum += tally;
        }
        counts[SIGNAL_INSTRUCTIONS] += (uint16_t)(sum >> TALLY_INSNS);
        counts[SIGNAL_LOADS] += (uint16_t)(sum >> TALLY_LOADS);
        counts[SIGNAL_STORES] += (uint16_t)(sum >> TALLY_STORES);
    }
    memset(r->tallies, 0, sizeof(r->tallies));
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
