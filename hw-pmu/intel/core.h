/*
 * An Intel core as a row: its counters, formats, events and register blocks.
 * The code beside this file reads the row, and names no core.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_INTEL_CORE_H
#define HW_PMU_INTEL_CORE_H

#include <stddef.h>

#include "cpu-model/core.h"
#include "hw-pmu/intel/registers.h"

/* @count MSRs in a row. A list of blocks ends with a count of 0. */
typedef struct MsrBlock {
    uint32_t first;
    uint32_t count;
    const char *name;
    uint64_t writable;
    ptrdiff_t offset; /* in IntelRegisters, or MSR_DERIVED */
} MsrBlock;

#define MSR_READ_ONLY 0
#define MSR_ANY_VALUE UINT64_MAX
#define MSR_DERIVED (-1)
#define MSR_AT(member) offsetof(IntelRegisters, member)

/* clang-format off */
#define MSR_BLOCK(first, count, writable, offset) \
    {first, count, #first, writable, offset}

/* The blocks of each feature. @more is GLOBAL_PERF_METRICS or 0. */
#define PERFMON_MSRS(general, fixed, more) \
    MSR_BLOCK(IA32_PERF_GLOBAL_CTRL, 1, \
              GLOBAL_COUNTERS(general, fixed) | (more), MSR_AT(global_ctrl)), \
    MSR_BLOCK(IA32_PERF_GLOBAL_STATUS, 1, MSR_READ_ONLY, \
              MSR_AT(global_status)), \
    MSR_BLOCK(IA32_PERF_GLOBAL_STATUS_RESET, 1, \
              GLOBAL_COUNTERS(general, fixed) | (more) | STATUS_FLAGS | \
              STATUS_CONDCHGD, MSR_DERIVED), \
    MSR_BLOCK(IA32_PERF_GLOBAL_STATUS_SET, 1, \
              GLOBAL_COUNTERS(general, fixed) | (more) | STATUS_FLAGS, \
              MSR_DERIVED), \
    MSR_BLOCK(IA32_PERF_GLOBAL_INUSE, 1, MSR_READ_ONLY, MSR_DERIVED), \
    MSR_BLOCK(IA32_PERF_CAPABILITIES, 1, MSR_READ_ONLY, MSR_DERIVED), \
    MSR_BLOCK(IA32_PMC0, general, MSR_ANY_VALUE, MSR_AT(counter)), \
    MSR_BLOCK(IA32_A_PMC0, general, COUNTER_MASK, MSR_AT(counter)), \
    MSR_BLOCK(IA32_FIXED_CTR0, fixed, COUNTER_MASK, \
              MSR_AT(counter[FIRST_FIXED])), \
    MSR_BLOCK(IA32_PERFEVTSEL0, general, EVTSEL_FIELDS, MSR_AT(evtsel)), \
    MSR_BLOCK(IA32_FIXED_CTR_CTRL, 1, FIXED_FIELDS(fixed), \
              MSR_AT(fixed_ctrl)), \
    MSR_BLOCK(IA32_DEBUGCTL, 1, DEBUGCTL_FIELDS, MSR_AT(debugctl))

#define PEBS_MSRS(general, fixed) \
    MSR_BLOCK(IA32_PEBS_ENABLE, 1, GLOBAL_COUNTERS(general, fixed), \
              MSR_AT(pebs_enable)), \
    MSR_BLOCK(PEBS_DATA_CFG, 1, DATA_CFG_FIELDS, MSR_AT(pebs_data_cfg)), \
    MSR_BLOCK(PEBS_LD_LAT, 1, LD_LAT_THRHLD, MSR_AT(pebs_ld_lat)), \
    MSR_BLOCK(IA32_DS_AREA, 1, MSR_ANY_VALUE, MSR_AT(ds_area))

#define LBR_MSRS(entries) \
    MSR_BLOCK(LBR_SELECT, 1, LBR_SELECT_FIELDS, MSR_AT(lbr_select)), \
    MSR_BLOCK(LASTBRANCH_TOS, 1, (entries) - 1, MSR_AT(lbr_tos)), \
    MSR_BLOCK(LASTBRANCH_0_FROM_IP, entries, MSR_ANY_VALUE, MSR_AT(lbr_from)), \
    MSR_BLOCK(LASTBRANCH_0_TO_IP, entries, MSR_ANY_VALUE, MSR_AT(lbr_to)), \
    MSR_BLOCK(LBR_INFO_0, entries, MSR_ANY_VALUE, MSR_AT(lbr_info))

#define ARCHITECTURAL_LBR_MSRS(entries) \
    MSR_BLOCK(IA32_LBR_CTL, 1, LBR_CTL_FIELDS, MSR_AT(lbr_ctl)), \
    MSR_BLOCK(IA32_LBR_DEPTH, 1, MSR_ANY_VALUE, MSR_AT(lbr_depth)), \
    MSR_BLOCK(IA32_LBR_0_FROM_IP, entries, MSR_ANY_VALUE, MSR_AT(lbr_from)), \
    MSR_BLOCK(IA32_LBR_0_TO_IP, entries, MSR_ANY_VALUE, MSR_AT(lbr_to)), \
    MSR_BLOCK(IA32_LBR_0_INFO, entries, MSR_ANY_VALUE, MSR_AT(lbr_info))

/* @more is RTIT_CTL_PTW_FIELDS or 0. */
#define PT_MSRS(more) \
    MSR_BLOCK(PLATFORM_INFO, 1, MSR_READ_ONLY, MSR_DERIVED), \
    MSR_BLOCK(IA32_RTIT_CTL, 1, RTIT_CTL_FIELDS | (more), MSR_AT(pt.ctl)), \
    MSR_BLOCK(IA32_RTIT_STATUS, 1, RTIT_STATUS_FIELDS, MSR_AT(pt.status)), \
    MSR_BLOCK(IA32_RTIT_OUTPUT_BASE, 1, RTIT_OUTPUT_BASE_FIELDS, \
              MSR_AT(pt.output_base)), \
    MSR_BLOCK(IA32_RTIT_OUTPUT_MASK_PTRS, 1, MSR_ANY_VALUE, \
              MSR_AT(pt.output_mask_ptrs)), \
    MSR_BLOCK(IA32_RTIT_CR3_MATCH, 1, RTIT_CR3_MATCH_FIELDS, \
              MSR_AT(pt.cr3_match)), \
    MSR_BLOCK(IA32_RTIT_ADDR0_A, 1, MSR_ANY_VALUE, MSR_AT(pt.limits[0])), \
    MSR_BLOCK(IA32_RTIT_ADDR0_B, 1, MSR_ANY_VALUE, MSR_AT(pt.limits[1])), \
    MSR_BLOCK(IA32_RTIT_ADDR1_A, 1, MSR_ANY_VALUE, MSR_AT(pt.limits[2])), \
    MSR_BLOCK(IA32_RTIT_ADDR1_B, 1, MSR_ANY_VALUE, MSR_AT(pt.limits[3]))
/* clang-format on */

/* A list of these ends with {0, 0}. */
typedef struct MsrRange {
    uint32_t first, last;
} MsrRange;

/* Fixed counter n counts the event with this code. */
#define FIXED_EVENT(n) REG_PUT(EVTSEL_UMASK, (n) + 1)

/* Snapshots hold these numbers. */
typedef enum IntelKind {
    KIND_ICELAKE,
    KIND_SAPPHIRE_RAPIDS,
    KIND_GOLDEN_COVE,
    KIND_GRACEMONT,
} IntelKind;

/* The memory group of a PEBS record. */
typedef struct PebsMemoryFormat {
    uint8_t source[ACCESS_SOURCES]; /* of a load */
    uint8_t fill_buffer;
    uint8_t stlb_miss, locked, blocked; /* bits beside the source */
    bool two_latencies;                 /* the instruction's, and the cache's */
    uint16_t store_event; /* whose stores have those, and a load's source */
} PebsMemoryFormat;

typedef struct IntelCore {
    Core core;
    IntelKind kind;
    uint32_t hybrid_id; /* what CPUID leaf 0x1A says; 0 if not in a hybrid */

    /* Counters */
    unsigned perfmon_version;
    unsigned architectural_events;
    unsigned general_counters, fixed_counters;
    unsigned lbr_entries; /* a power of two */
    bool has_architectural_lbr, has_metrics_level_2, has_ptwrite;

    /* Formats */
    uint64_t capabilities; /* IA32_PERF_CAPABILITIES */
    PebsMemoryFormat pebs;

    /* Processor Trace: a bit for each value that a field of RTIT_CTL takes */
    uint16_t mtc_freqs, cyc_threshs, psb_freqs;

    /* The events that depend on another register, and its core's own bits */
    uint32_t frontend_event;
    uint32_t offcore_events[2];
    uint64_t offcore_prefetch, offcore_l3_hit, offcore_local_dram;

    /* Register blocks */
    const MsrBlock *msrs;
    const MsrRange *uncore_selectors; /* enabling one of these gets a note */
} IntelCore;

extern const IntelCore intel_icelake, intel_sapphirerapids;
extern const IntelCore intel_alderlake, intel_gracemont;

/* The other kind in a hybrid, or NULL. */
static inline const IntelCore *intel_small_core(const IntelCore *core)
{
    return (const IntelCore *)core->core.small;
}

#endif
