/*
 * Counts what is true of an instruction and its accesses.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "cpu-model/facts.h"

static void facts_count_access(uint64_t *counts, const BlockInsn *insn,
                               const Uop *uop, uint64_t address)
{
    AccessKind kind = uop->kind == UOP_STORE ? ACCESS_STORE : ACCESS_LOAD;
    bool split = address % LINE_BYTES + uop->last_byte >= LINE_BYTES;

    counts[SIGNAL_SPLIT_LOADS + kind] += split;
    counts[SIGNAL_SPLIT_LOCKS] +=
        split && kind == ACCESS_STORE && insn->flags & INSN_LOCKED;
    counts[SIGNAL_UNALIGNED_LOADS + kind] +=
        insn->alignment && address & (insn->alignment - 1);
}

void facts_count(uint64_t *counts, const Block *block, const BlockInsn *insn,
                 const uint64_t *addresses, bool store_failed)
{
    const Uop *uop = &block_uops(block)[insn->first_uop];
    const uint64_t *address = &addresses[insn->first_access];

    counts[SIGNAL_MEMORY_INSNS] += !!(insn->flags & (INSN_LOADS | INSN_STORES));
    counts[SIGNAL_LOCKED] += !!(insn->flags & INSN_LOCKED);
    for (int i = 0; i < RECIPE_FACTS && insn->facts[i]; i++) {
        bool failed = insn->facts[i] == SIGNAL_EXCLUSIVE_STORES && store_failed;

        counts[failed ? SIGNAL_FAILED_STORES : insn->facts[i]]++;
    }
    for (const Uop *end = uop + insn->uop_count; uop < end; uop++) {
        if (uop->kind == UOP_LOAD || uop->kind == UOP_STORE) {
            facts_count_access(counts, insn, uop, *address++);
        }
    }
}
