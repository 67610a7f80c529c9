/*
 * Runs a guest under the oracle's plugin, and compares a trace with its log.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_CORESIGHT_TESTS_ORACLE_FOLLOW_H
#define HW_CORESIGHT_TESTS_ORACLE_FOLLOW_H

#include "hw-coresight/tests/oracle-log.h"
#include "tests/drive.h"
#include "trace-truth/check/decoder.h"

typedef struct Totals {
    uint64_t instructions;
    uint64_t in_kernel;
    uint64_t exceptions[32];
} Totals;

/* The value of --qemu-arg that follows -plugin. */
char *oracle_plugin(void);

/* Read a file that the run has left, and remove it. */
GBytes *oracle_take(unsigned cpu, const char *suffix);

/* The instructions of a @log, as an array of Retired. */
GArray *oracle_instructions(GBytes *log, bool with_kernel);

/* @decoder has its registers. It must decode @trace to all @instructions. */
void oracle_follow(unsigned cpu, const GArray *instructions, Decoder decoder,
                   GBytes *trace, Totals *totals);

/* @totals must have at least so many instructions, and every kind of exception.
 */
void oracle_check_coverage(const Totals *totals, uint64_t least_instructions);

#endif
