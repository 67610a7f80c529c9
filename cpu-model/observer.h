/*
 * Takes one instruction at a time through the timing model, and counts all that
 * can be said of it. The timing is the same as when a whole block is executed.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef CPU_MODEL_OBSERVER_H
#define CPU_MODEL_OBSERVER_H

#include "cpu-model/block.h"
#include "cpu-model/memory.h"

typedef struct UopTimes {
    uint64_t issue, start, ready;
    uint64_t oldest; /* when all before it have retired */
} UopTimes;

typedef struct ObservedAccess {
    uint64_t address;
    AccessCost cost;
    bool split;           /* across two lines */
    uint32_t translation; /* the cycles that the TLBs added */
} ObservedAccess;

/* How many lanes of a FORM_PREDICATED instruction were active. */
enum {
    LANES_NONE,
    LANES_SOME,
    LANES_ALL,
    LANES_CUT = 4, /* added if a first-fault load left out some of them */
};

typedef struct Observer {
    /* A PMU sets these. */
    uint32_t slow_load_cycles;
    uint32_t late_cycles;

    uint64_t store_failed; /* generated code sets this for an exclusive store */
    uint8_t lanes[BLOCK_MAX_INSNS]; /* and these, by place in the block */

    ObservedAccess access[2]; /* of the latest instruction, by AccessKind */
    ObservedAccess repeated[2];
    UopTimes times; /* its first operation's; but .ready is of them all */
    uint64_t fetched_line, streamed_line;
    uint64_t awaited_until; /* the end of GAUGE_AWAITED's latest span */
    uint64_t port_uses[CORE_MAX_PORTS];
} Observer;

/*
 * @insn of @block, which starts at @block_pc and has left its @addresses, is of
 * this @kind and goes on to @next_pc. Returns whether it was mispredicted.
 */
bool observe_insn(Timing *t, const Block *block, const BlockInsn *insn,
                  uint64_t block_pc, const uint64_t *addresses, Signal kind,
                  uint64_t next_pc);

/* The part of that which follows from Observer.access, whatever the model. */
void observe_retirement(Timing *t, const Block *block, const BlockInsn *insn,
                        const uint64_t *addresses);

/* Move the access of a string operation. Returns whether to another line. */
static inline bool observe_next_line(ObservedAccess *access, uint64_t address)
{
    bool moves = (access->address ^ address) >> LINE_BITS;

    access->address = address;
    return moves;
}

/* An access of a string operation. Returns whether it took any time. */
bool observe_repeat(Timing *t, AccessKind kind, uint64_t address);

#endif
