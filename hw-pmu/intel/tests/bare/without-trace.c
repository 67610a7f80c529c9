/*
 * A machine with pt=off and bts=off.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <cpuid.h>

#include "hw-pmu/intel/tests/bare/trace.h"

TEST(neither_is_announced, "")
{
    uint32_t eax, ebx, ecx, edx;

    __cpuid(1, eax, ebx, ecx, edx);
    CHECK_EQ(ecx & BIT(4), 0);
    __cpuid_count(7, 0, eax, ebx, ecx, edx);
    CHECK_EQ(ebx & BIT(25), 0);
    __cpuid_count(0x14, 0, eax, ebx, ecx, edx);
    CHECK_EQ(eax | ebx | ecx | edx, 0);
    CHECK_EQ(rdmsr(0x1a0) & BIT(11), BIT(11));
}

TEST(their_registers_fault, "")
{
    rdmsr(MSR_TRACE_CTL);
    wrmsr(MSR_OUTPUT_BASE, 0);
    wrmsr(MSR_STATUS_RESET, BIT(55));
    wrmsr(MSR_DEBUGCTL, DEBUGCTL_BTS);
    CHECK_EQ(skipped, 4);
}
