/*
 * A handler that notes each performance interrupt and reloads the counters.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/tests/bare/interrupts.h"

Interrupt interrupts[MAX_INTERRUPTS];
long interrupt_count;

static uint64_t periods[8];
static uint32_t delivery;

static void handle(uint64_t rip)
{
    uint64_t status = rdmsr(MSR_STATUS);

    interrupts[interrupt_count++ % MAX_INTERRUPTS] = (Interrupt){
        rip, status, read_counter(0), read_counter(FIXED), *apic(APIC_LVT_PMI)};
    for (int i = 0; i < 8; i++) {
        if (status & BIT(i) && periods[i]) {
            wrmsr(MSR_FULL_PMC0 + i, -periods[i] & COUNTER_MASK);
        }
    }
    wrmsr(MSR_STATUS_RESET, status);
    *apic(APIC_EOI) = 0;
    *apic(APIC_LVT_PMI) = delivery;
}

void catch_interrupts(uint32_t lvt)
{
    for (int i = 0; i < 8; i++) {
        periods[i] = 0;
    }
    interrupt_count = 0;
    on_pmi = handle;
    *apic(APIC_LVT_PMI) = delivery = lvt;
}

void sample(int counter, uint16_t event, uint64_t period)
{
    periods[counter] = period;
    program(counter, event | USR | INT, period);
}

/* The first is the call. */
uint64_t nops_address_after(long instructions)
{
    return nops_address(instructions - 1);
}
