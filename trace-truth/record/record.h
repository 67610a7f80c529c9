/*
 * Trace truth: a folder with what each CPU really executed, and an OpenCSD
 * snapshot of what the sinks received. docs/trace-truth.md gives the format.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TRACE_TRUTH_RECORD_RECORD_H
#define TRACE_TRUTH_RECORD_RECORD_H

#include "trace-truth/format/snapshot.h"
#include "trace-truth/record/output.h"

typedef struct Truth Truth;
typedef struct TruthCpu TruthCpu;

typedef struct TruthContext {
    uint32_t el;
    uint32_t context_id;
    uint32_t vmid;
} TruthContext;

Truth *truth_new(const char *folder, GError **error);
TruthCpu *truth_add_cpu(Truth *truth, TruthReadCode *read_code, void *opaque);

/* Return the first argument for truth_frames(). */
void *truth_add_sink(Truth *truth, const char *name);
void truth_frames(void *sink, const uint8_t *frames, size_t size);

/* Write the snapshot's index and free @truth. No CPU may be running. */
bool truth_finish(Truth *truth, GError **error);

/*
 * The rest is for the CPU's thread.
 */

/* A trace unit with these @registers starts to trace into @sink, or NULL. */
void truth_start(TruthCpu *cpu, const char *sink, bool is_raw,
                 const uint32_t registers[SNAPSHOT_REGISTERS]);

/* The code from @start up to @end ran. It is traced from @first_traced on. */
void truth_run(TruthCpu *cpu, const TruthContext *context, uint64_t start,
               uint64_t first_traced, uint64_t end);

void truth_exception(TruthCpu *cpu, unsigned type, uint64_t return_address,
                     bool traced);

#endif
