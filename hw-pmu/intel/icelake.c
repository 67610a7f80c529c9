/*
 * The Ice Lake client core, family 6 model 0x7E. It has version 5 of the
 * architectural PMU, PERF_METRICS, adaptive PEBS in record format 4, and the
 * LBR and Processor Trace of Skylake.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/icelake.h"

#include "hw-pmu/intel/core.h"

enum {
    GENERAL = 8,
    FIXED = 4,
    LBR_DEPTH = 32,
};

#define RESERVED_REQUEST REG_BIT(14)

static const MsrBlock icelake_msrs[] = {
    PERFMON_MSRS(GENERAL, FIXED, GLOBAL_PERF_METRICS),
    MSR_BLOCK(PERF_METRICS, 1, METRICS_LEVEL_1, MSR_DERIVED),
    MSR_BLOCK(OFFCORE_RSP_0, 2,
              (OFFCORE_REQUEST_TYPE & ~RESERVED_REQUEST) |
                  OFFCORE_RESPONSE_TYPE,
              MSR_AT(offcore_rsp)),
    PEBS_MSRS(GENERAL, FIXED),
    MSR_BLOCK(PEBS_FRONTEND, 1,
              FRONTEND_EVTSEL | FRONTEND_IDQ_BUBBLE_LENGTH |
                  FRONTEND_IDQ_BUBBLE_WIDTH,
              MSR_AT(pebs_frontend)),
    LBR_MSRS(LBR_DEPTH),
    PT_MSRS,
    {0},
};

/* Software probes for these, to learn which PMU it has. */
static const MsrRange icelake_absent[] = {
    {0x40, 0x47},     /* the LBRs of Core and Atom: sources */
    {0x60, 0x67},     /* and destinations */
    {0xc9, 0xca},     /* more general counters */
    {0x18e, 0x18f},   /* their selectors */
    {0x4c9, 0x4cf},   /* their full-width aliases */
    {0x30d, 0x30f},   /* more fixed counters */
    {0x584, 0x587},   /* more address ranges for Processor Trace */
    {0x1db, 0x1dc},   /* the LBRs of P6 and NetBurst */
    {0x6a0, 0x6bf},   /* a deeper LBR: sources */
    {0xde0, 0xdff},   /* and information */
    {0x14ce, 0x14cf}, /* the architectural LBR: control and depth */
    {0x1200, 0x123f}, /* information */
    {0x1500, 0x153f}, /* sources */
    {0x1600, 0x163f}, /* and destinations */
    {0x1900, 0x19ff}, /* the counters of version 6 */

    /* Ice Lake has these counters, but they are not modelled. */
    {0x3f8, 0x3fa}, /* the package's residency in C3, C6 and C7 */
    {0x3fc, 0x3fe}, /* the core's */
    {0x60d, 0x60d}, /* the package's in C2 */
    {0x630, 0x632}, /* and in C8 to C10 */
    {0x64e, 0x64e}, /* MSR_PPERF */
    {0, 0},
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
    .data_source[SOURCE_L1] = 0x1,
    .data_source[SOURCE_L2] = 0x3,
    .data_source[SOURCE_LLC] = 0x4,
    .data_source[SOURCE_SNOOP_MISS] = 0x5,
    .data_source[SOURCE_SNOOP_HIT] = 0x6,
    .data_source[SOURCE_SNOOP_HITM] = 0x7,
    /* The one code that Linux reads as local RAM on this core. */
    .data_source[SOURCE_MEMORY] = 0xa,
    .fill_buffer_source = 0x2,

    .mtc_freqs = 0x249,
    .cyc_threshs = 0x1fff,
    .psb_freqs = 0x3f,

    .frontend_event = ICELAKE_FRONTEND,
    .offcore_events = {ICELAKE_OFFCORE_0, ICELAKE_OFFCORE_1},
    .offcore_l3_hit = REG_FIELD(21, 18),
    .offcore_local_dram = REG_BIT(26),

    .msrs = icelake_msrs,
    .absent = icelake_absent,
    .uncore_selectors = icelake_uncore_selectors,
};
