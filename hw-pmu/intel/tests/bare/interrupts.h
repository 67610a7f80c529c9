/*
 * A handler that notes each performance interrupt and reloads the counters.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_INTEL_TESTS_BARE_INTERRUPTS_H
#define HW_PMU_INTEL_TESTS_BARE_INTERRUPTS_H

#include "hw-pmu/intel/tests/bare/machine.h"

#define MAX_INTERRUPTS 8192

typedef struct Interrupt {
    uint64_t rip;
    uint64_t status;
    uint64_t counter0;     /* before it was reloaded */
    uint64_t instructions; /* fixed counter 0 */
    uint32_t lvt;
} Interrupt;

extern Interrupt interrupts[MAX_INTERRUPTS];
extern long interrupt_count;

/* Start noting interrupts, which the local APIC delivers as @lvt says. */
void catch_interrupts(uint32_t lvt);

/* Have a general counter interrupt at every @period'th user-mode @event. */
void sample(int counter, uint16_t event, uint64_t period);

/* Where nops_64 goes on after so many user-mode instructions of a run(). */
uint64_t nops_address_after(long instructions);

#endif
