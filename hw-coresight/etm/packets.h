/*
 * The ETMv4 instruction trace packets, for A64 code. The encoder remembers
 * what a decoder will remember, and picks the shortest form of each packet.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_CORESIGHT_ETM_PACKETS_H
#define HW_CORESIGHT_ETM_PACKETS_H

#include <stdbool.h>
#include <stdint.h>

#include "hw-common/arm/exception.h"

/* CPUs that share a sink would wait for its lock with smaller batches. */
#define ETM_BATCH_SIZE 4096

/* No more than this is encoded from one call that publishes to the next. */
#define ETM_MAX_STEP 256

#define ETM_BUFFER_SIZE (ETM_BATCH_SIZE + 2 * ETM_MAX_STEP)
#define ETM_ADDRESS_HISTORY 3
#define ETM_CYCLE_COUNT_BITS 20

typedef struct EtmContext {
    uint32_t el;
    uint32_t context_id;
    uint32_t vmid;
} EtmContext;

/* Which IDs a context packet carries; the values are its info bits. */
#define ETM_WITH_VMID 0x40
#define ETM_WITH_CONTEXT_ID 0x80

/* Packets are appended to @bytes. The caller empties it in time. */
typedef struct EtmEncoder {
    uint32_t length;
    uint32_t addresses_known;
    uint64_t addresses[ETM_ADDRESS_HISTORY];
    uint64_t timestamp;
    uint32_t cycle_threshold;
    uint8_t bytes[ETM_BUFFER_SIZE];
} EtmEncoder;

/* A-sync and Trace Info. A @cycle_threshold of 0 means no cycle counts. */
void etm_encode_sync(EtmEncoder *e, uint32_t cycle_threshold);

void etm_encode_trace_on(EtmEncoder *e);
void etm_encode_overflow(EtmEncoder *e);
void etm_encode_address(EtmEncoder *e, uint64_t address);

/* @atoms is as Atoms.bits. A taken branch is an E atom, and any other an N. */
void etm_encode_atoms(EtmEncoder *e, uint64_t atoms);

/* Those two in turn: @atoms end with an indirect branch to @address. */
void etm_encode_jump(EtmEncoder *e, uint64_t atoms, uint64_t address);

/* After a sync, this must come before any other address. */
void etm_encode_address_context(EtmEncoder *e, uint64_t address,
                                const EtmContext *context, unsigned ids);

void etm_encode_exception(EtmEncoder *e, ArmException type,
                          uint64_t return_address);
void etm_encode_exception_return(EtmEncoder *e);
void etm_encode_events(EtmEncoder *e, unsigned events);

/* @cycles is sent only if cycles are being counted. */
void etm_encode_timestamp(EtmEncoder *e, uint64_t timestamp, uint64_t cycles);

/* @cycles is at least the threshold. */
void etm_encode_cycle_count(EtmEncoder *e, uint64_t cycles);

#endif
