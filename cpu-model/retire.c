/*
 * Retirement accounting, a block or an instruction at a time.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "cpu-model/retire.h"

#include <string.h>

static void retire_model_accesses(Retire *r, uint64_t *counts,
                                  const BlockInsn *insn)
{
    const uint64_t *address = &r->addresses[insn->first_access];

    if (insn->offset == 0) {
        timing_access(&r->timing, counts, ACCESS_FETCH, r->pc);
    }
    if (block_insn_enters_line(r->block, insn)) {
        timing_access(&r->timing, counts, ACCESS_FETCH,
                      r->pc + insn->offset + insn->length - 1);
    }
    for (AccessKind kind = ACCESS_LOAD; kind <= ACCESS_STORE; kind++) {
        if (block_insn_accesses(insn) & 1 << kind) {
            r->last.access[kind] = (RetiredAccess){
                *address, timing_access(&r->timing, counts, kind, *address)};
            address++;
        }
    }
    if (insn->flags & INSN_PREFETCHES) {
        counts[SIGNAL_LOAD_L1]++;
        r->last.access[ACCESS_LOAD] =
            (RetiredAccess){r->prefetch_address,
                            {.source = SOURCE_L1,
                             .latency = r->timing.core.latency[SOURCE_L1]}};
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
    uint64_t pc = r->pc + insn->offset, next = pc + insn->length;

    r->last = (RetiredInsn){.pc = pc, .next_pc = next_pc, .flags = insn->flags};
    r->insns_left--;
    r->settled_insns_left--;
    counts[SIGNAL_INSTRUCTIONS]++;
    counts[SIGNAL_LOADS] += !!(insn->flags & INSN_LOADS);
    counts[SIGNAL_STORES] += !!(insn->flags & INSN_STORES);
    counts[kind] += kind != SIGNAL_NOT_BRANCH;
    if (block->modelled) {
        timing_spend(&r->timing, counts, SIGNAL_RETIRING_SLOTS, 1);
        timing_spend(&r->timing, counts, SIGNAL_FRONTEND_SLOTS,
                     timing_branch_slots(&r->timing, kind));
        timing_stall(&r->timing, counts, insn->stall);
        retire_model_accesses(r, counts, insn);
        r->mispredicted =
            !predictor_foresees(&r->timing.predictor, kind, pc, next, next_pc);
        if (r->mispredicted) {
            timing_count_mispredictions(&r->timing, counts, kind, 1);
            r->timing.slots_left -= r->timing.misprediction_slots;
        }
    }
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
    r->pc = pc - offset;
    while (r->next_insn < block->insn_count) {
        const BlockInsn *insn = &block->insns[r->next_insn];
        unsigned end = insn->offset + insn->length;

        if (end > offset) {
            return;
        }
        retire_insn(r, SIGNAL_NOT_BRANCH, r->pc + end);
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
    timing_spend(&r->timing, counts, SIGNAL_RETIRING_SLOTS,
                 r->timing.core.width);
    counts[SIGNAL_STRING_SLOTS] += r->timing.core.width;
    access->cost = timing_access(&r->timing, counts, kind, address);

    /* It can overflow a counter and be interrupted before it retires. */
    r->last.pc = r->last.next_pc = r->pc + insn->offset;
    r->last.flags = insn->flags;
    r->last.access[kind] = *access;
    r->settled_insns_left -= r->insns_left + 1;
    r->insns_left = -1;
}

static void retire_settle_mispredictions(Retire *r, int level)
{
    for (Signal kind = SIGNAL_COND_NOT_TAKEN; kind < BRANCH_KINDS; kind++) {
        if (r->mispredictions[level][kind]) {
            timing_count_mispredictions(&r->timing, r->counts[level], kind,
                                        r->mispredictions[level][kind]);
            r->mispredictions[level][kind] = 0;
        }
    }
}

static void retire_settle_level(Retire *r, int level)
{
    uint64_t *counts = r->counts[level], *tallies = r->tallies[level];
    uint64_t sum = 0, insns, loads, stores, branch_slots = 0;

    for (Signal kind = 0; kind < BRANCH_KINDS; kind++) {
        uint64_t blocks = (uint16_t)(tallies[kind] >> TALLY_BLOCKS);

        counts[kind] += kind == SIGNAL_NOT_BRANCH ? 0 : blocks;
        branch_slots += blocks * timing_branch_slots(&r->timing, kind);
        sum += tallies[kind];
        tallies[kind] = 0;
    }
    insns = (uint16_t)(sum >> TALLY_INSNS);
    loads = (uint16_t)(sum >> TALLY_LOADS);
    stores = (uint16_t)(sum >> TALLY_STORES);
    counts[SIGNAL_INSTRUCTIONS] += insns;
    counts[SIGNAL_LOADS] += loads;
    counts[SIGNAL_STORES] += stores;
    if (r->tiers[level] & TIER_MODEL) {
        counts[SIGNAL_RETIRING_SLOTS] += insns;
        counts[SIGNAL_FRONTEND_SLOTS] += branch_slots;
        counts[SIGNAL_LOAD_L1] += loads;
        counts[SIGNAL_STORE_L1] += stores;
    }
}

/* The tiers change only after this, so they are those that made the tallies. */
void retire_settle(Retire *r)
{
    if (r->insns_left == r->settled_insns_left) {
        return;
    }
    r->settled_insns_left = r->insns_left;
    for (int level = 0; level < RETIRE_LEVELS; level++) {
        retire_settle_level(r, level);
        retire_settle_mispredictions(r, level);
    }
}

static void retire_derive_time(uint64_t *counts, const CoreTiming *core)
{
    uint64_t slots = 0;

    for (int share = 0; share < TOPDOWN_SHARES; share++) {
        slots += counts[SIGNAL_RETIRING_SLOTS + share];
    }
    counts[SIGNAL_CYCLES] = slots / core->width;
    counts[SIGNAL_BUS_CYCLES] = counts[SIGNAL_CYCLES] / core->bus_cycle;
    counts[SIGNAL_SLOTS] = counts[SIGNAL_CYCLES] * core->width;
}

uint64_t retire_total(Retire *r, Signals signals, unsigned levels)
{
    uint64_t total = 0;

    retire_settle(r);
    for (; levels; levels &= levels - 1) {
        uint64_t *counts = r->counts[__builtin_ctz(levels)];

        if (signals & SIGNAL_RANGE(CYCLES, SLOTS)) {
            retire_derive_time(counts, &r->timing.core);
        }
        for (Signals rest = signals; rest; rest &= rest - 1) {
            total += counts[signals_first(rest)];
        }
    }
    return total;
}
