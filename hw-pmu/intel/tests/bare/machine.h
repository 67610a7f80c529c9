/*
 * The bare machine that these tests run on: long mode, the first GiB mapped to
 * itself for all rings, and the PMU's registers as Intel's manual has them.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_INTEL_TESTS_BARE_MACHINE_H
#define HW_PMU_INTEL_TESTS_BARE_MACHINE_H

/* Code segments. The data segment of each ring follows its two. */
#define KERNEL_64 0x08
#define KERNEL_32 0x10
#define KERNEL_DATA 0x18
#define USER_64 0x23
#define USER_32 0x2b
#define USER_DATA 0x33
#define TASK_STATE 0x38

#define VECTOR_PMI 0x40
#define VECTOR_TIMER 0x41
#define VECTOR_LEAVE 0x80   /* ends run() */
#define VECTOR_UNMAP 0x81   /* makes the next touch of LAZY_PAGE fault */
#define VECTOR_MISSING 0x82 /* its gate is not present */

#define LAZY_PAGE 0x2000000     /* mapped by the page fault handler */
#define SPARE_RAM 0x4000000     /* 64 MiB */
#define KERNEL_ALIAS 0x40000000 /* the first GiB again, for ring 0 only */
#define UNMAPPED 0x80000000
#define APIC 0xfee00000
#define APIC_EOI 0xb0
#define APIC_SPURIOUS 0xf0
#define APIC_LVT_TIMER 0x320
#define APIC_LVT_PMI 0x340
#define APIC_TIMER_COUNT 0x380

#define MSR_GLOBAL_CTRL 0x38f

#ifndef __ASSEMBLER__

#include "guest-tests/lib/harness.h"
#include "guest-tests/x86/codes.h"
#include "guest-tests/x86/loops.h"

#define BIT(n) (UINT64_C(1) << (n))
#define COUNTER_MASK (BIT(48) - 1)

enum {
    MSR_PMC0 = 0xc1,
    MSR_EVTSEL0 = 0x186,
    MSR_LBR_SELECT = 0x1c8,
    MSR_LBR_TOS = 0x1c9,
    MSR_DEBUGCTL = 0x1d9,
    MSR_FIXED0 = 0x309,
    MSR_METRICS = 0x329,
    MSR_FIXED_CTRL = 0x38d,
    MSR_STATUS = 0x38e,
    MSR_STATUS_RESET = 0x390,
    MSR_STATUS_SET = 0x391,
    MSR_IN_USE = 0x392,
    MSR_PEBS_ENABLE = 0x3f1,
    MSR_PEBS_DATA_CFG = 0x3f2,
    MSR_LOAD_LATENCY = 0x3f6,
    MSR_FULL_PMC0 = 0x4c1,
    MSR_DS_AREA = 0x600,
    MSR_LBR_FROM = 0x680,
    MSR_LBR_TO = 0x6c0,
    MSR_LBR_INFO = 0xdc0,
    MSR_ARCH_LBR_INFO = 0x1200,
    MSR_ARCH_LBR_CTL = 0x14ce,
    MSR_ARCH_LBR_DEPTH = 0x14cf,
    MSR_ARCH_LBR_FROM = 0x1500,
    MSR_ARCH_LBR_TO = 0x1600,
};

typedef struct RegisterBlock {
    uint32_t first, count;
    uint64_t mask; /* the bits that can be set alone */
} RegisterBlock;

/* The first PLAIN_BLOCKS of these read back what was written. */
#define PLAIN_BLOCKS 17
#define WRITABLE_BLOCKS (PLAIN_BLOCKS + 4)
extern const RegisterBlock writable_blocks[WRITABLE_BLOCKS];

#define USR BIT(16)
#define OS BIT(17)
#define EDGE BIT(18)
#define INT BIT(20)
#define INVERT BIT(23)
#define CMASK(n) ((uint64_t)(n) << 24)
#define ADAPTIVE BIT(34)

#define FIXED 32 /* fixed counter n is counter FIXED + n */
#define LVT_NMI 0x400
#define LVT_MASKED BIT(16)

/* What run() retires around a workload, in ring 0 and in the workload's. */
#define RUN_IN_KERNEL ((Retired){.insns = 5, .loads = 1, .far = 1})
#define RUN_IN_MODE \
    ((Retired){.insns = 2, .stores = 1, .indirect_calls = 1, .far = 1})

/*
 * Call the workload at @code, in the segment @cs, while IA32_PERF_GLOBAL_CTRL
 * is @counters.
 */
void run(const void *code, uint32_t passes, uint16_t cs, uint64_t counters);

/* The instruction by which run() calls a 64-bit workload. */
extern const char run_call_64[];

/* #DE, #UD, #NP and #GP add one to this and skip two bytes. */
extern volatile long skipped;

/* Called for each NMI and each VECTOR_PMI. */
extern void (*on_pmi)(uint64_t rip);

static inline volatile uint32_t *apic(uintptr_t offset)
{
    return (volatile uint32_t *)(APIC + offset);
}

static inline uint64_t rdmsr(uint32_t msr)
{
    uint32_t low, high;

    asm volatile("rdmsr" : "=a"(low), "=d"(high) : "c"(msr) : "memory");
    return (uint64_t)high << 32 | low;
}

static inline void wrmsr(uint32_t msr, uint64_t value)
{
    asm volatile("wrmsr" ::"c"(msr), "a"(value), "d"(value >> 32) : "memory");
}

/* What CPUID says of this core. */
bool has_architectural_lbr(void);
bool is_e_core(void);

/* Record all branches in whichever LBR the core has, or stop. */
void set_lbr(bool on);

/* Stop and clear the whole PMU. Each test starts with this. */
void pmu_clear(void);

/*
 * Enable a counter, @period short of its overflow or at 0. A fixed counter
 * heeds only the USR, OS, INT and ADAPTIVE bits of @select.
 */
void program(int counter, uint64_t select, uint64_t period);
uint64_t read_counter(int counter);

/* Loads from and stores to SPARE_RAM + 256 * n, for n from its passes to 1. */
extern const char touches_64[], touches_load[], touches_store[];

/* Drop the lines of so many of its passes from the modelled caches. */
void flush_touched(long passes);

/* A seeded generator. */
uint64_t next_random(uint64_t *state);

#endif
#endif
