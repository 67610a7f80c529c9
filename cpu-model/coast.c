/*
 * Bounds the time of a careful block by what the caches are known to hold.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "cpu-model/coast.h"

#include "cpu-model/quick.h"

static bool coast_knows_data(const Timing *t, const Uop *uop, uint64_t address)
{
    uint64_t physical;
    uint64_t unknown = tlbs_unknown(&t->tlbs, false, address, &physical);

    memory_known(&t->memory, physical, uop->last_byte, uop->kind == UOP_STORE,
                 &unknown);
    return !unknown && uop->kind != UOP_PREFETCH;
}

/* What a block that only hits can have to wait for is under way already. */
static void coast_begin(Retire *r, int64_t miss)
{
    const Block *block = r->block;
    const Timing *t = &r->timing;
    Coast *c = &r->coast;

    c->slack = (int64_t)(t->pipeline.deadline - block->hit_ticks -
                         later(t->pipeline.clock, t->memory.filled));
    c->is_sure = c->slack >= (block->line_count + block->access_count) * miss;
    if (!c->is_sure) {
        c->may_miss =
            !block_is_compact(block) || quick_code_unknown(t, block, r->pc);
        c->slack -= c->may_miss ? block->line_count * miss : 0;
    }
}

/* A miss can push out any line, so nothing is known after the first. */
static void coast_charge(Retire *r, const BlockInsn *insn, int64_t miss)
{
    const Uop *uop = &block_uops(r->block)[insn->first_uop];
    const uint64_t *address = &r->addresses[insn->first_access];
    Coast *c = &r->coast;

    for (const Uop *end = uop + insn->uop_count; uop < end; uop++) {
        if (uop->kind != UOP_SIMPLE && uop->kind != UOP_GENERAL) {
            c->may_miss |= !coast_knows_data(&r->timing, uop, *address++);
            c->slack -= c->may_miss ? miss : 0;
        }
    }
}

bool coast_check(Retire *r)
{
    const Block *block = r->block;
    const BlockInsn *insn = &block->insns[r->coast.insns];
    int64_t miss = (int64_t)worst_miss_ticks(&r->timing.core);

    if (r->coast.insns == 0) {
        if (r->insns_left < block->insn_count || retire_looks_into(r, block)) {
            return false;
        }
        coast_begin(r, miss);
    }
    if (!r->coast.is_sure && insn_addresses(insn->flags)) {
        coast_charge(r, insn, miss);
    }
    if (r->coast.slack < 0) {
        retire_reach(r, r->pc + insn->offset);
        return false;
    }
    r->coast.insns++;
    return true;
}

void coast_finish(Retire *r, Signal kind, uint64_t next_pc)
{
    r->account += retire_charge(r->block->insn_count, 0);
    quick_function(r->block, kind)(r, r->block, next_pc);
}
