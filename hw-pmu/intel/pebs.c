/*
 * Processor event-based sampling (PEBS). When a counter that has PEBS enabled
 * wraps, the CPU itself appends a record to a buffer in memory, and reloads the
 * counter. It interrupts only when the buffer reaches a threshold. The debug
 * store (DS) area describes the buffer, and holds each counter's reset value.
 *
 * An adaptive record, in format 4, starts with a basic group. PEBS_DATA_CFG
 * adds groups for the memory access, the registers, the XMM registers and the
 * LBR.
 *
 * The event that wraps a counter is the one that is sampled here. Older CPUs
 * only arm on it and sample the next, which loses one count for each record.
 *
 * A counter that finds the buffer full counts on, and stays armed. Linux leaves
 * room for only twelve records while its interrupt is on the way, and never
 * reloads such a counter itself. So the first event after any write to the PMU
 * tries again, and has a record for each period that has passed.
 *
 * Intel's Software Developer's Manual, volume 3B: "Adaptive PEBS", and "Debug
 * Store (DS) Mechanism".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/pebs.h"

#include <glib.h>

#include "hw-pmu/intel/lbr.h"

#define DS_PEBS_OFFSET 0x20
#define BASIC_RECORD_SIZE REG_FIELD(63, 48)
#define MAX_LBR_COUNT 256

/* The groups: basic, memory, general registers, XMM registers and LBR. */
#define MAX_RECORD_WORDS \
    (4 + 4 + (2 + INTEL_GPRS) + 2 * INTEL_GPRS + 3 * MAX_LBR_COUNT)

#define LATENCY_INSTRUCTION REG_FIELD(15, 0)
#define LATENCY_CACHE REG_FIELD(47, 32)

/* The DS area, from DS_PEBS_OFFSET on. */
enum {
    DS_BASE,
    DS_INDEX,
    DS_MAXIMUM,
    DS_THRESHOLD,
    DS_RESET, /* by counter number, whichever counters the core has */
    DS_WORDS = DS_RESET + MAX_COUNTERS
};

/* What the counters of a record count. */
typedef enum Sampled {
    SAMPLED_TIMED_STORES,
    SAMPLED_STORES,
    SAMPLED_OTHER,
} Sampled;

typedef struct Record {
    size_t count;
    uint64_t words[MAX_RECORD_WORDS];
} Record;

bool pebs_needs_addresses(const IntelPmu *pmu, int counter)
{
    return pmu->regs.pebs_enable & intel_counter_bit(counter) &&
           pmu->counters[counter].setup.adaptive &&
           pmu->regs.pebs_data_cfg & DATA_CFG_MEMORY_INFO;
}

static void pebs_put(Record *record, uint64_t word)
{
    record->words[record->count++] = GUINT64_TO_LE(word);
}

/* Of a store that is not timed, the source says only whether it hit L1. */
static uint64_t pebs_data_source(const PebsMemoryFormat *format,
                                 const RetiredInsn *insn,
                                 const AccessCost *cost, bool timed)
{
    uint64_t source =
        !timed ? cost->source == SOURCE_L1
        : cost->prefetched || (cost->pending && cost->source == SOURCE_L1)
            ? format->fill_buffer
            : format->source[cost->source];

    return source | (cost->walked ? format->stlb_miss : 0) |
           (cost->blocked ? format->blocked : 0) |
           (insn->flags & INSN_LOCKED ? format->locked : 0);
}

/* A store retires without its line, and takes as long to get it as a load. */
static uint64_t pebs_cache_latency(const CoreTiming *core,
                                   const AccessCost *cost, AccessKind kind)
{
    return kind == ACCESS_LOAD || !cost->latency ? cost->latency
           : cost->prefetched                    ? core->prefetched_latency
                                                 : core->latency[cost->source];
}

/* The instruction's runs from its first operation's start to its retirement. */
static uint64_t pebs_two_latencies(const Timing *t, uint64_t cache)
{
    uint64_t insn =
        t->in_order
            ? cache
            : (t->pipeline.clock - t->observer.times.start) / TICKS_PER_CYCLE;

    return REG_PUT(LATENCY_INSTRUCTION, MIN(insn, UINT16_MAX)) |
           REG_PUT(LATENCY_CACHE, MIN(cache, UINT16_MAX));
}

static Sampled pebs_sampled(const CounterSetup *setup)
{
    Signals signals = setup->signals;
    bool stores = signals == SIGNALS(STORES) ||
                  signals == SIGNALS(SPLIT_STORES) ||
                  signals == SIGNALS(WALKED_STORES) ||
                  signals_within(signals, SIGNALS_L1_MISSES(STORE) |
                                              SIGNALS_TLB_MISSES(STORE));

    return setup->times_stores ? SAMPLED_TIMED_STORES
           : stores            ? SAMPLED_STORES
                               : SAMPLED_OTHER;
}

/* Of an instruction that does both, a store event samples the store. */
static void pebs_put_memory(Record *record, const IntelPmu *pmu,
                            Sampled sampled)
{
    const PebsMemoryFormat *format = &pmu->core->pebs;
    const RetiredInsn *insn = &pmu->units->retire.last;
    const Timing *t = &pmu->units->retire.timing;
    bool loads = insn->flags & INSN_LOADS, stores = insn->flags & INSN_STORES;
    AccessKind kind = stores && (!loads || sampled != SAMPLED_OTHER)
                          ? ACCESS_STORE
                          : ACCESS_LOAD;
    const AccessCost *cost = &insn->access[kind].cost;
    bool timed = kind == ACCESS_LOAD || sampled == SAMPLED_TIMED_STORES;
    uint64_t latency = timed ? pebs_cache_latency(&t->core, cost, kind) : 0;

    pebs_put(record, insn->access[kind].address);
    pebs_put(record,
             cost->latency ? pebs_data_source(format, insn, cost, timed) : 0);
    pebs_put(record,
             format->two_latencies ? pebs_two_latencies(t, latency) : latency);
    pebs_put(record, 0); /* no TSX */
}

static void pebs_put_lbr(Record *record, const IntelPmu *pmu)
{
    const IntelRegisters *regs = &pmu->regs;
    int count = REG_GET(regs->pebs_data_cfg, DATA_CFG_LBR_ENTRIES) + 1;

    for (int age = 0; age < count; age++) {
        unsigned entry = lbr_entry(pmu, age);
        bool exists = age < (int)regs->lbr_depth;

        pebs_put(record, exists ? regs->lbr_from[entry] : 0);
        pebs_put(record, exists ? regs->lbr_to[entry] : 0);
        pebs_put(record, exists ? regs->lbr_info[entry] : 0);
    }
}

static void pebs_build_record(IntelPmu *pmu, uint64_t counters, Record *record)
{
    const RetiredInsn *insn = &pmu->units->retire.last;
    IntelSnapshot cpu;
    Sampled sampled = SAMPLED_TIMED_STORES;
    uint64_t format = 0;

    FOR_EACH_COUNTER (i, counters) {
        const CounterSetup *setup = &pmu->counters[i].setup;

        if (setup->adaptive) {
            format = pmu->regs.pebs_data_cfg;
            sampled = MAX(sampled, pebs_sampled(setup));
        }
    }
    pmu->host->snapshot(pmu, &cpu);

    record->count = 1;
    pebs_put(record, insn->pc);
    pebs_put(record, counters);
    pebs_put(record, cpu.tsc);
    if (format & DATA_CFG_MEMORY_INFO) {
        pebs_put_memory(record, pmu, sampled);
    }
    if (format & DATA_CFG_GPRS) {
        pebs_put(record, cpu.rflags);
        pebs_put(record, insn->next_pc);
        for (int i = 0; i < INTEL_GPRS; i++) {
            pebs_put(record, cpu.gprs[i]);
        }
    }
    if (format & DATA_CFG_XMMS) {
        for (int i = 0; i < INTEL_GPRS; i++) {
            pebs_put(record, cpu.xmm[i][0]);
            pebs_put(record, cpu.xmm[i][1]);
        }
    }
    if (format & DATA_CFG_LBRS) {
        pebs_put_lbr(record, pmu);
    }
    record->words[0] = GUINT64_TO_LE(
        REG_PUT(BASIC_RECORD_SIZE, record->count * sizeof(uint64_t)) | format);
}

static bool pebs_refuse(IntelPmu *pmu, IntelMisuse rule, uint64_t address)
{
    pmu->host->misuse(pmu, rule, IA32_DS_AREA, address);
    return false;
}

/* Software edits the DS area unannounced, so it is read for every record. */
static bool pebs_read_ds(IntelPmu *pmu, uint64_t *ds)
{
    if (!pmu->host->copy(pmu, pmu->regs.ds_area + DS_PEBS_OFFSET, ds,
                         DS_WORDS * sizeof(*ds), false)) {
        return pebs_refuse(pmu, MISUSE_DS_UNMAPPED, pmu->regs.ds_area);
    }
    for (int i = 0; i < DS_WORDS; i++) {
        ds[i] = GUINT64_FROM_LE(ds[i]);
    }
    if (ds[DS_INDEX] < ds[DS_BASE] || ds[DS_INDEX] > ds[DS_MAXIMUM]) {
        return pebs_refuse(pmu, MISUSE_PEBS_INDEX, ds[DS_INDEX]);
    }
    return true;
}

/* Returns false if the buffer is full, or cannot be written. */
static bool pebs_append(IntelPmu *pmu, uint64_t *ds, Record *record,
                        uint64_t counters)
{
    uint64_t field =
        pmu->regs.ds_area + DS_PEBS_OFFSET + DS_INDEX * sizeof(*ds);
    size_t size = record->count * sizeof(uint64_t);
    uint64_t index = GUINT64_TO_LE(ds[DS_INDEX] + size);

    if (size > ds[DS_MAXIMUM] - ds[DS_BASE]) {
        return pebs_refuse(pmu, MISUSE_PEBS_TOO_SMALL,
                           ds[DS_MAXIMUM] - ds[DS_BASE]);
    }
    if (size > ds[DS_MAXIMUM] - ds[DS_INDEX]) {
        pmu->overflows.armed |= counters;
        return false;
    }
    if (!pmu->host->copy(pmu, ds[DS_INDEX], record->words, size, true)) {
        return pebs_refuse(pmu, MISUSE_PEBS_UNMAPPED, ds[DS_INDEX]);
    }
    if (!pmu->host->copy(pmu, field, &index, sizeof(index), true)) {
        return pebs_refuse(pmu, MISUSE_DS_UNMAPPED, pmu->regs.ds_area);
    }
    ds[DS_INDEX] += size;
    return true;
}

/*
 * An instruction can take many cycles, so a counter keeps what it gained past
 * its wrap. Returns those that this carries past the next wrap too.
 */
static uint64_t pebs_reload(IntelRegisters *regs, const uint64_t *ds,
                            uint64_t counters)
{
    uint64_t again = 0;

    FOR_EACH_COUNTER (i, counters) {
        uint64_t value = regs->counter[i] + (ds[DS_RESET + i] & COUNTER_MASK);

        again |= value > COUNTER_MASK ? intel_counter_bit(i) : 0;
        regs->counter[i] = value & COUNTER_MASK;
    }
    regs->global_status &= ~counters | again;
    return again;
}

bool pebs_sample(IntelPmu *pmu, uint64_t counters)
{
    bool reached_threshold = false;
    uint64_t ds[DS_WORDS];
    Record record;

    if (!counters || !pebs_read_ds(pmu, ds)) {
        return false;
    }
    while (counters) {
        pebs_build_record(pmu, counters, &record);
        if (!pebs_append(pmu, ds, &record, counters)) {
            break;
        }
        counters = pebs_reload(&pmu->regs, ds, counters);
        reached_threshold |= ds[DS_INDEX] >= ds[DS_THRESHOLD];
    }
    return reached_threshold;
}
