/*
 * Assembly of known length. Each loop takes its number of rounds, and perhaps
 * an address. The comments count a whole call, with its RET.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef GUEST_TESTS_ARM_LOOPS_H
#define GUEST_TESTS_ARM_LOOPS_H

#include <stdint.h>

typedef void Loop(uint64_t rounds, void *address);

/*
 * Run a loop between the system calls that enable and disable a perf event's
 * group. In user mode, that adds these instructions and one indirect call.
 */
void run_enabled(int fd, Loop *loop, uint64_t rounds, void *address);
#define RUN_ENABLED_INSNS 8

/* The loops lie between these. */
extern const uint32_t loops_start[], loops_end[];

/* Its second instruction is a branch that is taken in 3 rounds of 4. */
Loop three_to_one;
#define THREE_TO_ONE_INSNS(rounds) (4 * (rounds) + (rounds) / 4 + 1)

/* Four copies. Each round but the last takes the branch at offset 8. */
Loop spin0, spin1, spin2, spin3;

/* Each round calls first_leaf directly, then second_leaf through a register. */
Loop call_leaves, first_leaf, second_leaf;
#define LEAF_INSNS 3
#define CALL_LEAVES_INSNS(rounds) ((4 + 2 * LEAF_INSNS) * (rounds) + 4)

/* 11 instructions a round, of which 5 load and 5 store. It needs 64 bytes. */
Loop access_memory;

/* 4 instructions a round: store to each page, or load from it. */
Loop store_pages, load_pages;

/* One instruction, then 4 a round, with a system call. */
Loop call_kernel;

/* 2 instructions a round and an undefined one, after skip_undefined(). */
Loop run_undefined;

/* Handle SIGILL in this many instructions, by stepping over its cause. */
void skip_undefined(void);
#define SKIP_UNDEFINED_INSNS 6

/* One instruction, then 3 a round, with a BR over a NOP. */
Loop jump_by_register;

/* 3 instructions a round, with a 64-bit division. */
Loop divide;

/* Each round has a branch that goes either way at random. */
Loop toss_coins;

#endif
