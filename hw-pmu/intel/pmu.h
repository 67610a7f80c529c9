/*
 * The PMU of one Ice Lake CPU: eight general and four fixed counters, PEBS,
 * TopDown and the LBR. docs/icelake.md says what it implements.
 *
 * It counts from a Retire, and reaches the rest of the CPU through
 * IcelakeHost. Whenever the budget is spent, call icelake_update(), and then
 * icelake_serve() if it says so.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_INTEL_PMU_H
#define HW_PMU_INTEL_PMU_H

#include "cpu-model/budget.h"
#include "hw-pmu/intel/registers.h"
#include "hw-pmu/intel/threshold.h"
#include "hw-pmu/intel/topdown.h"

#define ICELAKE_WIDTH 5
#define ICELAKE_GPRS 16

/* Retire's levels. Rings 1 to 3 are all user mode. */
enum {
    LEVEL_KERNEL,
    LEVEL_USER,
};

#define BOTH_LEVELS (1 << LEVEL_KERNEL | 1 << LEVEL_USER)

typedef struct IcelakePmu IcelakePmu;

/* The CPU's state, for a PEBS record. */
typedef struct IcelakeSnapshot {
    uint64_t tsc;
    uint64_t rflags;
    uint64_t gprs[ICELAKE_GPRS];
    uint64_t xmm[ICELAKE_GPRS][2];
} IcelakeSnapshot;

typedef enum IcelakeMisuse {
    MISUSE_READ_ONLY,
    MISUSE_RESERVED_BITS,
    MISUSE_DS_NOT_CANONICAL,
    MISUSE_DS_UNMAPPED,
    MISUSE_PEBS_INDEX,
    MISUSE_PEBS_TOO_SMALL,
    MISUSE_PEBS_UNMAPPED,
    MISUSES
} IcelakeMisuse;

/* No core event has this code. */
#define UNCORE_EVENT 0

typedef struct IcelakeHost {
    /* Copy from or to RAM at a linear address, as the kernel; never fault. */
    bool (*copy)(IcelakePmu *pmu, uint64_t address, void *data, size_t size,
                 bool write);
    void (*snapshot)(IcelakePmu *pmu, IcelakeSnapshot *snapshot);
    unsigned (*level)(IcelakePmu *pmu);
    /* Raise the interrupt. Returns false if the local APIC has it masked. */
    bool (*interrupt)(IcelakePmu *pmu);
    /* The guest broke a rule about register @msr; @value is the culprit. */
    void (*misuse)(IcelakePmu *pmu, IcelakeMisuse rule, uint32_t msr,
                   uint64_t value);
    /*
     * The guest enabled an event that is not in the table, an offcore event for
     * a @response that never comes, or with UNCORE_EVENT any of the uncore's.
     */
    void (*unmodelled)(IcelakePmu *pmu, uint16_t code, uint64_t response);
} IcelakeHost;

/* What a counter's control registers ask for. */
typedef struct CounterSetup {
    Signals signals;
    unsigned levels; /* 0 if it is not enabled */
    bool interrupts;
    bool adaptive;
    bool thresholded;
} CounterSetup;

typedef struct IcelakeCounter {
    CounterSetup setup;
    Meter events;
    Meter cycles; /* if thresholded */
    Threshold threshold;
} IcelakeCounter;

struct IcelakePmu {
    const IcelakeHost *host;
    Retire *retire;
    uint32_t skid;         /* instructions from an overflow to its interrupt */
    unsigned address_bits; /* of a linear address */

    IcelakeRegisters regs;
    IcelakeCounter counters[COUNTERS];
    Topdown topdown;
    uint64_t lbr_cycles; /* the model's clock at the latest LBR entry */

    /* Sets of status bits. */
    uint64_t running;
    uint64_t overflowed; /* and not served yet */
    uint64_t skidding;   /* their interrupt is on its way */
    uint64_t latched;    /* their interrupt found the APIC masked */
    uint64_t armed;      /* their PEBS record found the buffer full */
    uint64_t retrying;   /* and software may have made room since */

    uint64_t skid_left;
    Meter skid_meter;
};

/* The first four fields must be set. */
void icelake_reset(IcelakePmu *pmu);

/* Bring the registers up to date. Returns whether to call icelake_serve(). */
bool icelake_update(IcelakePmu *pmu);

/*
 * Set status bits, write PEBS records and interrupt. With @in_shadow the CPU is
 * just past STI or MOV SS, and the interrupt waits for one more instruction.
 */
void icelake_serve(IcelakePmu *pmu, bool in_shadow);

/* The CPU takes a #DB, which turns the LBR off before it can be recorded. */
void icelake_debug_exception(IcelakePmu *pmu);

/* Software has unmasked the interrupt in the local APIC. */
void icelake_unmasked(IcelakePmu *pmu);

/*
 * Count from now on as the registers say. To change them, update first. If the
 * change is to what counters count, decode before restarting.
 */
void icelake_decode(IcelakePmu *pmu);
void icelake_restart(IcelakePmu *pmu);

#endif
