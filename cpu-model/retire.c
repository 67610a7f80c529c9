/*
 * Retirement accounting, a block or an instruction at a time.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "cpu-model/retire.h"

#include <string.h>

#include "cpu-model/in-order/model.h"

static void retire_model_insn(Retire *r, const BlockInsn *insn, Signal kind,
                              uint64_t next_pc)
{
    Timing *t = &r->timing;

    r->until_look--;
    retire_enter_level(r, r->block->level);
    r->mispredicted = (t->in_order ? in_order_insn : observe_insn)(
        t, r->block, insn, r->pc, r->addresses, kind, next_pc);
    for (AccessKind side = ACCESS_LOAD; side <= ACCESS_STORE; side++) {
        if (insn->flags & 1 << side) {
            t->counts[SIGNAL_LOAD_ACCESSES + side]++;
            r->last.access[side] = t->observer.access[side];
        }
    }
}

void retire_insn(Retire *r, Signal kind, uint64_t next_pc)
{
    const Block *block = r->block;
    const BlockInsn *insn = &block->insns[r->next_insn++];
    uint64_t *counts = r->counts[block->level];
    bool loads = insn->flags & INSN_LOADS, stores = insn->flags & INSN_STORES;

    r->last.pc = r->pc + insn->offset;
    r->last.next_pc = next_pc;
    r->last.level = block->level;
    r->last.kind = kind;
    r->last.place = insn - block->insns;
    r->last.flags = insn->flags;
    r->last.form = insn->form;
    memcpy(r->last.facts, insn->facts, sizeof(insn->facts));
    r->insns_left--;
    r->settled_insns_left--;
    counts[SIGNAL_INSTRUCTIONS]++;
    counts[SIGNAL_LOADS] += loads;
    counts[SIGNAL_STORES] += stores;
    counts[kind] += kind != SIGNAL_NOT_BRANCH;
    r->last.access[ACCESS_LOAD] = (ObservedAccess){0};
    r->last.access[ACCESS_STORE] = (ObservedAccess){0};
    if (block->modelled) {
        retire_model_insn(r, insn, kind, next_pc);
    }
}

static void retire_and_look(Retire *r, Signal kind, uint64_t next_pc)
{
    retire_insn(r, kind, next_pc);
    if (retire_must_look(r)) {
        r->looker->look(r->looker);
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
        retire_and_look(r, SIGNAL_NOT_BRANCH, r->pc + end);
    }
    retire_leave(r);
}

void retire_by_steps(Retire *r, const Block *block, uint64_t next_pc,
                     Signal kind)
{
    /* The block took these from the budget as it started. */
    r->account -= retire_charge(block->insn_count, 0);
    r->block = block;
    for (size_t i = 1; i < block->insn_count; i++) {
        retire_and_look(r, SIGNAL_NOT_BRANCH, r->pc + block->insns[i].offset);
    }
    retire_and_look(r, kind, next_pc);
    retire_leave(r);
}

static void retire_end_budget(Retire *r)
{
    r->settled_insns_left -= r->insns_left + 1;
    r->insns_left = -1;
    r->nearest.signals = 0;
}

void retire_repeat_access(Retire *r, AccessKind kind, uint64_t address)
{
    const BlockInsn *insn = &r->block->insns[r->next_insn];

    retire_enter_level(r, r->block->level);
    if (!(r->timing.in_order ? in_order_repeat
                             : observe_repeat)(&r->timing, kind, address)) {
        return;
    }
    /* It can overflow a counter and be interrupted before it retires. */
    r->last.pc = r->last.next_pc = r->pc + insn->offset;
    r->last.flags = insn->flags;
    r->last.access[kind] = r->timing.observer.repeated[kind];
    retire_end_budget(r);
}

void retire_flush(Retire *r, uint64_t address)
{
    retire_enter_level(r, r->block->level);
    if (r->timing.in_order) {
        in_order_flush(r->timing.in_order, address);
    } else {
        memory_flush(&r->timing, address);
    }
}

void retire_occur(Retire *r, unsigned level, Signal signal)
{
    r->counts[level][signal]++;
    if (r->awaits_occurrences) {
        retire_end_budget(r);
    }
}

static void retire_settle_level(Retire *r, int level)
{
    uint64_t *counts = r->counts[level], *tallies = r->tallies[level];
    uint64_t sum = 0, loads, stores;

    for (Signal kind = 0; kind < BRANCH_KINDS; kind++) {
        uint64_t blocks = (uint16_t)(tallies[kind] >> TALLY_BLOCKS);

        counts[kind] += kind == SIGNAL_NOT_BRANCH ? 0 : blocks;
        sum += tallies[kind];
        tallies[kind] = 0;
    }
    loads = (uint16_t)(sum >> TALLY_LOADS);
    stores = (uint16_t)(sum >> TALLY_STORES);
    counts[SIGNAL_INSTRUCTIONS] += (uint16_t)(sum >> TALLY_INSNS);
    counts[SIGNAL_LOADS] += loads;
    counts[SIGNAL_STORES] += stores;
    if (r->tiers[level] & TIER_MODEL) {
        counts[SIGNAL_LOAD_ACCESSES] += loads;
        counts[SIGNAL_STORE_ACCESSES] += stores;
    }
}

static void retire_settle_lump(Retire *r, int64_t insns)
{
    uint64_t *counts = r->counts[__builtin_ctz(r->lumped_levels)];

    counts[SIGNAL_INSTRUCTIONS] += insns;
    counts[SIGNAL_JUMP] += r->lumped_branches;
    r->lumped_branches = 0;
}

/* The tiers change only after this, so they are those that made the tallies. */
void retire_settle(Retire *r)
{
    int64_t spent = r->settled_insns_left - r->insns_left;

    if (!spent) {
        return;
    }
    r->settled_insns_left = r->insns_left;
    if (r->lumped_levels) {
        retire_settle_lump(r, spent);
        return;
    }
    for (int level = 0; level < RETIRE_LEVELS; level++) {
        retire_settle_level(r, level);
    }
}

/* The backend's parts can be a little ahead of it, and no count may fall. */
static void retire_derive_parts(uint64_t *counts, const CoreTiming *core)
{
    uint64_t decoding = counts[SIGNAL_FRONTEND_SLOTS], others;

    counts[SIGNAL_CLEARED_SLOTS] =
        counts[SIGNAL_CODE_CLEARS] * core->recovery * core->width;
    counts[SIGNAL_MISPREDICTED_SLOTS] =
        counts[SIGNAL_BAD_SPECULATION_SLOTS] - counts[SIGNAL_CLEARED_SLOTS];
    for (int i = 0; i <= SIGNAL_RESTEER_SLOTS - SIGNAL_CODE_CACHE_SLOTS; i++) {
        counts[SIGNAL_CODE_CACHE_SLOTS + i] =
            counts[SIGNAL_CODE_CACHE_STALLS + i] * core->width;
        decoding -= counts[SIGNAL_CODE_CACHE_SLOTS + i];
    }
    counts[SIGNAL_DECODING_SLOTS] = decoding;
    counts[SIGNAL_ORDERED_SLOTS] =
        (counts[SIGNAL_PAUSE_CYCLES] + counts[SIGNAL_FENCE_CYCLES]) *
        core->width;
    others = counts[SIGNAL_MEMORY_SLOTS] + counts[SIGNAL_ORDERED_SLOTS];
    counts[SIGNAL_CORE_SLOTS] = later(counts[SIGNAL_CORE_SLOTS] + others,
                                      counts[SIGNAL_BACKEND_SLOTS]) -
                                others;
}

static void retire_derive_time(uint64_t *counts, const CoreTiming *core)
{
    uint64_t slots = 0, misses = 0, starved, blocked;

    for (Signal miss = SIGNAL_MISSED_NOT_TAKEN; miss <= SIGNAL_MISSED_RETURN;
         miss++) {
        misses += counts[miss];
    }
    starved = misses * core->recovery_starved * core->width;
    blocked = misses * core->recovery_blocked * core->width;
    counts[SIGNAL_ISSUED_SLOTS] = counts[SIGNAL_RETIRING_SLOTS] +
                                  counts[SIGNAL_BAD_SPECULATION_SLOTS] -
                                  starved - blocked;
    counts[SIGNAL_STARVED_SLOTS] = counts[SIGNAL_FRONTEND_SLOTS] + starved;
    counts[SIGNAL_BLOCKED_SLOTS] = counts[SIGNAL_BACKEND_SLOTS] + blocked;
    for (int share = 0; share < TOPDOWN_SHARES; share++) {
        slots += counts[SIGNAL_RETIRING_SLOTS + share];
    }
    counts[SIGNAL_BACKEND_CYCLES] = counts[SIGNAL_BACKEND_SLOTS] / core->width;
    counts[SIGNAL_FED_CYCLES] =
        (slots - counts[SIGNAL_FRONTEND_SLOTS]) / core->width;
    counts[SIGNAL_CYCLES] = slots / core->width;
    counts[SIGNAL_BUS_CYCLES] = counts[SIGNAL_CYCLES] / core->bus_cycle;
    counts[SIGNAL_SLOTS] = counts[SIGNAL_CYCLES] * core->width;
}

uint64_t retire_total(Retire *r, Signals signals, unsigned levels)
{
    uint64_t total = 0;
    SignalBank bank;

    if (!signals || !levels) {
        return 0;
    }
    bank = signals_bank(signals);
    retire_settle(r);
    timing_settle(&r->timing, bank);
    for (; levels; levels &= levels - 1) {
        uint64_t *counts = r->counts[__builtin_ctz(levels)];

        if (bank == BANK_TIME &&
            signals & SIGNAL_RANGE(ISSUED_SLOTS, SLOTS) & SIGNALS_MEMBERS) {
            retire_derive_time(counts, &r->timing.core);
        }
        if (bank == BANK_TIME &&
            signals_count(signals &
                          SIGNAL_RANGE(MISPREDICTED_SLOTS, CORE_SLOTS))) {
            retire_derive_parts(counts, &r->timing.core);
        }
        for (Signals rest = signals & SIGNALS_MEMBERS; rest; rest &= rest - 1) {
            total += counts[bank * BANK_SIZE + __builtin_ctzll(rest)];
        }
    }
    return total;
}
