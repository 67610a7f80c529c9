/*
 * Retirement accounting for one vCPU: how many of each signal there have been
 * at each privilege level. Only that vCPU's thread touches it while it runs.
 *
 * A block runs in one of two ways. A quick block starts only if the budget
 * (budget.h) proves that no counter can overflow inside it, and is accounted
 * for as a whole when it ends. A careful block retires its instructions one by
 * one and can stop after any of them. Both give the same numbers.
 *
 * If a fault cuts a block short, retire_reach() accounts for the part that ran.
 *
 * Often the meters follow only instructions and all branches, at the same
 * levels. Quick blocks are then lumped: they keep no tally, since what they
 * take from the budget is the count. All of it goes to one of those levels and
 * one kind of branch, which no meter can tell from the truth.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef CPU_MODEL_RETIRE_H
#define CPU_MODEL_RETIRE_H

#include "cpu-model/timing.h"

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Retire.account needs a little-endian host"
#endif

/* The privilege levels: EL0 to EL2 on Arm; kernel and user on x86. */
#define RETIRE_LEVELS 3

/* A tier says how much accounting a block does. It is in the lookup key. */
enum {
    TIER_COUNT = 1,
    TIER_MODEL = 2,   /* never without TIER_COUNT */
    TIER_CAREFUL = 4, /* likewise */
    TIER_LUMPED = 8,  /* likewise, and never with TIER_MODEL */
};

#define TIER_BITS 4

/* The latest instruction of a careful block: the one that a sample is of. */
typedef struct RetiredInsn {
    uint64_t pc;
    uint64_t next_pc;
    uint8_t level;
    uint8_t kind; /* of branch, as a Signal */
    uint8_t flags, form;
    uint8_t place; /* in its block */
    uint8_t facts[RECIPE_FACTS];
    ObservedAccess access[2]; /* by AccessKind, in the model tier */
} RetiredInsn;

/* See coast.h. */
typedef struct Coast {
    int64_t slack;  /* ticks that are left, if all that is charged for misses */
    uint16_t insns; /* have run, and wait */
    bool is_sure;   /* there is time for everything to miss */
    bool may_miss;  /* something so far may have missed */
} Coast;

/* The meter that set Retire.insns_left, for budget_extend(). */
typedef struct NearestMeter {
    Signals signals; /* 0 if there is none */
    unsigned levels;
    uint64_t limit; /* the total at which it is due */
    int64_t spare;  /* so many more instructions suit the other meters */
} NearestMeter;

/*
 * A unit that must see one instruction, but has no need to stop the CPU there.
 * If that lies in a quick block, the block runs to its end and then retires its
 * instructions one by one, which is much cheaper than a careful block.
 */
typedef struct Looker Looker;

struct Looker {
    /* At Retire.last. The CPU may be further on: do not interrupt it. */
    void (*look)(Looker *looker);
};

/* All zeros is a CPU that has retired nothing. Only TIER_MODEL needs timing. */
typedef struct Retire {
    /* Generated code uses these, and the pipeline's clock and deadline. */
    union {
        int32_t account; /* a block changes both halves by one addition */
        struct {
            uint16_t lumped_branches;
            int16_t insns_left; /* so many more overflow no counter */
        };
    };
    const Block *block; /* running, and not yet accounted for; or NULL */
    uint64_t tallies[RETIRE_LEVELS][BRANCH_KINDS]; /* by how the block ended */
    uint64_t pc; /* of the running block, unless it is only counted */
    uint64_t addresses[BLOCK_MAX_ACCESSES]; /* its own, if it is modelled */

    int64_t settled_insns_left; /* differs if there are tallies or a lump */
    uint8_t lumped_levels;      /* those of all meters, or 0 for no lumping */
    uint8_t meter_levels;       /* the same for the next budget_choose() */
    NearestMeter nearest;
    Looker *looker;      /* or NULL */
    uint64_t until_look; /* modelled instructions, with the one that it sees */
    uint32_t next_insn;  /* the first of the block that has not retired */
    Coast coast;
    bool careful;
    bool awaits_occurrences; /* some counter is of retire_occur()'s signals */
    bool mispredicted; /* the branch that ended the latest modelled block */
    uint8_t tiers[RETIRE_LEVELS];

    Timing timing;
    RetiredInsn last;
    uint64_t counts[RETIRE_LEVELS][SIGNAL_COUNT];
} Retire;

/* Give the CPU a timing model. timing_destroy() frees it. */
static inline void retire_set_core(Retire *r, const CoreTiming *core,
                                   MapFunction *map)
{
    timing_init(&r->timing, core, map, r->counts[0]);
}

/* What the timing model is shown next is of this @level. */
static inline void retire_enter_level(Retire *r, unsigned level)
{
    if (r->timing.level != level) {
        timing_change_level(&r->timing, level, r->counts[level]);
    }
}

/* The TIER bits for code at @level; 0 if it needs no instrumentation. */
static inline unsigned retire_tier(const Retire *r, unsigned level)
{
    if (!r->tiers[level]) {
        return 0;
    }
    return r->tiers[level] | (r->careful ? TIER_CAREFUL : 0) |
           (r->lumped_levels ? TIER_LUMPED : 0);
}

/* What to add to Retire.account for so many instructions and branches. */
static inline int32_t retire_charge(int insns, int branches)
{
    return branches - insns * (UINT16_MAX + 1);
}

/* The @block has been cut short. Take back what it counted as it started. */
static inline void retire_cut_short(Retire *r, const Block *block)
{
    r->account -= block->prepaid;
    r->block = block;
}

/* Retire the running block's next instruction, of this @kind. */
void retire_insn(Retire *r, Signal kind, uint64_t next_pc);

/* Retire the running block's instructions that lie before @pc, if any. */
void retire_reach(Retire *r, uint64_t pc);

/* Retire the whole of a quick @block, as a careful one would. */
void retire_by_steps(Retire *r, const Block *block, uint64_t next_pc,
                     Signal kind);

/* Whether the looker must see one of the instructions of the next @block. */
static inline bool retire_looks_into(const Retire *r, const Block *block)
{
    return r->until_look - 1 < block->insn_count;
}

/* Whether it must see Retire.last. */
static inline bool retire_must_look(const Retire *r)
{
    return r->until_look == 0 && r->looker;
}

/* Forget the rest of the running block, if any. */
static inline void retire_leave(Retire *r)
{
    r->block = NULL;
    r->next_insn = 0;
    r->coast.insns = 0;
    r->coast.is_sure = false;
}

/* One access of the string operation that a careful block is running. */
void retire_repeat_access(Retire *r, AccessKind kind, uint64_t address);

/* The careful block that is running drops the line at @address. */
void retire_flush(Retire *r, uint64_t address);

/* Count something other than an instruction. */
void retire_occur(Retire *r, unsigned level, Signal signal);

/* The sum of @signals so far, over a bit mask of @levels. */
uint64_t retire_total(Retire *r, Signals signals, unsigned levels);

/* Move the tallies into the counts. */
void retire_settle(Retire *r);

#endif
