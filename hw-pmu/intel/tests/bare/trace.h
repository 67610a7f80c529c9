/*
 * Processor Trace's registers as Intel's manual has them, and a trace into a
 * single range that is all of SPARE_RAM.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_INTEL_TESTS_BARE_TRACE_H
#define HW_PMU_INTEL_TESTS_BARE_TRACE_H

#include "guest-tests/x86/tally.h"
#include "hw-pmu/intel/tests/bare/machine.h"

enum {
    MSR_OUTPUT_BASE = 0x560,
    MSR_OUTPUT_POINTERS = 0x561,
    MSR_TRACE_CTL = 0x570,
    MSR_TRACE_STATUS = 0x571,
    MSR_CR3_MATCH = 0x572,
    MSR_LIMITS = 0x580, /* the first and the last address of each range */
};

#define TRACE_EN BIT(0)
#define TRACE_OS BIT(2)
#define TRACE_USER BIT(3)
#define TRACE_CR3 BIT(7)
#define TRACE_TOPA BIT(8)
#define TRACE_NO_RETC BIT(11)
#define TRACE_BRANCHES BIT(13)
#define TRACE_PSB(n) ((uint64_t)(n) << 24)
#define TRACE_FILTER(range) BIT(32 + 4 * (range))
#define TRACE_STOP(range) BIT(33 + 4 * (range))

#define TRACE_ERROR BIT(4)
#define TRACE_STOPPED BIT(5)

#define TOPA_END BIT(0)
#define TOPA_INT BIT(2)
#define TOPA_STOP BIT(4)
#define TOPA_PAGES_LOG(n) ((uint64_t)(n) << 6)

#define DEBUGCTL_BTS (BIT(6) | BIT(7))
#define DEBUGCTL_BTINT BIT(8)
#define DEBUGCTL_BTS_OFF_OS BIT(9)
#define DEBUGCTL_BTS_OFF_USR BIT(10)

#define TRACE ((uint8_t *)SPARE_RAM)

static inline void trace_set_output(uint64_t base, uint64_t pointers)
{
    wrmsr(MSR_TRACE_CTL, 0);
    wrmsr(MSR_TRACE_STATUS, 0);
    wrmsr(MSR_OUTPUT_BASE, base);
    wrmsr(MSR_OUTPUT_POINTERS, pointers);
}

static inline void trace_start(uint64_t ctl)
{
    trace_set_output(SPARE_RAM, SPARE_RAM - 1);
    wrmsr(MSR_TRACE_CTL, ctl | TRACE_BRANCHES | TRACE_EN);
}

/* Returns the offset that the output has reached. */
static inline size_t trace_stop(void)
{
    wrmsr(MSR_TRACE_CTL, 0);
    return rdmsr(MSR_OUTPUT_POINTERS) >> 32;
}

#endif
