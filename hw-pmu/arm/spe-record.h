/*
 * A sample of SPE, and the packets that it goes out as.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_ARM_SPE_RECORD_H
#define HW_PMU_ARM_SPE_RECORD_H

#include "cpu-model/retire.h"
#include "hw-common/fields.h"

#define SPE_MAX_RECORD_LOG2 6
#define SPE_MAX_RECORD (1 << SPE_MAX_RECORD_LOG2)

enum {
    SPE_EVENT_EXCEPTION = 1 << 0,
    SPE_EVENT_RETIRED = 1 << 1,
    SPE_EVENT_L1_ACCESS = 1 << 2,
    SPE_EVENT_L1_REFILL = 1 << 3,
    SPE_EVENT_TLB_ACCESS = 1 << 4,
    SPE_EVENT_TLB_WALK = 1 << 5,
    SPE_EVENT_NOT_TAKEN = 1 << 6,
    SPE_EVENT_MISPREDICTED = 1 << 7,
    SPE_EVENT_LLC_ACCESS = 1 << 8,
    SPE_EVENT_LLC_MISS = 1 << 9,
    SPE_EVENT_MISALIGNED = 1 << 11,
    SPE_EVENT_NOT_ALL_LANES = 1 << 17,
    SPE_EVENT_NO_LANES = 1 << 18,
};

/* All that the filters ask about. */
typedef struct SpeSample {
    const RetiredInsn *insn;
    const ObservedAccess *access; /* NULL if it makes none */
    unsigned events;
    uint64_t latency, wait; /* from dispatch to its end, and to its start */
} SpeSample;

/* What a record takes from the CPU, in part only if the guest asks for it. */
typedef struct SpeExtras {
    unsigned next_level; /* that of a branch's target */
    bool has_context[2]; /* CONTEXTIDR_EL1 and _EL2 */
    bool has_physical, has_time;
    uint32_t context[2];
    uint64_t physical, time;
    unsigned vector_bytes;
} SpeExtras;

typedef struct SpeRecord {
    size_t length;
    uint8_t bytes[SPE_MAX_RECORD];
} SpeRecord;

/* Of the instruction that has just retired, under the timing model. */
SpeSample spe_sample_of(const Retire *r);

void spe_encode(SpeRecord *record, const SpeSample *sample,
                const SpeExtras *extras);

#endif
