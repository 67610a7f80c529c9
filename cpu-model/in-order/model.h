/*
 * The faster and cruder timing model, which a board can ask for: an in-order
 * core that spends one issue slot on each instruction, and stalls for misses,
 * mispredictions and long operations. Its caches are its own, and hold virtual
 * addresses. It shares only the clock with the other model.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef CPU_MODEL_IN_ORDER_MODEL_H
#define CPU_MODEL_IN_ORDER_MODEL_H

#include "cpu-model/in-order/predictor.h"
#include "cpu-model/quick.h"

#define IN_ORDER_KNOWN_LINES 4096
#define IN_ORDER_KNOWN_PAGES 1024
#define IN_ORDER_TAKEN_SLOTS 2

/* Some of the keys in a first-level cache and TLB, as for KnownPages. */
typedef struct InOrderKnown {
    uint64_t lines[IN_ORDER_KNOWN_LINES];
    uint64_t pages[IN_ORDER_KNOWN_PAGES];
} InOrderKnown;

struct InOrder {
    InOrderKnown known[2]; /* data, code */
    SimplePredictor predictor;
    Cache stores[TIMING_STORES];
    MissHistory misses[2];
};

InOrder *in_order_new(const CoreTiming *core);
void in_order_free(InOrder *model);
void in_order_reset(InOrder *model);

/* Whether it has anything to say of these @signals. */
bool in_order_counts(Signals signals);

/* These do as their namesakes in observer.h, memory.h and quick.h. */
bool in_order_insn(Timing *t, const Block *block, const BlockInsn *insn,
                   uint64_t block_pc, const uint64_t *addresses, Signal kind,
                   uint64_t next_pc);
bool in_order_repeat(Timing *t, AccessKind kind, uint64_t address);
void in_order_flush(InOrder *model, uint64_t address);
QuickFunction *in_order_quick_function(const Block *block, Signal kind);

/* For quick.c beside this file. */
void in_order_accesses(Timing *t, const Block *block, const BlockInsn *insn,
                       uint64_t block_pc, const uint64_t *addresses);
void in_order_mispredict(Timing *t, Signal kind);

/* So many instructions retire, with long operations of so many cycles. */
static inline void in_order_retire(Timing *t, unsigned insns, unsigned stall)
{
    Pipeline *p = &t->pipeline;

    p->retired += insns * p->slot;
    p->clock += insns * p->slot + ticks(stall);
    if (stall) {
        t->counts[GAUGE_SIGNAL(GAUGE_STALL, STALL_CORE)] += stall;
    }
}

/* Returns whether the branch was mispredicted. */
static inline bool in_order_branch(Timing *t, Signal kind, uint64_t pc,
                                   uint64_t next, uint64_t target)
{
    if (kind >= SIGNAL_COND_TAKEN) {
        t->counts[SIGNAL_FRONTEND_SLOTS] += IN_ORDER_TAKEN_SLOTS;
        pipeline_delay(&t->pipeline, IN_ORDER_TAKEN_SLOTS);
    }
    if (simple_foresees(&t->in_order->predictor, kind, pc, next, target)) {
        return false;
    }
    in_order_mispredict(t, kind);
    return true;
}

/* 0 if an access at @address would hit and change nothing. */
static inline uint64_t in_order_unknown(const InOrderKnown *known,
                                        uint64_t address)
{
    uint64_t line = address >> LINE_BITS, page = address >> PAGE_BITS;

    return (known->lines[line % IN_ORDER_KNOWN_LINES] ^ line) |
           (known->pages[page % IN_ORDER_KNOWN_PAGES] ^ page);
}

#endif
