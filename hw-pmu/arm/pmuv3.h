/*
 * One CPU's PMUv3, as a unit. Access control stays with QEMU's own definitions
 * of the registers.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_ARM_PMUV3_H
#define HW_PMU_ARM_PMUV3_H

#include "cpu-model/unit.h"

extern const Core arm_neoverse_n1, arm_neoverse_n2;

/* These two events count no signal, and are in no core's table. */
#define PMUV3_SW_INCR 0x00
#define PMUV3_CHAIN 0x1e

/* This one counts only at Pmuv3.profiled_levels. */
#define PMUV3_SAMPLE_POP 0x4000

/* The cycle counter has the last number, as in PMSELR and the bit masks. */
#define PMUV3_COUNTERS 32
#define PMUV3_CYCLE_COUNTER 31

typedef enum Pmuv3Register {
    PMUV3_PMCR,
    PMUV3_PMCNTENSET,
    PMUV3_PMCNTENCLR,
    PMUV3_PMINTENSET,
    PMUV3_PMINTENCLR,
    PMUV3_PMOVSSET,
    PMUV3_PMOVSCLR,
    PMUV3_PMSWINC,
    PMUV3_PMEVCNTR,  /* of a numbered counter; PMCCNTR for the cycle counter */
    PMUV3_PMEVTYPER, /* likewise; PMCCFILTR */
    PMUV3_MDCR_EL2,  /* write-only: the CPU keeps the register itself */
} Pmuv3Register;

typedef struct Pmuv3 Pmuv3;

/* What a guest can meet that the model does not do as silicon does. */
typedef enum Pmuv3Limit {
    PMUV3_LIMIT_THROTTLING, /* an interrupt is being held back */
    PMUV3_LIMIT_AARCH32,    /* 32-bit code runs at a level that is counted */
} Pmuv3Limit;

typedef struct Pmuv3Host {
    /* Drive the interrupt line as pmuv3_interrupt_level() now says. */
    void (*update_interrupt)(Pmuv3 *pmu);
    /* The guest counts an event that is not in the core's table. */
    void (*unmodelled)(Pmuv3 *pmu, uint32_t code);
    void (*limit)(Pmuv3 *pmu, Pmuv3Limit limit);
} Pmuv3Host;

typedef struct Pmuv3Registers {
    uint32_t pmcr;
    uint32_t pmcnten;
    uint32_t pminten;
    uint32_t pmovs;
    uint32_t mdcr_el2;
    uint32_t undivided_cycles; /* left over by PMCR.D */
    uint32_t pmevtyper[PMUV3_COUNTERS];
    uint64_t pmevcntr[PMUV3_COUNTERS];
} Pmuv3Registers;

/* An interrupt that waits, so that the interrupted code gets somewhere. */
typedef struct Pmuv3Hold {
    unsigned futile_returns; /* in a row, with the interrupt up again */
    uint64_t left;           /* instructions until it may rise */
    Meter meter;
} Pmuv3Hold;

struct Pmuv3 {
    Unit unit; /* first, so that the unit's operations can cast it */

    /* Set these, and then call pmuv3_init(). */
    const Core *core;
    const Pmuv3Host *host;
    Units *units;
    uint32_t pmcr_id; /* the read-only fields, with the number of counters */
    bool has_el2;
    bool has_long_counters; /* FEAT_PMUv3p5 */

    Pmuv3Registers regs;
    uint32_t metered; /* the counters whose meters run */
    Meter meters[PMUV3_COUNTERS];
    Pmuv3Hold hold;
    unsigned profiled_levels; /* a bit for each at which SPE samples */
};

/* Add the PMU to the CPU's units, and reset it. */
void pmuv3_init(Pmuv3 *pmu);
void pmuv3_reset(Pmuv3 *pmu);

/* The value of PMCEID0 to PMCEID3, which say which common events exist. */
uint32_t pmuv3_pmceid(const Core *core, unsigned number);

/* An access from exception level @el. A write draws up a new budget. */
uint64_t pmuv3_read(Pmuv3 *pmu, unsigned el, Pmuv3Register reg,
                    unsigned counter);
void pmuv3_write(Pmuv3 *pmu, unsigned el, Pmuv3Register reg, unsigned counter,
                 uint64_t value);

/* Bring the counters up to date. Returns whether the interrupt may rise. */
bool pmuv3_count(Pmuv3 *pmu);

/* The registers have changed: start the meters afresh, and draw up a budget. */
void pmuv3_restart(Pmuv3 *pmu);

bool pmuv3_interrupt_level(const Pmuv3 *pmu);

/* SPE has sampled, or now samples at other @levels. A new budget follows. */
void pmuv3_follow_profiling(Pmuv3 *pmu, unsigned levels);

/* Whether an event counter has overflowed: one that EL2 keeps, or another. */
bool pmuv3_has_overflowed(const Pmuv3 *pmu, bool reserved);

/* Keep the interrupt low for so many instructions, from the next budget on. */
void pmuv3_hold(Pmuv3 *pmu, uint64_t instructions);

#endif
