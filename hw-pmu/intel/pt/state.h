/*
 * What Processor Trace keeps beside its registers. Data goes from trace.c,
 * which follows the CPU, through packets.c to output.c.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_INTEL_PT_STATE_H
#define HW_PMU_INTEL_PT_STATE_H

#include "hw-pmu/intel/pt/packets.h"

typedef struct PtContext {
    uint64_t cr3;
    uint8_t level;
    uint8_t code_bits; /* 16, 32 or 64 */
} PtContext;

/* What the decoder has been told of the time. */
typedef struct PtTime {
    uint64_t ctc;       /* the crystal's count at the last TMA or MTC */
    uint64_t cycles;    /* the model's clock, as far as CYC has given it */
    uint64_t cycles_at; /* the TSC at the last CYC */
} PtTime;

typedef struct PtState {
    PtPackets packets;
    PtContext context;
    PtTime time;
    uint64_t topa_entry; /* as it was read when its region was entered */
    uint32_t batch;      /* the packets are written out at so many bytes */

    bool sending;       /* PacketEn is set, and there is no overflow */
    uint8_t flows_lost; /* so many more end the overflow; 0 if there is none */

    /* Places in the stream, as counts of its bytes. */
    uint64_t written;
    uint64_t psb_at, time_at, overflow_at;

    uint64_t run_start; /* for trace truth: where the last flow led */
} PtState;

static inline uint64_t pt_position(const PtState *pt)
{
    return pt->written + pt->packets.used;
}

#endif
