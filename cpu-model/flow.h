/*
 * The flow stream: each place at which a CPU may leave straight-line code, in
 * the order of execution. Every recorder of branches reads this one stream.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef CPU_MODEL_FLOW_H
#define CPU_MODEL_FLOW_H

#include <stdbool.h>

#include "cpu-model/signals.h"

/* A branch instruction has the same value here as the signal that counts it. */
typedef enum FlowKind {
    FLOW_NONE = SIGNAL_NOT_BRANCH,
    FLOW_COND_NOT_TAKEN = SIGNAL_COND_NOT_TAKEN,
    FLOW_COND_TAKEN = SIGNAL_COND_TAKEN,
    FLOW_JUMP = SIGNAL_JUMP,
    FLOW_CALL = SIGNAL_CALL,
    FLOW_INDIRECT_JUMP = SIGNAL_INDIRECT_JUMP,
    FLOW_INDIRECT_CALL = SIGNAL_INDIRECT_CALL,
    FLOW_RETURN = SIGNAL_RETURN,
    FLOW_FAR_BRANCH = SIGNAL_FAR_BRANCH, /* x86: SYSCALL, INT n, IRET... */
    FLOW_BARRIER,                        /* Arm: ISB; x86: MOV to CR3 */
    FLOW_EXCEPTION,                      /* or an interrupt */
    FLOW_EXCEPTION_RETURN,               /* Arm: ERET */
    FLOW_KINDS
} FlowKind;

typedef struct Flow {
    /*
     * The instruction's address, or where an exception will return to. For an
     * exception return it is right only if some unit watches that level.
     */
    uint64_t from;
    uint64_t next; /* the address after the instruction */
    uint64_t to;
    FlowKind kind;
    uint8_t from_level, to_level;
    uint8_t exception; /* x86's vector, or QEMU's EXCP number on Arm */
    bool mispredicted; /* false unless the timing model runs at from_level */
    bool is_int;       /* x86: this far branch is INT n */
    bool to_aarch32;   /* such code is neither counted nor watched */
} Flow;

/* What a unit can ask to be told. It needs no bit for exceptions and ERET. */
enum {
    WATCH_TAKEN = 1 << 0,     /* direct branches that are taken */
    WATCH_NOT_TAKEN = 1 << 1, /* the other direct branches */
    WATCH_INDIRECT = 1 << 2,  /* near indirect branches, and returns */
    WATCH_FAR = 1 << 3,
    WATCH_BARRIERS = 1 << 4,
    WATCH_ATOMS = 1 << 5, /* direct branches as Atoms, which costs no call */

    /*
     * Shortcuts, for a unit that watches all near branches. Generated code may
     * take them in place of a call, unless another unit needs that call.
     */
    WATCH_CONDITIONS =
        1 << 6,             /* conditional branches are atoms; jumps nothing */
    WATCH_RETURNS = 1 << 7, /* and so is a return that ReturnStack foretells */
};

#define WATCH_BITS 8
#define WATCH_DIRECT (WATCH_TAKEN | WATCH_NOT_TAKEN)
#define WATCH_NEAR (WATCH_DIRECT | WATCH_INDIRECT)
#define WATCH_SHORTCUTS (WATCH_CONDITIONS | WATCH_RETURNS)

/* The WATCH bit that brings flows of this @kind, or 0 if they need none. */
static inline unsigned flow_watch_bit(FlowKind kind)
{
    static const uint8_t bits[FLOW_KINDS] = {
        [FLOW_COND_NOT_TAKEN] = WATCH_NOT_TAKEN,
        [FLOW_COND_TAKEN] = WATCH_TAKEN,
        [FLOW_JUMP] = WATCH_TAKEN,
        [FLOW_CALL] = WATCH_TAKEN,
        [FLOW_INDIRECT_JUMP] = WATCH_INDIRECT,
        [FLOW_INDIRECT_CALL] = WATCH_INDIRECT,
        [FLOW_RETURN] = WATCH_INDIRECT,
        [FLOW_FAR_BRANCH] = WATCH_FAR,
        [FLOW_BARRIER] = WATCH_BARRIERS,
    };

    return bits[kind];
}

/*
 * Direct branches in brief. An atom is one bit that says whether a branch was
 * taken, and generated code adds it without a call.
 */
typedef struct Atoms {
    uint64_t bits; /* a 1, and then the atoms, oldest first */
    /*
     * The unit sets this to an address. Each taken branch adds the bytes that
     * it skips, so the PC less this is how many bytes of code have run since.
     * The shortcuts leave it alone.
     */
    uint64_t run_start;
} Atoms;

#define ATOMS_EMPTY 1

/* Add an atom. Returns whether the word is now full, at 63 of them. */
static inline bool atoms_add(Atoms *atoms, bool taken)
{
    atoms->bits = atoms->bits << 1 | taken;
    return atoms->bits >> 63;
}

#define RETURN_STACK_DEPTH 64

/* Marks a free entry. No code can lie at this address. */
#define NO_RETURN UINT64_C(0xa5a5a5a5a5a5a5a5)

/* Where the latest calls will return to. The oldest is overwritten. */
typedef struct ReturnStack {
    uint64_t top;
    uint64_t entries[RETURN_STACK_DEPTH];
} ReturnStack;

static inline void returns_push(ReturnStack *stack, uint64_t address)
{
    stack->top = (stack->top + 1) % RETURN_STACK_DEPTH;
    stack->entries[stack->top] = address;
}

/* Remove the top entry, if it is @address. */
static inline bool returns_pop(ReturnStack *stack, uint64_t address)
{
    if (stack->entries[stack->top] != address) {
        return false;
    }
    stack->entries[stack->top] = NO_RETURN;
    stack->top = (stack->top - 1) % RETURN_STACK_DEPTH;
    return true;
}

static inline void returns_clear(ReturnStack *stack)
{
    while (stack->entries[stack->top] != NO_RETURN) {
        returns_pop(stack, stack->entries[stack->top]);
    }
}

#endif
