/*
 * The registers that only the later cores have outlast a snapshot. The host
 * saves the machine while this waits, and loads it with the hypervisor bit off.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <cpuid.h>

#include "hw-pmu/intel/tests/bare/machine.h"

#define METRICS 0x2010080440404f30

static bool was_loaded(void)
{
    uint32_t eax, ebx, ecx, edx;

    __cpuid(1, eax, ebx, ecx, edx);
    return !(ecx & BIT(31));
}

TEST(nothing_is_lost, "")
{
    bool was_e_core = is_e_core();

    wrmsr(MSR_ARCH_LBR_DEPTH, 16);
    wrmsr(MSR_ARCH_LBR_CTL, 0x10005);
    run(nops_64, 6, USER_64, 0);
    if (!was_e_core) {
        wrmsr(MSR_FIXED0 + 3, 1000);
        wrmsr(MSR_METRICS, METRICS);
    }
    note("ready to be saved");
    while (!was_loaded()) {
    }

    CHECK_EQ(is_e_core(), was_e_core);
    CHECK_EQ(rdmsr(MSR_ARCH_LBR_DEPTH), 16);
    CHECK_EQ(rdmsr(MSR_ARCH_LBR_CTL), 0x10005);
    run(nops_64, 4, USER_64, 0);
    CHECK_EQ(rdmsr(MSR_ARCH_LBR_TO + 5 + 3 - 1), nops_64);
    CHECK_EQ(rdmsr(MSR_ARCH_LBR_TO + 5 + 3), 0);
    CHECK(was_e_core || rdmsr(MSR_METRICS) == METRICS, "a share was lost");
}
