/*
 * The addresses that the bare Arm program and its host test agree on.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_CORESIGHT_TESTS_BARE_LAYOUT_H
#define HW_CORESIGHT_TESTS_BARE_LAYOUT_H

/* The shared topology with one CPU. */
#define ETM 0x0b000000
#define FUNNEL 0x0b010000
#define ETF 0x0b020000
#define REPLICATOR 0x0b030000
#define ETR 0x0b040000
#define ETB 0x0b050000

/* The program loops while the ETB's trigger counter is not 0. */
#define MAILBOX (ETB + 0x01c)

/* Words of 64 bits. */
#define RESULTS 0x40300000
#define PROGRESS (RESULTS + 0)  /* a recent round of the loop */
#define ROUNDS (RESULTS + 8)    /* all of them, once it has ended */
#define COUNTED (RESULTS + 16)  /* its instructions, by the PMU */
#define FINISHED (RESULTS + 24) /* 3 once those are there */
#define SEED (RESULTS + 32) /* unless 0, a storm comes first, and clears it */
#define OVERFLOWS (RESULTS + 40) /* its steps that found an overflow */
#define CAPTURES (RESULTS + 48)  /* those in which the ETR's pointer moved */

#define BUFFER 0x48000000
#define BUFFER_SIZE 0x8000000

#endif
