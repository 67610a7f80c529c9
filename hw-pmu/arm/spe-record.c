/*
 * A record is a series of packets, and ends with a timestamp or an End. A
 * packet is a header byte, two bits of which give the size of its payload.
 *
 * Arm Architecture Reference Manual for A-profile (DDI 0487): "Statistical
 * Profiling Extension Sample Record Specification".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/arm/spe-record.h"

#include <glib.h>

enum {
    PACKET_END = 0x01,
    PACKET_SOURCE = 0x43,
    PACKET_OTHER = 0x48,
    PACKET_ACCESS = 0x49,
    PACKET_BRANCH = 0x4a,
    PACKET_EVENTS = 0x52,
    PACKET_MORE_EVENTS = 0x62,
    PACKET_CONTEXT = 0x64, /* of EL1, and the next of EL2 */
    PACKET_TIMESTAMP = 0x71,
    PACKET_TOTAL_LATENCY = 0x98,
    PACKET_ISSUE_LATENCY = 0x99,
    PACKET_TRANSLATION_LATENCY = 0x9a,
    PACKET_PC = 0xb0,
    PACKET_TARGET = 0xb1,
    PACKET_VIRTUAL = 0xb2,
    PACKET_PHYSICAL = 0xb3,
};

#define HEADER_SIZE_LOG2 REG_FIELD(5, 4)

#define ADDRESS_BITS REG_FIELD(55, 0)
#define ADDRESS_EL REG_FIELD(62, 61)
#define ADDRESS_NS REG_BIT(63)

/* The subclasses of the three kinds of operation. */
enum {
    OTHER_CONDITIONAL = 0x01,
    BRANCH_CONDITIONAL = 0x01,
    BRANCH_INDIRECT = 0x02,
    ACCESS_IS_STORE = 0x01,
    ACCESS_OF_VECTOR = 0x04,
    ACCESS_EXTENDED = 0x02, /* with the next three */
    EXTENDED_ATOMIC = 0x04,
    EXTENDED_EXCLUSIVE = 0x08,
    EXTENDED_ORDERED = 0x10,
    SVE = 0x08, /* with the next three */
    SVE_FLOAT = 0x02,
    SVE_PREDICATED = 0x04,
    SVE_SCATTERED = 0x80,
};

#define SVE_LENGTH REG_FIELD(6, 4) /* the power of two of its 32-bit words */

static unsigned spe_access_events(const ObservedAccess *access)
{
    AccessSource source = access->cost.source;

    return SPE_EVENT_L1_ACCESS | SPE_EVENT_TLB_ACCESS |
           (source > SOURCE_L1 ? SPE_EVENT_L1_REFILL : 0) |
           (source > SOURCE_L2 ? SPE_EVENT_LLC_ACCESS : 0) |
           (source == SOURCE_MEMORY ? SPE_EVENT_LLC_MISS : 0) |
           (access->cost.walked ? SPE_EVENT_TLB_WALK : 0) |
           (access->split ? SPE_EVENT_MISALIGNED : 0);
}

/* An atomic operation is described by its load. */
SpeSample spe_sample_of(const Retire *r)
{
    const RetiredInsn *insn = &r->last;
    const UopTimes *times = &r->timing.observer.times;
    SpeSample sample = {
        .insn = insn,
        .events = SPE_EVENT_RETIRED,
        .latency = (times->ready - times->issue) / TICKS_PER_CYCLE,
        .wait = (times->start - times->issue) / TICKS_PER_CYCLE,
    };

    if (insn->flags & (INSN_LOADS | INSN_STORES)) {
        sample.access = &insn->access[!(insn->flags & INSN_LOADS)];
        sample.events |= spe_access_events(sample.access);
        /* The in-order model knows only this. */
        sample.latency = MAX(sample.latency, sample.access->cost.latency);
    }
    if (insn->kind != SIGNAL_NOT_BRANCH && r->mispredicted) {
        sample.events |= SPE_EVENT_MISPREDICTED;
    }
    if (insn->form & FORM_PREDICATED) {
        unsigned lanes = r->timing.observer.lanes[insn->place] % LANES_CUT;

        sample.events |= (lanes != LANES_ALL ? SPE_EVENT_NOT_ALL_LANES : 0) |
                         (lanes == LANES_NONE ? SPE_EVENT_NO_LANES : 0);
    }
    sample.events |=
        (insn->kind == SIGNAL_COND_NOT_TAKEN ? SPE_EVENT_NOT_TAKEN : 0) |
        (insn->form & FORM_RAISES ? SPE_EVENT_EXCEPTION : 0);
    return sample;
}

static void spe_put(SpeRecord *record, uint8_t header, uint64_t payload)
{
    record->bytes[record->length++] = header;
    for (int left = 1 << REG_GET(header, HEADER_SIZE_LOG2); left > 0; left--) {
        record->bytes[record->length++] = payload;
        payload >>= 8;
    }
}

static void spe_put_latency(SpeRecord *record, uint8_t header, uint64_t cycles)
{
    spe_put(record, header, MIN(cycles, UINT16_MAX));
}

static uint64_t spe_code_address(uint64_t address, unsigned level)
{
    return (address & ADDRESS_BITS) | REG_PUT(ADDRESS_EL, level) | ADDRESS_NS;
}

static unsigned spe_sve_subclass(unsigned form, unsigned vector_bytes)
{
    return SVE | (form & FORM_FLOAT ? SVE_FLOAT : 0) |
           (form & FORM_PREDICATED ? SVE_PREDICATED : 0) |
           (form & FORM_SCATTERED ? SVE_SCATTERED : 0) |
           REG_PUT(SVE_LENGTH, g_bit_storage(vector_bytes / 4 - 1));
}

static unsigned spe_access_subclass(const RetiredInsn *insn)
{
    unsigned extended = insn->flags & INSN_LOCKED ? EXTENDED_ATOMIC : 0;

    for (int i = 0; i < RECIPE_FACTS; i++) {
        if (insn->facts[i] == SIGNAL_ACQUIRES ||
            insn->facts[i] == SIGNAL_RELEASES) {
            extended |= EXTENDED_ORDERED;
        } else if (insn->facts[i] == SIGNAL_EXCLUSIVE_LOADS ||
                   insn->facts[i] == SIGNAL_EXCLUSIVE_STORES) {
            extended |= EXTENDED_EXCLUSIVE;
        }
    }
    return extended                   ? ACCESS_EXTENDED | extended
           : insn->form & FORM_VECTOR ? ACCESS_OF_VECTOR
                                      : 0;
}

static void spe_put_access(SpeRecord *record, const SpeSample *sample,
                           const SpeExtras *extras)
{
    /* The numbers that Neoverse cores give. */
    static const uint8_t sources[ACCESS_SOURCES] = {
        [SOURCE_L1] = 0x0,        [SOURCE_L2] = 0x8,
        [SOURCE_LLC] = 0xb,       [SOURCE_SNOOP_MISS] = 0xb,
        [SOURCE_SNOOP_HIT] = 0x9, [SOURCE_SNOOP_HITM] = 0x9,
        [SOURCE_MEMORY] = 0xe,
    };
    const RetiredInsn *insn = sample->insn;
    bool loads = insn->flags & INSN_LOADS;

    spe_put(record, PACKET_ACCESS,
            (loads ? 0 : ACCESS_IS_STORE) |
                (insn->form & FORM_SCALABLE
                     ? spe_sve_subclass(insn->form, extras->vector_bytes)
                     : spe_access_subclass(insn)));
    spe_put(record, PACKET_VIRTUAL, sample->access->address);
    spe_put_latency(record, PACKET_TRANSLATION_LATENCY,
                    sample->access->translation);
    if (extras->has_physical) {
        spe_put(record, PACKET_PHYSICAL,
                (extras->physical & ADDRESS_BITS) | ADDRESS_NS);
    }
    if (loads) {
        spe_put(record, PACKET_SOURCE, sources[sample->access->cost.source]);
    }
}

/* Like silicon, this gives a branch that is not taken the next address. */
static void spe_put_branch(SpeRecord *record, const RetiredInsn *insn,
                           unsigned target_level)
{
    spe_put(record, PACKET_BRANCH,
            insn->kind <= SIGNAL_COND_TAKEN      ? BRANCH_CONDITIONAL
            : insn->kind >= SIGNAL_INDIRECT_JUMP ? BRANCH_INDIRECT
                                                 : 0);
    spe_put(record, PACKET_TARGET,
            spe_code_address(insn->next_pc, target_level));
}

void spe_encode(SpeRecord *record, const SpeSample *sample,
                const SpeExtras *extras)
{
    const RetiredInsn *insn = sample->insn;

    record->length = 0;
    spe_put(record, PACKET_PC, spe_code_address(insn->pc, insn->level));
    for (int i = 0; i < 2; i++) {
        if (extras->has_context[i]) {
            spe_put(record, PACKET_CONTEXT + i, extras->context[i]);
        }
    }
    spe_put_latency(record, PACKET_ISSUE_LATENCY, sample->wait);
    spe_put_latency(record, PACKET_TOTAL_LATENCY, sample->latency);
    spe_put(record,
            sample->events > UINT16_MAX ? PACKET_MORE_EVENTS : PACKET_EVENTS,
            sample->events);
    if (sample->access) {
        spe_put_access(record, sample, extras);
    } else if (insn->kind != SIGNAL_NOT_BRANCH) {
        spe_put_branch(record, insn, extras->next_level);
    } else if (insn->form & FORM_SCALABLE) {
        spe_put(record, PACKET_OTHER,
                spe_sve_subclass(insn->form, extras->vector_bytes));
    } else {
        spe_put(record, PACKET_OTHER,
                insn->form & FORM_CONDITIONAL ? OTHER_CONDITIONAL : 0);
    }
    if (extras->has_time) {
        spe_put(record, PACKET_TIMESTAMP, extras->time);
    } else {
        record->bytes[record->length++] = PACKET_END;
    }
}
