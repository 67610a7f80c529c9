/*
 * Adaptive PEBS, record format 4.
 *
 * The event that wraps a counter is the one that is sampled. Older CPUs only
 * arm on it and sample the next, which loses one count for each record.
 *
 * A counter that finds the buffer full counts on, and stays armed. Linux leaves
 * room for only twelve records while its interrupt is on the way, and never
 * reloads such a counter itself. So the first event after any write to the PMU
 * tries again, and has a record for each period that has passed.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/pebs.h"

#include <glib.h>

#define DS_PEBS_OFFSET 0x20
#define RECORD_SIZE_SHIFT 48
#define MAX_LBR_COUNT 256
#define MAX_RECORD_WORDS (4 + 4 + 2 + 3 * ICELAKE_GPRS + 3 * MAX_LBR_COUNT)

#define STORE_SIGNALS                                         \
    (SIGNALS(STORES) | SIGNAL_RANGE(STORE_L1, STORE_MEMORY) | \
     SIGNALS(STORE_STLB) | SIGNALS(STORE_WALK) | SIGNALS(STORE_STALLS))

enum {
    DATA_SOURCE_L1 = 0x1,
    DATA_SOURCE_FILL_BUFFER = 0x2,
    DATA_SOURCE_L2 = 0x3,
    DATA_SOURCE_LLC = 0x4,
    /* The one code that Linux reads as local RAM on this CPU. */
    DATA_SOURCE_LOCAL_MEMORY = 0xa,
    DATA_SOURCE_STLB_MISS = 0x10,
    DATA_SOURCE_LOCKED = 0x20,
};

/* The DS area, from DS_PEBS_OFFSET on. */
enum {
    DS_BASE,
    DS_INDEX,
    DS_MAXIMUM,
    DS_THRESHOLD,
    DS_RESET,
    DS_WORDS = DS_RESET + COUNTERS
};

typedef struct Record {
    size_t count;
    uint64_t words[MAX_RECORD_WORDS];
} Record;

bool pebs_needs_addresses(const IcelakePmu *pmu, int counter)
{
    return pmu->regs.pebs_enable & counter_bit(counter) &&
           pmu->counters[counter].setup.adaptive &&
           pmu->regs.pebs_data_cfg & PEBS_GROUP_MEMORY;
}

static void put(Record *record, uint64_t word)
{
    record->words[record->count++] = GUINT64_TO_LE(word);
}

static uint64_t data_source(const RetiredInsn *insn, AccessKind kind)
{
    static const uint8_t sources[ACCESS_SOURCES] = {
        [SOURCE_L1] = DATA_SOURCE_L1,
        [SOURCE_L2] = DATA_SOURCE_L2,
        [SOURCE_LLC] = DATA_SOURCE_LLC,
        [SOURCE_MEMORY] = DATA_SOURCE_LOCAL_MEMORY,
    };
    const AccessCost *cost = &insn->access[kind].cost;
    uint64_t source =
        cost->prefetched ? DATA_SOURCE_FILL_BUFFER : sources[cost->source];

    if (kind == ACCESS_STORE) {
        source = cost->source == SOURCE_L1;
    }
    return source | (cost->walked ? DATA_SOURCE_STLB_MISS : 0) |
           (insn->flags & INSN_LOCKED ? DATA_SOURCE_LOCKED : 0);
}

/* Of an instruction that does both, a store event samples the store. */
static void put_memory(Record *record, const RetiredInsn *insn, Signals signals)
{
    bool loads = insn->flags & INSN_LOADS, stores = insn->flags & INSN_STORES;
    AccessKind kind = stores && (!loads || !(signals & ~STORE_SIGNALS))
                          ? ACCESS_STORE
                          : ACCESS_LOAD;
    const RetiredAccess *access = &insn->access[kind];

    put(record, access->address);
    put(record, access->cost.latency ? data_source(insn, kind) : 0);
    put(record, kind == ACCESS_LOAD ? access->cost.latency : 0);
    put(record, 0); /* no TSX */
}

static void put_lbr(Record *record, const IcelakeRegisters *regs)
{
    unsigned count = (uint8_t)(regs->pebs_data_cfg >> PEBS_LBR_COUNT_SHIFT) + 1;

    for (unsigned age = 0; age < count; age++) {
        unsigned entry = (regs->lbr_tos - age) % LBR_ENTRIES;
        bool exists = age < LBR_ENTRIES;

        put(record, exists ? regs->lbr_from[entry] : 0);
        put(record, exists ? regs->lbr_to[entry] : 0);
        put(record, exists ? regs->lbr_info[entry] : 0);
    }
}

static void build_record(IcelakePmu *pmu, uint64_t counters, Record *record)
{
    const RetiredInsn *insn = &pmu->retire->last;
    IcelakeSnapshot cpu;
    Signals signals = 0;
    uint64_t format = 0;

    for (uint64_t rest = counters; rest; rest &= rest - 1) {
        const CounterSetup *setup = &pmu->counters[first_counter(rest)].setup;

        if (setup->adaptive) {
            format = pmu->regs.pebs_data_cfg;
            signals |= setup->signals;
        }
    }
    pmu->host->snapshot(pmu, &cpu);

    record->count = 1;
    put(record, insn->pc);
    put(record, counters);
    put(record, cpu.tsc);
    if (format & PEBS_GROUP_MEMORY) {
        put_memory(record, insn, signals);
    }
    if (format & PEBS_GROUP_REGISTERS) {
        put(record, cpu.rflags);
        put(record, insn->next_pc);
        for (int i = 0; i < ICELAKE_GPRS; i++) {
            put(record, cpu.gprs[i]);
        }
    }
    if (format & PEBS_GROUP_XMM) {
        for (int i = 0; i < ICELAKE_GPRS; i++) {
            put(record, cpu.xmm[i][0]);
            put(record, cpu.xmm[i][1]);
        }
    }
    if (format & PEBS_GROUP_LBR) {
        put_lbr(record, &pmu->regs);
    }
    record->words[0] = GUINT64_TO_LE(
        record->count * sizeof(uint64_t) << RECORD_SIZE_SHIFT | format);
}

static bool refuse(IcelakePmu *pmu, IcelakeMisuse rule, uint64_t address)
{
    pmu->host->misuse(pmu, rule, IA32_DS_AREA, address);
    return false;
}

/* Software edits the DS area unannounced, so it is read for every record. */
static bool read_ds(IcelakePmu *pmu, uint64_t *ds)
{
    if (!pmu->host->copy(pmu, pmu->regs.ds_area + DS_PEBS_OFFSET, ds,
                         DS_WORDS * sizeof(*ds), false)) {
        return refuse(pmu, MISUSE_DS_UNMAPPED, pmu->regs.ds_area);
    }
    for (int i = 0; i < DS_WORDS; i++) {
        ds[i] = GUINT64_FROM_LE(ds[i]);
    }
    if (ds[DS_INDEX] < ds[DS_BASE] || ds[DS_INDEX] > ds[DS_MAXIMUM]) {
        return refuse(pmu, MISUSE_PEBS_INDEX, ds[DS_INDEX]);
    }
    return true;
}

/* Returns false if the buffer is full, or cannot be written. */
static bool append(IcelakePmu *pmu, uint64_t *ds, Record *record,
                   uint64_t counters)
{
    uint64_t field =
        pmu->regs.ds_area + DS_PEBS_OFFSET + DS_INDEX * sizeof(*ds);
    size_t size = record->count * sizeof(uint64_t);
    uint64_t index = GUINT64_TO_LE(ds[DS_INDEX] + size);

    if (size > ds[DS_MAXIMUM] - ds[DS_BASE]) {
        return refuse(pmu, MISUSE_PEBS_TOO_SMALL, ds[DS_MAXIMUM] - ds[DS_BASE]);
    }
    if (size > ds[DS_MAXIMUM] - ds[DS_INDEX]) {
        pmu->armed |= counters;
        return false;
    }
    if (!pmu->host->copy(pmu, ds[DS_INDEX], record->words, size, true)) {
        return refuse(pmu, MISUSE_PEBS_UNMAPPED, ds[DS_INDEX]);
    }
    if (!pmu->host->copy(pmu, field, &index, sizeof(index), true)) {
        return refuse(pmu, MISUSE_DS_UNMAPPED, pmu->regs.ds_area);
    }
    ds[DS_INDEX] += size;
    return true;
}

/*
 * An instruction can take many cycles, so a counter keeps what it gained past
 * its wrap. Returns those that this carries past the next wrap too.
 */
static uint64_t reload(IcelakeRegisters *regs, const uint64_t *ds,
                       uint64_t counters)
{
    uint64_t again = 0;

    for (uint64_t rest = counters; rest; rest &= rest - 1) {
        int i = first_counter(rest);
        uint64_t value = regs->counter[i] + (ds[DS_RESET + i] & COUNTER_MASK);

        again |= value > COUNTER_MASK ? counter_bit(i) : 0;
        regs->counter[i] = value & COUNTER_MASK;
    }
    regs->global_status &= ~counters | again;
    return again;
}

bool pebs_sample(IcelakePmu *pmu, uint64_t counters)
{
    bool reached_threshold = false;
    uint64_t ds[DS_WORDS];
    Record record;

    if (!counters || !read_ds(pmu, ds)) {
        return false;
    }
    while (counters) {
        build_record(pmu, counters, &record);
        if (!append(pmu, ds, &record, counters)) {
            break;
        }
        counters = reload(&pmu->regs, ds, counters);
        reached_threshold |= ds[DS_INDEX] >= ds[DS_THRESHOLD];
    }
    return reached_threshold;
}
