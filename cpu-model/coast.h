/*
 * Careful blocks that turn out to need no care.
 *
 * A quick block must have time for a miss on every line and every access, so
 * the last few thousand cycles before an overflow run in careful blocks. But
 * those can see each address as it comes, and most are sure to hit. While the
 * budget is sure to last, a careful block coasts: it lets its instructions
 * wait, and if it gets to its end like that, retires as a quick one does.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef CPU_MODEL_COAST_H
#define CPU_MODEL_COAST_H

#include "cpu-model/retire.h"

/* The slow half of coast_defer(). */
bool coast_check(Retire *r);

/*
 * Another instruction of the careful block has run. Returns whether it can
 * wait. If not, all before it have retired, and the caller must retire it.
 */
static inline bool coast_defer(Retire *r)
{
    if (r->coast.is_sure) {
        r->coast.insns++;
        return true;
    }
    return r->next_insn == 0 && r->block->may_coast && coast_check(r);
}

/* All of the block has waited. It ends by a branch of this @kind. */
void coast_finish(Retire *r, Signal kind, uint64_t next_pc);

#endif
