/*
 * Golden Cove, the core of Sapphire Rapids (family 6 model 0x8F) and the P-core
 * of Alder Lake (model 0x97), and Gracemont, Alder Lake's E-core.
 *
 * Golden Cove adds to Ice Lake the second level of TopDown, the architectural
 * LBR, two latencies in a PEBS record, and PTWRITE. Gracemont has all of that
 * but PERF_METRICS, and fewer counters.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/cores/rows.h"

enum {
    BIG_GENERAL = 8,
    BIG_FIXED = 4,
    SMALL_GENERAL = 6,
    SMALL_FIXED = 3,
    LBR_DEPTH = 32,
};

/* The LBR's format says that it is the architectural one. */
#define CAPABILITIES                                                  \
    (CAPABILITIES_LBR_FMT | CAPABILITIES_PEBS_TRAP |                  \
     CAPABILITIES_PEBS_ARCH_REG | REG_PUT(CAPABILITIES_PEBS_FMT, 4) | \
     CAPABILITIES_SMM_FREEZE | CAPABILITIES_FW_WRITE |                \
     CAPABILITIES_PEBS_BASELINE)

#define SMALL_OFFCORE_FIELDS \
    (REG_FIELD(37, 0) | REG_FIELD(49, 44) | REG_BIT(63))

static const MsrBlock golden_cove_msrs[] = {
    PERFMON_MSRS(BIG_GENERAL, BIG_FIXED, GLOBAL_PERF_METRICS),
    MSR_BLOCK(PERF_METRICS, 1, METRICS_LEVEL_1 | METRICS_LEVEL_2, MSR_DERIVED),
    MSR_BLOCK(OFFCORE_RSP_0, 2, OFFCORE_REQUEST_TYPE | OFFCORE_RESPONSE_TYPE,
              MSR_AT(offcore_rsp)),
    PEBS_MSRS(BIG_GENERAL, BIG_FIXED),
    MSR_BLOCK(PEBS_FRONTEND, 1, FRONTEND_FIELDS, MSR_AT(pebs_frontend)),
    ARCHITECTURAL_LBR_MSRS(LBR_DEPTH),
    PT_MSRS(RTIT_CTL_PTW_FIELDS),
    {0},
};

static const MsrBlock gracemont_msrs[] = {
    PERFMON_MSRS(SMALL_GENERAL, SMALL_FIXED, 0),
    MSR_BLOCK(OFFCORE_RSP_0, 2, SMALL_OFFCORE_FIELDS, MSR_AT(offcore_rsp)),
    PEBS_MSRS(SMALL_GENERAL, SMALL_FIXED),
    ARCHITECTURAL_LBR_MSRS(LBR_DEPTH),
    PT_MSRS(RTIT_CTL_PTW_FIELDS),
    {0},
};

static const MsrRange alderlake_uncore_selectors[] = {
    {0x2fd0, 0x2fd1}, /* ADL_UNC_ARB_PERFEVTSEL0 and 1 */
    {0x2fde, 0x2fde}, /* ADL_UNC_PERF_FIXED_CTRL */
    {0, 0},
};

/* Linux looks for this uncore on the PCI bus, and finds none. */
static const MsrRange no_uncore_selectors[] = {{0, 0}};

/* clang-format off */
#define BOTH_KINDS \
    .core.samples = "PEBS", \
    .core.branches = "arch LBR", \
    .perfmon_version = 5, \
    .lbr_entries = LBR_DEPTH, \
    .has_architectural_lbr = true, \
    .has_ptwrite = true, \
    .mtc_freqs = 0x249, \
    .cyc_threshs = 0x3f, \
    .psb_freqs = 0x3f, \
    .offcore_l3_hit = REG_FIELD(21, 18), \
    .offcore_local_dram = REG_BIT(26)

#define GOLDEN_COVE \
    BOTH_KINDS, \
    .core.timing = &golden_cove_timing, \
    .core.events = golden_cove_events, \
    .core.name = "Golden Cove", \
    .core.topdown = "level 2", \
    .architectural_events = 8, \
    .general_counters = BIG_GENERAL, \
    .fixed_counters = BIG_FIXED, \
    .has_metrics_level_2 = true, \
    .capabilities = CAPABILITIES | CAPABILITIES_PERF_METRICS, \
    .pebs = {COVE_PEBS_SOURCES, .blocked = REG_BIT(6), .two_latencies = true, \
             .store_event = GOLDEN_COVE_STORES}, \
    .frontend_event = COVE_FRONTEND, \
    .offcore_events = {GOLDEN_COVE_OFFCORE_0, GOLDEN_COVE_OFFCORE_1}, \
    .offcore_prefetch = REG_BIT(10), \
    .msrs = golden_cove_msrs
/* clang-format on */

const IntelCore intel_sapphirerapids = {
    GOLDEN_COVE,
    .core.device = "sapphirerapids-pmu",
    .core.description =
        "Intel Sapphire Rapids performance monitoring unit, for each CPU",
    .kind = KIND_SAPPHIRE_RAPIDS,
    .uncore_selectors = no_uncore_selectors,
};

const IntelCore intel_alderlake = {
    GOLDEN_COVE,
    .core.device = "alderlake-pmu",
    .core.description =
        "Intel Alder Lake performance monitoring units, of two kinds",
    .core.small = &intel_gracemont.core,
    .kind = KIND_GOLDEN_COVE,
    .hybrid_id = 0x40000001,
    .uncore_selectors = alderlake_uncore_selectors,
};

const IntelCore intel_gracemont = {
    BOTH_KINDS,
    .core.device = "alderlake-pmu",
    .core.timing = &gracemont_timing,
    .core.events = gracemont_events,
    .core.name = "Gracemont",
    .kind = KIND_GRACEMONT,
    .hybrid_id = 0x20000001,

    .architectural_events = 7,
    .general_counters = SMALL_GENERAL,
    .fixed_counters = SMALL_FIXED,

    .capabilities = CAPABILITIES,
    .pebs.source = {0x1, 0x3, 0x4, 0x4, 0x8, 0x6, 0xa},
    .pebs.fill_buffer = 0x2,
    .pebs.locked = REG_BIT(4),
    .pebs.stlb_miss = REG_BIT(5),
    .pebs.blocked = REG_BIT(6),
    .pebs.two_latencies = true,
    .pebs.store_event = GRACEMONT_STORES,

    .offcore_events = {GRACEMONT_OFFCORE_0, GRACEMONT_OFFCORE_1},
    .offcore_prefetch = REG_BIT(14),

    .msrs = gracemont_msrs,
    .uncore_selectors = alderlake_uncore_selectors,
};
