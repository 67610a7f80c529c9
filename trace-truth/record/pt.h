/*
 * Trace truth for Processor Trace: a folder with what each CPU really executed,
 * and the packets that it made. docs/trace-truth.md gives the format.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TRACE_TRUTH_RECORD_PT_H
#define TRACE_TRUTH_RECORD_PT_H

#include "trace-truth/record/output.h"

typedef struct PtTruth PtTruth;
typedef struct PtTruthCpu PtTruthCpu;

typedef struct PtTruthContext {
    uint64_t cr3;
    unsigned code_bits;
} PtTruthContext;

/* In place of a vector: software clears TraceEn. */
#define PT_TRUTH_DISABLE 0x100

PtTruth *pt_truth_new(const char *folder, GError **error);

/* A CPU that is plugged in again goes on with the same files. */
PtTruthCpu *pt_truth_cpu(PtTruth *truth, unsigned index,
                         TruthReadCode *read_code, void *opaque);

/* Write the index and free @truth. No CPU may be running. */
bool pt_truth_finish(PtTruth *truth, GError **error);

/*
 * The rest is for the CPU's thread.
 */

void pt_truth_packets(PtTruthCpu *cpu, const uint8_t *bytes, size_t size);

/* The code from @start up to @end ran. */
void pt_truth_run(PtTruthCpu *cpu, const PtTruthContext *context,
                  uint64_t start, uint64_t end, bool traced);

void pt_truth_event(PtTruthCpu *cpu, unsigned vector, uint64_t address,
                    bool traced);

#endif
