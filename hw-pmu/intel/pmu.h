/*
 * The PMU of one Intel CPU: counters, PEBS, TopDown, the LBR, the branch trace
 * store and Processor Trace. The core's row says how many of each it has, and
 * docs/icelake.md and docs/alderlake.md what is implemented.
 *
 * It is five units: the counters, the reference clock and the three recorders
 * of branches. It reaches the rest of the CPU through IntelHost.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_INTEL_PMU_H
#define HW_PMU_INTEL_PMU_H

#include "cpu-model/unit.h"
#include "hw-pmu/intel/core.h"
#include "hw-pmu/intel/pt/state.h"
#include "hw-pmu/intel/threshold.h"
#include "hw-pmu/intel/topdown.h"
#include "probe/x86/registers.h"

#define INTEL_GPRS 16

typedef struct IntelPmu IntelPmu;

/* The CPU's state, for a PEBS record. */
typedef struct IntelSnapshot {
    uint64_t tsc;
    uint64_t rflags;
    uint64_t gprs[INTEL_GPRS];
    uint64_t xmm[INTEL_GPRS][2];
} IntelSnapshot;

typedef struct IntelClock {
    uint64_t tsc, hz;
    unsigned level;
    bool halted;
} IntelClock;

typedef enum IntelMisuse {
    MISUSE_READ_ONLY,
    MISUSE_RESERVED_BITS,
    MISUSE_NOT_CANONICAL,
    MISUSE_DS_UNMAPPED,
    MISUSE_PEBS_INDEX,
    MISUSE_PEBS_TOO_SMALL,
    MISUSE_PEBS_UNMAPPED,
    MISUSE_BTS_DS_UNMAPPED,
    MISUSE_BTS_INDEX,
    MISUSE_BTS_UNMAPPED,
    MISUSE_PT_RUNNING,
    MISUSE_NOT_OFFERED,
    MISUSE_PT_RANGE,
    MISUSE_PT_OFFSET,
    MISUSE_PT_NOT_RAM,
    MISUSE_TOPA_TABLE,
    MISUSE_TOPA_ENTRY,
    MISUSES
} IntelMisuse;

typedef struct IntelHost {
    /* Copy from or to RAM at a linear address, as the kernel; never fault. */
    bool (*copy)(IntelPmu *pmu, uint64_t address, void *data, size_t size,
                 bool write);
    bool (*copy_physical)(IntelPmu *pmu, uint64_t address, void *data,
                          size_t size, bool write);
    void (*snapshot)(IntelPmu *pmu, IntelSnapshot *snapshot);
    PtContext (*context)(IntelPmu *pmu);
    /* The address of the running WRMSR, or of the instruction @after it. */
    uint64_t (*wrmsr_address)(IntelPmu *pmu, bool after);
    IntelClock (*read_clock)(IntelPmu *pmu);
    /*
     * An overflow is about to be served. Returns whether the CPU is just past
     * STI or MOV SS, so that the interrupt must wait for one more instruction.
     */
    bool (*begin_service)(IntelPmu *pmu);
    /* Raise the interrupt. Returns false if the local APIC has it masked. */
    bool (*interrupt)(IntelPmu *pmu);
    /* The guest broke a rule about register @msr; @value is the culprit. */
    void (*misuse)(IntelPmu *pmu, IntelMisuse rule, uint32_t msr,
                   uint64_t value);
    /*
     * The guest enabled an event that is not in the table, or one whose
     * second register has a @selector that nothing matches.
     */
    void (*unmodelled)(IntelPmu *pmu, uint16_t code, uint64_t selector);
    /* The guest enabled an event of the uncore. */
    void (*uncore)(IntelPmu *pmu);
} IntelHost;

/* What a counter's control registers ask for. */
typedef struct CounterSetup {
    Signals signals;
    unsigned levels; /* 0 if it is not enabled */
    bool interrupts;
    bool adaptive;
    bool thresholded;
    bool times_stores; /* it is PebsMemoryFormat.store_event */
} CounterSetup;

typedef struct IntelCounter {
    CounterSetup setup;
    Meter events;
    Meter cycles; /* if thresholded */
    Threshold threshold;
} IntelCounter;

/* Overflows on their way to an interrupt. Each set is of status bits. */
typedef struct IntelOverflows {
    uint64_t unserved; /* the counter has wrapped, and nothing else yet */
    uint64_t skidding; /* their interrupt is on its way */
    uint64_t latched;  /* their interrupt found the APIC masked */
    uint64_t armed;    /* their PEBS record found the buffer full */
    uint64_t retrying; /* and software may have made room since */
    uint64_t skid_left;
    Meter skid_meter;
} IntelOverflows;

struct IntelPmu {
    /* Set these, and then call intel_pmu_init(). */
    const IntelCore *core;
    const IntelHost *host;
    Units *units;
    uint32_t skid;         /* instructions from an overflow to its interrupt */
    unsigned address_bits; /* of a linear address */
    unsigned physical_bits;
    bool has_bts, has_pt;
    uint32_t overflow_every; /* bytes of trace between injected overflows */
    struct PtTruthCpu *truth;
    /* In a hybrid, the kind whose counters all of its CPUs have; or NULL. */
    const IntelCore *least;

    Unit counter_unit, lbr_unit, reference_unit, bts_unit, pt_unit;

    IntelRegisters regs;
    IntelCounter counters[MAX_COUNTERS];
    uint64_t running; /* the status bits of those that count now */
    IntelOverflows overflows;
    Topdown topdown;
    uint64_t lbr_cycles; /* the model's clock at the latest LBR entry */
    IntelClock clock;    /* up to which reference cycles have been counted */
    PtState pt;
};

#define INTEL_PMU_OF(pointer, member) \
    ((IntelPmu *)((char *)(pointer)-offsetof(IntelPmu, member)))

/* Add the PMU's units to the CPU's, and reset it. */
void intel_pmu_init(IntelPmu *pmu);
void intel_pmu_reset(IntelPmu *pmu);

/* A recorder of branches sets these status bits, if any, and interrupts. */
void intel_pmu_interrupt(IntelPmu *pmu, uint64_t causes);

/* Software has unmasked the interrupt in the local APIC. */
void intel_pmu_unmasked(IntelPmu *pmu);

/*
 * To change the registers, first bring them up to date with intel_pmu_count().
 * If the change is to what a counter counts, then call intel_pmu_decode().
 * Last, intel_pmu_restart() counts from now on as the registers say.
 */
void intel_pmu_count(IntelPmu *pmu);
void intel_pmu_decode(IntelPmu *pmu);
void intel_pmu_restart(IntelPmu *pmu);

static inline uint64_t intel_pmu_all_counters(const IntelPmu *pmu)
{
    return GLOBAL_COUNTERS(pmu->core->general_counters,
                           pmu->core->fixed_counters);
}

#endif
