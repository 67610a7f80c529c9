/*
 * A reset of the machine, in the middle of counting, clears the PMU. RAM keeps
 * its contents, which tells the second boot from the first.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/tests/bare/trace.h"

#define RESET_CONTROL 0xcf9

static const uint32_t registers[] = {
    MSR_EVTSEL0,     MSR_FULL_PMC0, MSR_FIXED_CTRL,  MSR_FIXED0 + 3,
    MSR_METRICS,     MSR_DEBUGCTL,  MSR_PEBS_ENABLE, MSR_DS_AREA,
    MSR_STATUS,      MSR_LBR_FROM,  MSR_TRACE_CTL,   MSR_TRACE_STATUS,
    MSR_OUTPUT_BASE,
};

static bool has_booted;
static uint64_t before[ARRAY_SIZE(registers)], after[ARRAY_SIZE(registers)];
static uint64_t global_ctrl;

static void read_registers(uint64_t *values)
{
    for (size_t i = 0; i < ARRAY_SIZE(registers); i++) {
        values[i] = rdmsr(registers[i]);
    }
}

/* This runs before the harness has registered, printed or cleared anything. */
__attribute__((constructor)) static void boot_twice(void)
{
    if (has_booted) {
        read_registers(after);
        global_ctrl = rdmsr(MSR_GLOBAL_CTRL);
        return;
    }
    has_booted = true;
    program(0, INSTRUCTIONS | OS, 0);
    program(FIXED + 3, OS, 0);
    wrmsr(MSR_GLOBAL_CTRL, BIT(0) | BIT(FIXED + 3) | BIT(48));
    wrmsr(MSR_LBR_FROM, 1);
    wrmsr(MSR_DEBUGCTL, 1);
    wrmsr(MSR_PEBS_ENABLE, BIT(1));
    wrmsr(MSR_DS_AREA, SPARE_RAM);
    wrmsr(MSR_STATUS_SET, BIT(2));
    trace_start(TRACE_OS);
    read_registers(before);
    for (;;) {
        asm volatile("outb %b0, %w1" ::"a"(6), "d"(RESET_CONTROL) : "memory");
    }
}

TEST(registers_are_as_at_power_on, "")
{
    for (size_t i = 0; i < ARRAY_SIZE(registers); i++) {
        CHECK(before[i] && !after[i], "MSR %#x went from %#lx to %#lx",
              registers[i], before[i], after[i]);
    }
    CHECK_EQ(global_ctrl, 0xff);
}

TEST(counting_works, "")
{
    program(0, INSTRUCTIONS | USR, 0);
    run(nops_64, 100, USER_64, BIT(0));
    CHECK_EQ(read_counter(0), 100 * NOPS_LENGTH + 3);
}
