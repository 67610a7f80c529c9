/*
 * Sets up the bare machine, and programs its counters.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/tests/bare/machine.h"

#include <cpuid.h>

#include "hw-pmu/intel/tests/bare/report.h"
#include "hw-pmu/intel/tests/bare/trace.h"

#define GATE_FOR_ALL_RINGS 0x6e
#define GATE_PRESENT 0x80
#define APIC_ENABLED 0x1ff
#define EVTSEL_ENABLE BIT(22)

extern const char handle_leave[], handle_error[], handle_fault[];
extern const char handle_page_fault[], handle_unmap[], handle_trap[];
extern const char handle_timer[], handle_pmi[];

volatile long skipped;
void (*on_pmi)(uint64_t rip);

const RegisterBlock writable_blocks[WRITABLE_BLOCKS] = {
    {MSR_FULL_PMC0, 8, COUNTER_MASK},
    {MSR_FIXED0, 4, COUNTER_MASK},
    {MSR_EVTSEL0, 8, 0x4ffffffff},
    {MSR_FIXED_CTRL, 1, 0x11110000ffff},
    {MSR_GLOBAL_CTRL, 1, 0x1000f000000ff},
    {MSR_PEBS_ENABLE, 1, 0xf000000ff},
    {MSR_PEBS_DATA_CFG, 1, 0xff00000f},
    {MSR_DS_AREA, 1, BIT(47) - 1},
    {MSR_LOAD_LATENCY, 1, 0xffff},
    {0x3f7, 1, 0x7fff17},
    {0x1a6, 2, 0x3fffffbfff},
    {MSR_DEBUGCTL, 1, 0x5fc3},
    {MSR_LBR_SELECT, 1, 0x3ff},
    {MSR_LBR_TOS, 1, 0x1f},
    {MSR_LBR_FROM, 32, UINT64_MAX},
    {MSR_LBR_TO, 32, UINT64_MAX},
    {MSR_LBR_INFO, 32, UINT64_MAX},
    [PLAIN_BLOCKS] = {MSR_PMC0, 8, UINT64_MAX},
    {MSR_STATUS_RESET, 1, 0xfc81000f000000ff},
    {MSR_STATUS_SET, 1, 0x7481000f000000ff},
    {MSR_METRICS, 1, UINT32_MAX},
};

static void load_gates(void)
{
    static const char *const handlers[256] = {
        [0] = handle_fault,
        [1] = handle_trap,
        [2] = handle_pmi,
        [3] = handle_trap,
        [6] = handle_fault,
        [11] = handle_error,
        [13] = handle_error,
        [14] = handle_page_fault,
        [VECTOR_PMI] = handle_pmi,
        [VECTOR_TIMER] = handle_timer,
        [VECTOR_LEAVE] = handle_leave,
        [VECTOR_UNMAP] = handle_unmap,
    };
    static uint64_t gates[256][2];
    struct __attribute__((packed)) {
        uint16_t limit;
        void *base;
    } table = {sizeof(gates) - 1, gates};

    for (int i = 0; i < 256; i++) {
        uint64_t address = (uintptr_t)handlers[i];
        uint64_t type = GATE_FOR_ALL_RINGS | (address ? GATE_PRESENT : 0);

        gates[i][0] = (uint16_t)address | KERNEL_64 << 16 | type << 40 |
                      address >> 16 << 48;
    }
    asm volatile("lidt %0" ::"m"(table) : "memory");
}

void bare_main(void);

void bare_main(void)
{
    load_gates();
    *apic(APIC_SPURIOUS) = APIC_ENABLED;
    run_tests_and_exit();
}

bool has_architectural_lbr(void)
{
    uint32_t eax, ebx, ecx, edx;

    __cpuid_count(7, 0, eax, ebx, ecx, edx);
    return edx & BIT(19);
}

bool is_e_core(void)
{
    uint32_t eax = 0, unused;

    __get_cpuid(0x1a, &eax, &unused, &unused, &unused);
    return eax >> 24 == 0x20;
}

void set_lbr(bool on)
{
    if (has_architectural_lbr()) {
        wrmsr(MSR_ARCH_LBR_CTL, on ? 0x7f0007 : 0);
    } else {
        wrmsr(MSR_DEBUGCTL, on);
    }
}

void pmu_clear(void)
{
    bool big = !is_e_core(), old = !has_architectural_lbr();
    const struct {
        uint32_t first, count;
    } cleared[] = {
        {MSR_GLOBAL_CTRL, 1},       {MSR_DEBUGCTL, 1},
        {MSR_EVTSEL0, big ? 8 : 6}, {MSR_FIXED_CTRL, 1},
        {MSR_PMC0, big ? 8 : 6},    {MSR_FIXED0, 3 + big},
        {MSR_METRICS, big},         {MSR_PEBS_ENABLE, 2},
        {MSR_DS_AREA, 1},           {MSR_LOAD_LATENCY, 1},
        {MSR_LBR_SELECT, 2 * old},  {MSR_LBR_FROM, 32 * old},
        {MSR_LBR_TO, 32 * old},     {MSR_LBR_INFO, 32 * old},
        {MSR_TRACE_CTL, 3},
    };

    for (size_t i = 0; i < ARRAY_SIZE(cleared); i++) {
        for (uint32_t n = 0; n < cleared[i].count; n++) {
            wrmsr(cleared[i].first + n, 0);
        }
    }
    if (!old) {
        wrmsr(MSR_ARCH_LBR_CTL, 0);
        wrmsr(MSR_ARCH_LBR_DEPTH, 32);
    }
    wrmsr(MSR_STATUS_RESET, rdmsr(MSR_STATUS));
    *apic(APIC_LVT_PMI) = LVT_MASKED;
    skipped = 0;
}

static uint32_t counter_msr(int counter)
{
    return counter < FIXED ? MSR_FULL_PMC0 + counter
                           : MSR_FIXED0 + counter - FIXED;
}

void program(int counter, uint64_t select, uint64_t period)
{
    if (counter < FIXED) {
        wrmsr(MSR_EVTSEL0 + counter, select | EVTSEL_ENABLE);
    } else {
        int shift = 4 * (counter - FIXED);
        uint64_t others = rdmsr(MSR_FIXED_CTRL) & ~((BIT(32) | 0xf) << shift);
        uint64_t control = (select & OS ? 1 : 0) | (select & USR ? 2 : 0) |
                           (select & INT ? 8 : 0) |
                           (select & ADAPTIVE ? BIT(32) : 0);

        wrmsr(MSR_FIXED_CTRL, others | control << shift);
    }
    wrmsr(counter_msr(counter), -period & COUNTER_MASK);
}

uint64_t read_counter(int counter)
{
    return rdmsr(counter_msr(counter));
}

/* The timing model runs only while some counter needs it. */
void flush_touched(long passes)
{
    program(FIXED + 3, OS, 0);
    wrmsr(MSR_GLOBAL_CTRL, BIT(FIXED + 3));
    for (long pass = 1; pass <= passes; pass++) {
        asm volatile("clflush (%0)" ::"r"(SPARE_RAM + 256 * pass));
    }
    wrmsr(MSR_GLOBAL_CTRL, 0);
}

uint64_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return *state >> 32;
}
