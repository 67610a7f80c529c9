/*
 * libopencsd, set up to decode the trace of one ETM or ETE from a sink's bytes.
 * This needs only the C library, so that tests in the guest can use it too.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TRACE_TRUTH_CHECK_DECODER_H
#define TRACE_TRUTH_CHECK_DECODER_H

#include <opencsd/c_api/opencsd_c_api.h>
#include <stdbool.h>

/* The ETM registers that a decoder needs. */
typedef struct DecoderRegisters {
    uint32_t configr;
    uint32_t traceidr;
    uint32_t idr0;
    uint32_t idr1;
    uint32_t idr2;
    uint32_t devarch; /* 0 but for an ETE */
} DecoderRegisters;

typedef struct Decoder {
    DecoderRegisters registers;
    void *opaque;

    /* Return false if the code at @address is not known. */
    bool (*read_opcode)(void *opaque, uint64_t address, uint32_t *opcode);
    /* @offset is where in the frames it was found. Return false to stop. */
    bool (*element)(void *opaque, const ocsd_generic_trace_elem *element,
                    size_t offset);

    /* In place of those two, this gets the bare packets. */
    void (*packet)(void *opaque, const ocsd_etmv4_i_pkt *packet);

    bool is_raw; /* the sink is a TRBE, and has no frames */
} Decoder;

/* Return false if OpenCSD met an error, or was told to stop. */
bool decoder_run(const Decoder *decoder, const void *frames, size_t size);

#endif
