/*
 * One CPU's PMUv3: event counters and the cycle counter, fed by cpu-model/.
 * Access control stays with QEMU's own register definitions.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_ARM_PMUV3_H
#define HW_PMU_ARM_PMUV3_H

#include "cpu-model/budget.h"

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

typedef struct Pmuv3 {
    /* What the CPU has. */
    Retire *retire;
    uint32_t pmcr_id; /* the read-only fields, with the number of counters */
    bool has_el2;
    bool has_long_counters; /* FEAT_PMUv3p5 */
    /* Told of each event that is counted but not modelled. */
    void (*unmodelled)(uint32_t code);
    /* Told whenever an interrupt is held back. */
    void (*held)(void);

    uint32_t pmcr;
    uint32_t enabled;
    uint32_t interrupts;
    uint32_t overflows;
    uint32_t mdcr_el2;
    uint32_t undivided_cycles; /* left over by PMCR.D */
    uint32_t types[PMUV3_COUNTERS];
    uint64_t values[PMUV3_COUNTERS];

    uint32_t metered; /* the counters whose meters run */
    Meter meters[PMUV3_COUNTERS];

    unsigned futile_returns; /* in a row, with the interrupt up again */
    uint64_t hold_left;      /* instructions until it may rise */
    Meter hold_meter;
} Pmuv3;

void pmuv3_reset(Pmuv3 *pmu);

/* An access from exception level @el. A write draws up a new budget. */
uint64_t pmuv3_read(Pmuv3 *pmu, unsigned el, Pmuv3Register reg,
                    unsigned counter);
void pmuv3_write(Pmuv3 *pmu, unsigned el, Pmuv3Register reg, unsigned counter,
                 uint64_t value);

/* Bring the counters up to date. Returns whether the interrupt may rise. */
bool pmuv3_count(Pmuv3 *pmu);

/* Draw up a new budget, for counters that are up to date. */
void pmuv3_budget(Pmuv3 *pmu);

/* The registers have changed: start the meters afresh, and draw up a budget. */
void pmuv3_restart(Pmuv3 *pmu);

bool pmuv3_interrupt_level(const Pmuv3 *pmu);

/* Keep the interrupt low for so many instructions. Then draw up a budget. */
void pmuv3_hold(Pmuv3 *pmu, uint64_t instructions);

/* The CPU is about to return from an exception. */
void pmuv3_exception_return(Pmuv3 *pmu);

#endif
