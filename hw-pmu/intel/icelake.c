/*
 * The Ice Lake client core, family 6 model 0x7E. It has version 5 of the
 * architectural PMU, PERF_METRICS, adaptive PEBS in record format 4, and the
 * LBR of Skylake. Event names are those of perf's list for this core.
 *
 * A code with cmask, edge or invert bits stands for that exact combination.
 * Any other use of those bits goes through threshold.c.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/core.h"

enum {
    GENERAL = 8,
    FIXED = 4,
    LBR_DEPTH = 32,
};

enum {
    OFFCORE_RESPONSE_0 = 0x01b7,
    OFFCORE_RESPONSE_1 = 0x01bb,
    LOAD_LATENCY = 0x01cd,
};

#define S SIGNALS
#define L2_MISSES (SIGNALS_FROM(LLC) | SIGNALS_FROM(MEMORY))
#define L1_MISSES (SIGNALS_FROM(L2) | L2_MISSES)

/* clang-format off */
static const PmuEvent icelake_events[] = {
    {0x0100, "inst_retired.any", S(INSTRUCTIONS),
     "instructions, on fixed counter 0"},
    {0x00c0, "inst_retired.any_p", S(INSTRUCTIONS), "instructions"},
    {0x01c0, "inst_retired.prec_dist", S(INSTRUCTIONS), "instructions"},
    {0x00c4, "br_inst_retired.all_branches", SIGNALS_BRANCHES, "branches"},
    {0x11c4, "br_inst_retired.cond", S(COND_TAKEN) | S(COND_NOT_TAKEN),
     "conditional branches"},
    {0x01c4, "br_inst_retired.cond_taken", S(COND_TAKEN),
     "conditional branches, taken"},
    {0x10c4, "br_inst_retired.cond_ntaken", S(COND_NOT_TAKEN),
     "conditional branches, not taken"},
    {0x02c4, "br_inst_retired.near_call", S(CALL) | S(INDIRECT_CALL),
     "near calls"},
    {0x08c4, "br_inst_retired.near_return", S(RETURN), "near returns"},
    {0x20c4, "br_inst_retired.near_taken", SIGNAL_RANGE(COND_TAKEN, RETURN),
     "near branches, taken"},
    {0x40c4, "br_inst_retired.far_branch", S(FAR_BRANCH), "far branches"},
    {0x80c4, "br_inst_retired.indirect", S(INDIRECT_JUMP) | S(INDIRECT_CALL),
     "near indirect jumps and calls"},
    {0x81d0, "mem_inst_retired.all_loads", S(LOADS),
     "instructions that read or prefetch memory"},
    {0x82d0, "mem_inst_retired.all_stores", S(STORES),
     "instructions that write memory"},

    {0x0200, "cpu_clk_unhalted.thread", S(CYCLES),
     "cycles, on fixed counter 1"},
    {0x003c, "cpu_clk_unhalted.thread_p", S(CYCLES), "cycles"},
    {0x02ec, "cpu_clk_unhalted.distributed", S(CYCLES), "cycles"},
    {0x0300, "cpu_clk_unhalted.ref_tsc", S(CYCLES),
     "cycles, on fixed counter 2"},
    {0x013c, "cpu_clk_unhalted.ref_xclk", S(BUS_CYCLES), "cycles / 100"},
    {0x023c, "cpu_clk_unhalted.one_thread_active", S(BUS_CYCLES),
     "cycles / 100"},
    {0x083c, "cpu_clk_unhalted.ref_distributed", S(BUS_CYCLES),
     "cycles / 100"},
    {0x0400, "topdown.slots", S(SLOTS), "cycles * 5, on fixed counter 3"},
    {0x01a4, "topdown.slots_p", S(SLOTS), "cycles * 5"},
    {0x8000, "topdown-retiring", S(RETIRING_SLOTS),
     "retiring slots, from PERF_METRICS"},
    {0x8100, "topdown-bad-spec", S(BAD_SPECULATION_SLOTS),
     "bad speculation slots, from PERF_METRICS"},
    {0x8200, "topdown-fe-bound", S(FRONTEND_SLOTS),
     "frontend slots, from PERF_METRICS"},
    {0x8300, "topdown-be-bound", S(BACKEND_SLOTS),
     "backend slots, from PERF_METRICS"},
    {0x02c2, "uops_retired.slots", S(RETIRING_SLOTS), "retiring slots"},
    {0x010e, "uops_issued.any", S(RETIRING_SLOTS) | S(BAD_SPECULATION_SLOTS),
     "retiring and bad speculation slots"},
    {0x019c, "idq_uops_not_delivered.core", S(FRONTEND_SLOTS),
     "frontend slots"},
    {0x02a4, "topdown.backend_bound_slots", S(BACKEND_SLOTS), "backend slots"},
    {0x100d, "int_misc.uop_dropping", S(DROPPED_SLOTS),
     "5 slots for each misprediction"},
    {0x0104010d, "int_misc.clears_count", SIGNALS_BRANCH_MISSES,
     "mispredictions"},
    {0x010d, "int_misc.recovery_cycles", S(RECOVERY_STALLS),
     "cycles lost to bad speculation"},
    {0x0500019c, "idq_uops_not_delivered.cycles_0_uops_deliv.core",
     S(FETCH_STALLS), "cycles stalled for code"},
    {0x140014a3, "cycle_activity.stalls_mem_any", S(LOAD_STALLS),
     "cycles stalled for loads"},
    {0x040004a3, "cycle_activity.stalls_total",
     S(LOAD_STALLS) | S(EXECUTE_STALLS),
     "cycles stalled for loads or long operations"},
    {0x020040a6, "exe_activity.bound_on_stores", S(STORE_STALLS),
     "cycles stalled for stores"},
    {0x0479, "idq.mite_uops", S(RETIRING_SLOTS), "retiring slots"},
    {0x3079, "idq.ms_uops", S(STRING_SLOTS), "slots of REP iterations"},
    {0x02a6, "exe_activity.1_ports_util", 0, "0: no port limits issue"},
    {0x04a6, "exe_activity.2_ports_util", 0, "0: no port limits issue"},
    {0x0156, "uops_decoded.dec0", 0, "0: no instruction is split"},
    {0x01000156, "uops_decoded.dec0,cmask=1", 0, "0: no instruction is split"},
    {0x010401c3, "machine_clears.count", 0, "0: only branches clear"},

    {0x00c5, "br_misp_retired.all_branches", SIGNALS_BRANCH_MISSES,
     "mispredictions"},
    {0x11c5, "br_misp_retired.cond", S(MISSED_TAKEN) | S(MISSED_NOT_TAKEN),
     "mispredicted conditional branches"},
    {0x01c5, "br_misp_retired.cond_taken", S(MISSED_TAKEN),
     "mispredicted conditional branches, taken"},
    {0x10c5, "br_misp_retired.cond_ntaken", S(MISSED_NOT_TAKEN),
     "mispredicted conditional branches, not taken"},
    {0x02c5, "br_misp_retired.indirect_call", S(MISSED_INDIRECT_CALL),
     "mispredicted indirect calls"},
    {0x08c5, "br_misp_retired.ret", S(MISSED_RETURN), "mispredicted returns"},
    {0x20c5, "br_misp_retired.near_taken",
     SIGNAL_RANGE(MISSED_TAKEN, MISSED_RETURN), "mispredicted taken branches"},
    {0x80c5, "br_misp_retired.indirect",
     S(MISSED_INDIRECT_JUMP) | S(MISSED_INDIRECT_CALL),
     "mispredicted indirect jumps and calls"},

    {0x01d1, "mem_load_retired.l1_hit", S(LOAD_L1), "loads that hit L1D"},
    {0x02d1, "mem_load_retired.l2_hit", S(LOAD_L2), "loads that hit L2"},
    {0x04d1, "mem_load_retired.l3_hit", S(LOAD_LLC), "loads that hit the LLC"},
    {0x08d1, "mem_load_retired.l1_miss", SIGNALS_L1_MISSES(LOAD),
     "loads that missed L1D"},
    {0x10d1, "mem_load_retired.l2_miss", SIGNALS_L2_MISSES(LOAD),
     "loads that missed L2"},
    {0x20d1, "mem_load_retired.l3_miss", S(LOAD_MEMORY),
     "loads that missed the LLC"},
    {LOAD_LATENCY, "mem_trans_retired.load_latency", S(SLOW_LOADS),
     "loads slower than ldlat"},
    {0x0151, "l1d.replacement",
     SIGNALS_L1_MISSES(LOAD) | SIGNALS_L1_MISSES(STORE), "L1D misses"},
    {0x0283, "icache_64b.iftag_miss", SIGNALS_L1_MISSES(FETCH), "L1I misses"},
    {0xff24, "l2_rqsts.references", L1_MISSES, "L2 accesses"},
    {0xe724, "l2_rqsts.all_demand_references", L1_MISSES, "L2 accesses"},
    {0x3f24, "l2_rqsts.miss", L2_MISSES, "L2 misses"},
    {0x2724, "l2_rqsts.all_demand_miss", L2_MISSES, "L2 misses"},
    {0xe124, "l2_rqsts.all_demand_data_rd", SIGNALS_L1_MISSES(LOAD),
     "L2 accesses by loads"},
    {0xc124, "l2_rqsts.demand_data_rd_hit", S(LOAD_L2), "L2 hits by loads"},
    {0x2124, "l2_rqsts.demand_data_rd_miss", SIGNALS_L2_MISSES(LOAD),
     "L2 misses by loads"},
    {0xe224, "l2_rqsts.all_rfo", SIGNALS_L1_MISSES(STORE),
     "L2 accesses by stores"},
    {0xc224, "l2_rqsts.rfo_hit", S(STORE_L2), "L2 hits by stores"},
    {0x2224, "l2_rqsts.rfo_miss", SIGNALS_L2_MISSES(STORE),
     "L2 misses by stores"},
    {0xe424, "l2_rqsts.all_code_rd", SIGNALS_L1_MISSES(FETCH),
     "L2 accesses for code"},
    {0xc424, "l2_rqsts.code_rd_hit", S(FETCH_L2), "L2 hits for code"},
    {0x2424, "l2_rqsts.code_rd_miss", SIGNALS_L2_MISSES(FETCH),
     "L2 misses for code"},
    {0x4f2e, "longest_lat_cache.reference", L2_MISSES, "LLC accesses"},
    {0x412e, "longest_lat_cache.miss", SIGNALS_FROM(MEMORY), "LLC misses"},
    {OFFCORE_RESPONSE_0, "ocr", L2_MISSES,
     "LLC accesses that MSR 0x1a6 selects"},
    {OFFCORE_RESPONSE_1, "ocr", L2_MISSES,
     "LLC accesses that MSR 0x1a7 selects"},
    {0x2008, "dtlb_load_misses.stlb_hit", S(LOAD_STLB),
     "loads that hit only the STLB"},
    {0x0e08, "dtlb_load_misses.walk_completed", S(LOAD_WALK),
     "loads that missed the STLB"},
    {0x11d0, "mem_inst_retired.stlb_miss_loads", S(LOAD_WALK),
     "loads that missed the STLB"},
    {0x2049, "dtlb_store_misses.stlb_hit", S(STORE_STLB),
     "stores that hit only the STLB"},
    {0x0e49, "dtlb_store_misses.walk_completed", S(STORE_WALK),
     "stores that missed the STLB"},
    {0x12d0, "mem_inst_retired.stlb_miss_stores", S(STORE_WALK),
     "stores that missed the STLB"},
    {0x2085, "itlb_misses.stlb_hit", S(FETCH_STLB),
     "fetches that hit only the STLB"},
    {0x0e85, "itlb_misses.walk_completed", S(FETCH_WALK),
     "fetches that missed the STLB"},
    {0},
};
/* clang-format on */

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
    /* The one code that Linux reads as local RAM on this core. */
    .data_source[SOURCE_MEMORY] = 0xa,
    .fill_buffer_source = 0x2,

    .load_latency_event = LOAD_LATENCY,
    .offcore_events = {OFFCORE_RESPONSE_0, OFFCORE_RESPONSE_1},
    .offcore_l3_hit = REG_FIELD(21, 18),
    .offcore_local_dram = REG_BIT(26),

    .msrs = icelake_msrs,
    .absent = icelake_absent,
    .uncore_selectors = icelake_uncore_selectors,
};
