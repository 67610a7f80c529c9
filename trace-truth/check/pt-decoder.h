/*
 * libipt, set up to decode one CPU's Processor Trace an instruction at a time.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TRACE_TRUTH_CHECK_PT_DECODER_H
#define TRACE_TRUTH_CHECK_PT_DECODER_H

#include <intel-pt.h>
#include <stdbool.h>

/* Return how many bytes of the code at @address are known, up to @size. */
typedef size_t PtReadCode(void *opaque, uint64_t address, void *data,
                          size_t size);

typedef struct PtDecoder {
    void *opaque;
    PtReadCode *read_code;

    /* Return false to stop. */
    bool (*instruction)(void *opaque, const struct pt_insn *insn);
    bool (*event)(void *opaque, const struct pt_event *event);

    uint64_t offset; /* set to how far the decode came */
} PtDecoder;

/* Return NULL at the end of the trace or if told to stop; else libipt's error.
 */
const char *pt_decoder_run(PtDecoder *decoder, const void *trace, size_t size);

/* The length of the instruction that @code starts with, or 0 if it is none. */
unsigned pt_decoder_length(const uint8_t *code, size_t size,
                           unsigned code_bits);

unsigned pt_decoder_code_bits(enum pt_exec_mode mode);

#endif
