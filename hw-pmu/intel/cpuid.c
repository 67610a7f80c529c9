/*
 * Software finds the PMU through CPUID. Leaf 1 announces the debug store and
 * IA32_PERF_CAPABILITIES, and leaf 0xA the version and the counters. Leaf 4
 * gives the caches, here the modelled ones, and leaves 0x15 and 0x16 the TSC's
 * rate. Leaf 7 announces Processor Trace, and leaf 0x14 what it can do. It also
 * announces the architectural LBR of leaf 0x1C, and a hybrid, in which leaf
 * 0x1A gives each CPU's kind.
 *
 * Intel's Software Developer's Manual, volume 2A: the CPUID instruction. Volume
 * 3B: "Architectural Performance Monitoring Version 5".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/cpuid.h"

#include <glib.h>

#include "hw-pmu/intel/lbr.h"

enum {
    LEAF_FEATURES = 1,
    LEAF_DESCRIPTORS = 2,
    LEAF_CACHES = 4,
    LEAF_MORE_FEATURES = 7,
    LEAF_PERFMON = 0xa,
    LEAF_PT = 0x14,
    LEAF_TSC = 0x15,
    LEAF_FREQUENCY = 0x16,
    LEAF_HYBRID = 0x1a,
    LEAF_LBR = 0x1c,
};

#define FEATURES_ECX_DTES64 REG_BIT(2)
#define FEATURES_ECX_DS_CPL REG_BIT(4)
#define FEATURES_ECX_PDCM REG_BIT(15)
#define FEATURES_ECX_HYPERVISOR REG_BIT(31)
#define FEATURES_EDX_DS REG_BIT(21)
#define MORE_FEATURES_EBX_PT REG_BIT(25)
#define MORE_FEATURES_EDX_HYBRID REG_BIT(15)
#define MORE_FEATURES_EDX_LBR REG_BIT(19)

/* The low byte is always 1. The descriptor 0xFF says to use leaf 4. */
#define DESCRIPTORS_EAX_SEE_LEAF_4 0xff01

/* Each is one less than the number. */
#define CACHES_EBX_LINE_SIZE REG_FIELD(11, 0)
#define CACHES_EBX_WAYS REG_FIELD(31, 22)

#define PERFMON_EAX_VERSION REG_FIELD(7, 0)
#define PERFMON_EAX_COUNTERS REG_FIELD(15, 8)
#define PERFMON_EAX_WIDTH REG_FIELD(23, 16)
#define PERFMON_EAX_EVENTS REG_FIELD(31, 24)
#define PERFMON_EDX_FIXED_COUNTERS REG_FIELD(4, 0)
#define PERFMON_EDX_FIXED_WIDTH REG_FIELD(12, 5)
#define PERFMON_EDX_ANYTHREAD_DEPRECATION REG_BIT(15)

#define PT_EBX_CR3_FILTER REG_BIT(0)
#define PT_EBX_PSB_AND_CYC REG_BIT(1)
#define PT_EBX_IP_FILTER REG_BIT(2)
#define PT_EBX_MTC REG_BIT(3)
#define PT_EBX_PTWRITE REG_BIT(4)
#define PT_ECX_TOPA REG_BIT(0)
#define PT_ECX_TOPA_MULTIPLE_ENTRIES REG_BIT(1)
#define PT_ECX_SINGLE_RANGE REG_BIT(2)
#define PT_1_EAX_RANGES REG_FIELD(2, 0)
#define PT_1_EAX_MTC_PERIODS REG_FIELD(31, 16)
#define PT_1_EBX_CYC_THRESHOLDS REG_FIELD(15, 0)
#define PT_1_EBX_PSB_FREQUENCIES REG_FIELD(31, 16)

#define LBR_EBX_FILTERS REG_FIELD(2, 0) /* by ring, by type and call stack */
#define LBR_ECX_INFO REG_FIELD(2, 0)    /* mispredict, cycles and type */

/* The crystal also drives the APIC's timer, which in QEMU has this rate. */
#define CRYSTAL_HZ UINT64_C(1000000000)

/* Linux multiplies the crystal's kHz by this, in 32 bits. */
#define TSC_NUMERATOR 4000

#define HZ_PER_MHZ 1000000
#define BUS_HZ (100 * HZ_PER_MHZ)

/* The TSC must be exact. The crystal takes up what the ratio leaves over. */
static CpuidLeaf intel_tsc_leaf(uint64_t tsc_hz)
{
    uint64_t denominator = (TSC_NUMERATOR * CRYSTAL_HZ + tsc_hz / 2) / tsc_hz;

    return (CpuidLeaf){
        .eax = denominator,
        .ebx = TSC_NUMERATOR,
        .ecx = tsc_hz * denominator / TSC_NUMERATOR,
    };
}

uint64_t intel_crystal_ticks(uint64_t tsc_hz, uint64_t tsc_ticks)
{
    uint64_t denominator = intel_tsc_leaf(tsc_hz).eax;

    return tsc_ticks / TSC_NUMERATOR * denominator +
           tsc_ticks % TSC_NUMERATOR * denominator / TSC_NUMERATOR;
}

unsigned intel_crystal_phase(uint64_t tsc_hz, uint64_t tsc_ticks)
{
    uint64_t denominator = intel_tsc_leaf(tsc_hz).eax;

    return tsc_ticks % TSC_NUMERATOR * denominator % TSC_NUMERATOR /
           denominator;
}

unsigned intel_bus_ratio(uint64_t tsc_hz)
{
    return CLAMP((tsc_hz + BUS_HZ / 2) / BUS_HZ, 1, UINT8_MAX);
}

static CpuidLeaf intel_pt_leaf(const IntelCore *core, uint32_t subleaf)
{
    const CpuidLeaf subleaves[] = {
        {.eax = 1,
         .ebx = PT_EBX_CR3_FILTER | PT_EBX_PSB_AND_CYC | PT_EBX_IP_FILTER |
                PT_EBX_MTC | (core->has_ptwrite ? PT_EBX_PTWRITE : 0),
         .ecx =
             PT_ECX_TOPA | PT_ECX_TOPA_MULTIPLE_ENTRIES | PT_ECX_SINGLE_RANGE},
        {.eax = REG_PUT(PT_1_EAX_RANGES, PT_RANGES) |
                REG_PUT(PT_1_EAX_MTC_PERIODS, core->mtc_freqs),
         .ebx = REG_PUT(PT_1_EBX_CYC_THRESHOLDS, core->cyc_threshs) |
                REG_PUT(PT_1_EBX_PSB_FREQUENCIES, core->psb_freqs)},
    };

    return subleaf < G_N_ELEMENTS(subleaves) ? subleaves[subleaf]
                                             : (CpuidLeaf){0};
}

static CpuidLeaf intel_perfmon_leaf(const IntelCore *core)
{
    return (CpuidLeaf){
        .eax = REG_PUT(PERFMON_EAX_VERSION, core->perfmon_version) |
               REG_PUT(PERFMON_EAX_COUNTERS, core->general_counters) |
               REG_PUT(PERFMON_EAX_WIDTH, COUNTER_BITS) |
               REG_PUT(PERFMON_EAX_EVENTS, core->architectural_events),
        .ecx = REG_LOW_BITS(core->fixed_counters),
        .edx = REG_PUT(PERFMON_EDX_FIXED_COUNTERS, core->fixed_counters) |
               REG_PUT(PERFMON_EDX_FIXED_WIDTH, COUNTER_BITS) |
               PERFMON_EDX_ANYTHREAD_DEPRECATION,
    };
}

/* EAX has a bit for each multiple of the step. */
static CpuidLeaf intel_lbr_leaf(const IntelCore *core)
{
    CpuidLeaf leaf = {.ebx = LBR_EBX_FILTERS, .ecx = LBR_ECX_INFO};

    for (unsigned n = 0; n < MAX_LBR_ENTRIES / LBR_DEPTH_STEP; n++) {
        leaf.eax |= lbr_offers_depth(core, LBR_DEPTH_STEP * (n + 1)) << n;
    }
    return leaf;
}

static void intel_more_features(const IntelPmu *pmu, CpuidLeaf *answer)
{
    answer->ebx |= pmu->has_pt ? MORE_FEATURES_EBX_PT : 0;
    answer->edx |= pmu->core->hybrid_id ? MORE_FEATURES_EDX_HYBRID : 0;
    answer->edx |= pmu->core->has_architectural_lbr ? MORE_FEATURES_EDX_LBR : 0;
}

uint32_t intel_last_leaf(const IntelCore *core)
{
    return core->has_architectural_lbr ? LEAF_LBR : LEAF_FREQUENCY;
}

void intel_cpuid(const IntelPmu *pmu, const CpuidSettings *settings,
                 uint32_t leaf, uint32_t subleaf, CpuidLeaf *answer)
{
    switch (leaf) {
    case LEAF_FEATURES:
        answer->ecx |= FEATURES_ECX_DTES64 | FEATURES_ECX_PDCM;
        answer->ecx |= pmu->has_bts ? FEATURES_ECX_DS_CPL : 0;
        answer->ecx &= ~(settings->hypervisor ? 0 : FEATURES_ECX_HYPERVISOR);
        answer->edx |= FEATURES_EDX_DS;
        break;
    case LEAF_DESCRIPTORS:
        *answer = (CpuidLeaf){.eax = DESCRIPTORS_EAX_SEE_LEAF_4};
        break;
    case LEAF_CACHES:
        /* QEMU lists its caches in the order of TimingStore. */
        if (subleaf <= TIMING_LLC && answer->eax) {
            uint64_t lines =
                pmu->units->retire.timing.core.size[subleaf] / LINE_BYTES;

            answer->ebx = REG_PUT(CACHES_EBX_WAYS, cache_ways(lines) - 1) |
                          REG_PUT(CACHES_EBX_LINE_SIZE, LINE_BYTES - 1);
            answer->ecx = lines / cache_ways(lines) - 1;
        }
        break;
    case LEAF_MORE_FEATURES:
        if (subleaf == 0) {
            intel_more_features(pmu, answer);
        }
        break;
    case LEAF_PT:
        *answer =
            pmu->has_pt ? intel_pt_leaf(pmu->core, subleaf) : (CpuidLeaf){0};
        break;
    case LEAF_PERFMON:
        *answer = intel_perfmon_leaf(pmu->least ?: pmu->core);
        break;
    case LEAF_TSC:
        *answer = intel_tsc_leaf(settings->tsc_hz);
        break;
    case LEAF_FREQUENCY:
        /* The base and the highest frequency. */
        *answer = (CpuidLeaf){0};
        answer->eax = answer->ebx = settings->tsc_hz / HZ_PER_MHZ;
        break;
    case LEAF_HYBRID:
        if (pmu->core->hybrid_id) {
            *answer = (CpuidLeaf){.eax = pmu->core->hybrid_id};
        }
        break;
    case LEAF_LBR:
        if (pmu->core->has_architectural_lbr) {
            *answer = intel_lbr_leaf(pmu->core);
        }
        break;
    default:
        break;
    }
}
