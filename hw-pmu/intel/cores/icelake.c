/*
 * The Ice Lake client core, family 6 model 0x7E. It has version 5 of the
 * architectural PMU, PERF_METRICS, adaptive PEBS in record format 4, and the
 * LBR and Processor Trace of Skylake.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/cores/rows.h"

enum {
    GENERAL = 8,
    FIXED = 4,
    LBR_DEPTH = 32,
};

#define RESERVED_REQUEST REG_BIT(14)
#define RESERVED_EVTSEL REG_BIT(3)

static const MsrBlock icelake_msrs[] = {
    PERFMON_MSRS(GENERAL, FIXED, GLOBAL_PERF_METRICS),
    MSR_BLOCK(PERF_METRICS, 1, METRICS_LEVEL_1, MSR_DERIVED),
    MSR_BLOCK(OFFCORE_RSP_0, 2,
              (OFFCORE_REQUEST_TYPE & ~RESERVED_REQUEST) |
                  OFFCORE_RESPONSE_TYPE,
              MSR_AT(offcore_rsp)),
    PEBS_MSRS(GENERAL, FIXED),
    MSR_BLOCK(PEBS_FRONTEND, 1, FRONTEND_FIELDS & ~RESERVED_EVTSEL,
              MSR_AT(pebs_frontend)),
    LBR_MSRS(LBR_DEPTH),
    PT_MSRS(0),
    {0},
};

/* Software cannot probe for the uncore, so its registers stay with QEMU. */
static const MsrRange icelake_uncore_selectors[] = {
    {0x394, 0x394}, /* MSR_UNC_PERF_FIXED_CTRL */
    {0x3b2, 0x3b3}, /* MSR_UNC_ARB_PERFEVTSEL0 and 1 */
    {0, 0},
};

const IntelCore intel_icelake = {
    .core.device = "icelake-pmu",
    .core.description =
        "Intel Ice Lake performance monitoring unit, for each CPU",
    .core.timing = &icelake_timing,
    .core.events = icelake_events,
    .core.name = "Sunny Cove",
    .core.samples = "PEBS",
    .core.branches = "LBR",
    .core.topdown = "level 1",
    .kind = KIND_ICELAKE,

    .perfmon_version = 5,
    .architectural_events = 8,
    .general_counters = GENERAL,
    .fixed_counters = FIXED,
    .lbr_entries = LBR_DEPTH,

    .capabilities = REG_PUT(CAPABILITIES_LBR_FMT, 5) | CAPABILITIES_PEBS_TRAP |
                    CAPABILITIES_PEBS_ARCH_REG |
                    REG_PUT(CAPABILITIES_PEBS_FMT, 4) |
                    CAPABILITIES_SMM_FREEZE | CAPABILITIES_FW_WRITE |
                    CAPABILITIES_PEBS_BASELINE | CAPABILITIES_PERF_METRICS,
    .pebs = {COVE_PEBS_SOURCES},

    .mtc_freqs = 0x249,
    .cyc_threshs = 0x1fff,
    .psb_freqs = 0x3f,

    .frontend_event = COVE_FRONTEND,
    .offcore_events = {ICELAKE_OFFCORE_0, ICELAKE_OFFCORE_1},
    .offcore_prefetch = REG_BIT(10),
    .offcore_l3_hit = REG_FIELD(21, 18),
    .offcore_local_dram = REG_BIT(26),

    .msrs = icelake_msrs,
    .uncore_selectors = icelake_uncore_selectors,
};
