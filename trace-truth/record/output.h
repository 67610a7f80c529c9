/*
 * The files that a recorder writes while the guest runs.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TRACE_TRUTH_RECORD_OUTPUT_H
#define TRACE_TRUTH_RECORD_OUTPUT_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* A file that remembers its first error, to report it at the end. */
typedef struct Output {
    char *path;
    FILE *file;
    int error;
} Output;

/* Read a CPU's code, at a virtual address and within one page. */
typedef bool TruthReadCode(void *opaque, uint64_t address, void *data,
                           size_t length);

bool truth_make_folder(const char *folder, GError **error);

void truth_output_init(Output *output, const char *folder, const char *name,
                       const char *suffix);
void truth_output_write(Output *output, const void *data, size_t size);
G_GNUC_PRINTF(2, 3)
void truth_output_print(Output *output, const char *format, ...);

/* These add a line to a .truth file. An empty range gets none. */
void truth_output_range(Output *output, uint64_t start, uint64_t end,
                        bool traced);
void truth_output_exception(Output *output, unsigned type, uint64_t address,
                            bool traced);

/* Close the file, and keep its error unless there is an earlier one. */
void truth_output_close(Output *output, GError **error);

#endif
