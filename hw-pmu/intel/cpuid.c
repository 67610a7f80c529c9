/*
 * What CPUID says about the Ice Lake PMU, its modelled caches and the TSC.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/cpuid.h"

#include "hw-pmu/intel/registers.h"

enum {
    LEAF_FEATURES = 1,
    LEAF_DESCRIPTORS = 2,
    LEAF_CACHES = 4,
    LEAF_PERFMON = 0xa,
    LEAF_TSC = 0x15,
    LEAF_FREQUENCY = 0x16,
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

/* The crystal also drives the APIC's timer, which in QEMU has this rate. */
#define CRYSTAL_HZ UINT64_C(1000000000)

/* Linux multiplies the crystal's kHz by this, in 32 bits. */
#define TSC_NUMERATOR 4000

#define HZ_PER_MHZ 1000000

/* The TSC must be exact. The crystal takes up what the ratio leaves over. */
static CpuidLeaf icelake_tsc_leaf(uint64_t tsc_hz)
{
    uint64_t denominator = (TSC_NUMERATOR * CRYSTAL_HZ + tsc_hz / 2) / tsc_hz;

    return (CpuidLeaf){
        .eax = denominator,
        .ebx = TSC_NUMERATOR,
        .ecx = tsc_hz * denominator / TSC_NUMERATOR,
    };
}

void icelake_cpuid(const Timing *timing, const CpuidSettings *settings,
                   uint32_t leaf, uint32_t subleaf, CpuidLeaf *answer)
{
    switch (leaf) {
    case LEAF_FEATURES:
        answer->ecx |= ECX_DTES64 | ECX_PDCM;
        answer->ecx &= settings->hypervisor ? UINT32_MAX : ~ECX_HYPERVISOR;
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
    case LEAF_TSC:
        *answer = icelake_tsc_leaf(settings->tsc_hz);
        break;
    case LEAF_FREQUENCY:
        /* The base and the highest frequency. */
        *answer = (CpuidLeaf){0};
        answer->eax = answer->ebx = settings->tsc_hz / HZ_PER_MHZ;
        break;
    default:
        break;
    }
}
