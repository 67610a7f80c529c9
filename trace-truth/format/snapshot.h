/*
 * An OpenCSD snapshot: a folder of .ini files that describe trace buffers, the
 * trace units that wrote to them, and the code that their cores ran. For
 * Processor Trace the folder has the same form, less what only an ETM has.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TRACE_TRUTH_FORMAT_SNAPSHOT_H
#define TRACE_TRUTH_FORMAT_SNAPSHOT_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* The ETM registers that a decoder needs. */
typedef enum SnapshotRegister {
    SNAPSHOT_CONFIGR,
    SNAPSHOT_TRACEIDR,
    SNAPSHOT_IDR0,
    SNAPSHOT_IDR1,
    SNAPSHOT_IDR2,
    SNAPSHOT_IDR8,
    SNAPSHOT_DEVARCH = SNAPSHOT_IDR8 + 6, /* after TRCIDR13; 0 but for an ETE */
    SNAPSHOT_REGISTERS
} SnapshotRegister;

/* The trace of one CPU, under one trace ID, in one sink's SINK.bin. */
typedef struct SnapshotSource {
    char *name;
    char *sink;
    uint32_t registers[SNAPSHOT_REGISTERS];
    bool is_raw;       /* the sink is its own, and has no frames */
    bool is_pt;        /* then it has no registers, and the sink is its own */
    GHashTable *image; /* not read back by snapshot_read() */
} SnapshotSource;

/* Where the register lies in the trace unit's block. */
uint32_t snapshot_register_offset(SnapshotRegister which);

/* Write all but the sinks' files. @sources holds SnapshotSource pointers. */
bool snapshot_write(const char *folder, const GPtrArray *sources,
                    GError **error);
bool snapshot_write_pt(const char *folder, const GPtrArray *sources,
                       GError **error);

GPtrArray *snapshot_read(const char *folder, GError **error);

#endif
