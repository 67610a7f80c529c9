/*
 * What CPUID says about the Ice Lake PMU and its modelled caches.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/x86/cpuid.h"

#include "hw-pmu/x86/registers.h"

enum {
    LEAF_FEATURES = 1,
    LEAF_DESCRIPTORS = 2,
    LEAF_CACHES = 4,
    LEAF_PERFMON = 0xa,
};

#define ECX_DTES64 (1u << 2)
#define ECX_PDCM (1u << 15)
#define ECX_HYPERVISOR (1u << 31)
#define EDX_DS (1u << 21)

#define SEE_LEAF_CACHES 0xff01
#define CACHE_WAYS_SHIFT 22

#define PERFMON_VERSION 5
#define ARCHITECTURAL_EVENTS 8
#define ANYTHREAD_DEPRECATED (1u << 15)

void icelake_cpuid(const Timing *timing, bool hypervisor, uint32_t leaf,
                   uint32_t subleaf, CpuidLeaf *answer)
{
    switch (leaf) {
    case LEAF_FEATURES:
        answer->ecx |= ECX_DTES64 | ECX_PDCM;
        answer->ecx &= hypervisor ? UINT32_MAX : ~ECX_HYPERVISOR;
        answer->edx |= EDX_DS;
        break;
    case LEAF_DESCRIPTORS:
        *answer = (CpuidLeaf){.eax = SEE_LEAF_CACHES};
        break;
    case LEAF_CACHES:
        /* QEMU lists its caches in the order of TimingStore. */
        if (subleaf <= TIMING_LLC && answer->eax) {
            const Cache *cache = &timing->stores[subleaf];

            answer->ebx = (cache->ways - 1) << CACHE_WAYS_SHIFT |
                          ((1 << TIMING_LINE_BITS) - 1);
            answer->ecx = cache->sets - 1;
        }
        break;
    case LEAF_PERFMON:
        *answer = (CpuidLeaf){
            .eax = ARCHITECTURAL_EVENTS << 24 | COUNTER_BITS << 16 |
                   GENERAL_COUNTERS << 8 | PERFMON_VERSION,
            .ecx = (1 << FIXED_COUNTERS) - 1,
            .edx = ANYTHREAD_DEPRECATED | COUNTER_BITS << 5 | FIXED_COUNTERS,
        };
        break;
    default:
        break;
    }
}
