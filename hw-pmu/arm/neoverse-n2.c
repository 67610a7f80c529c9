/*
 * The Neoverse N2 core, with SPE and BRBE. Silicon has no BRBE.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/arm/pmuv3.h"

#define NO_OUTPUTS "the ETE has no external outputs"
#define NO_CTI "the board has no cross trigger"
#define NO_TAGS "the model checks no memory tags"

/* clang-format off */
static const PmuEvent neoverse_n2_events[] = {
#include "hw-pmu/arm/neoverse-events.inc"
    {0x3a, "op_retired", S(RETIRING_SLOTS), "operations that retire"},
    {0x3b, "op_spec", S(ISSUED_SLOTS), "those, and the wrong path's"},
    {0x3f, "stall_slot", R(STARVED_SLOTS, BLOCKED_SLOTS), "all other slots"},
    {0x3e, "stall_slot_frontend", S(STARVED_SLOTS),
     "those lost to fetches, and 5 for each misprediction"},
    {0x3d, "stall_slot_backend", S(BLOCKED_SLOTS),
     "those lost to the backend, and 15 for each misprediction"},
    {0x3c, "stall", SIGNALS_FETCH_STALLS | S(RECOVERY_STALLS) | S(BACKEND_CYCLES),
     "stall_frontend and stall_backend"},
    {0x4005, "stall_backend_mem", GAUGE_SET(STALL, STALL_L2_MISS, STALL_LLC_MISS),
     "idle cycles in which a load that missed L2 holds up retirement"},
    {0x4004, "cnt_cycles", S(CYCLES), "cycles, whose rate never changes"},
    {0x39, "l1d_cache_lmiss_rd", SIGNALS_L1_MISSES(LOAD), "loads that miss L1D"},
    {0x4009, "l2d_cache_lmiss_rd", SIGNALS_L2_MISSES(LOAD), "loads that miss L2"},
    {0x400b, "l3d_cache_lmiss_rd", S(LOAD_MEMORY), "loads that miss every cache"},
    {0x4006, "l1i_cache_lmiss", SIGNALS_L1_MISSES(FETCH), "L1I misses"},

    {0x4021, "ld_align_lat", S(SPLIT_LOADS), "loads across two lines"},
    {0x4022, "st_align_lat", S(SPLIT_STORES), "such stores"},
    {0x4020, "ldst_align_lat", R(SPLIT_LOADS, SPLIT_STORES), "both"},
    {0x8005, "ase_inst_spec", S(SIMD_INSNS), "Advanced SIMD data processing"},
    {0x8006, "sve_inst_spec", S(SCALABLE_INSNS), "SVE instructions"},
    {0x80bc, "sve_ldff_spec", S(FIRST_FAULT_LOADS), "first-fault loads"},
    {0x80bd, "sve_ldff_fault_spec", S(CUT_LOADS), "those that cleared a bit of FFR"},
    {0x8074, "sve_pred_spec", R(EMPTY_PREDICATES, FULL_PREDICATES),
     "predicated SVE arithmetic, comparisons, loads and stores"},
    {0x8075, "sve_pred_empty_spec", S(EMPTY_PREDICATES), "those with no active lane"},
    {0x8077, "sve_pred_partial_spec", S(PARTIAL_PREDICATES), "with some"},
    {0x8076, "sve_pred_full_spec", S(FULL_PREDICATES), "with all"},
    {0x8079, "sve_pred_not_full_spec", R(EMPTY_PREDICATES, PARTIAL_PREDICATES),
     "with none or some"},
    {0x80e3, "ase_sve_int8_spec", S(ON_INT8), "vector arithmetic on integers of 8 bits"},
    {0x80e7, "ase_sve_int16_spec", S(ON_INT16), "of 16 bits"},
    {0x80eb, "ase_sve_int32_spec", S(ON_INT32), "of 32 bits"},
    {0x80ef, "ase_sve_int64_spec", S(ON_INT64), "of 64 bits"},
    {0x8014, "fp_hp_spec", S(ON_HALF), "floating point of half precision, scalar or vector"},
    {0x8018, "fp_sp_spec", S(ON_SINGLE), "of single precision"},
    {0x801c, "fp_dp_spec", S(ON_DOUBLE), "of double precision"},
    {0x80c1, "fp_fixed_ops_spec", S(FIXED_FLOPS),
     "elements of floating-point arithmetic, twice if it is fused"},
    {0x80c0, "fp_scale_ops_spec", S(SCALABLE_FLOPS), "the same of SVE, whatever the predicate"},

    {PMUV3_SAMPLE_POP, "sample_pop", S(INSTRUCTIONS),
     "instructions that SPE could have sampled"},
    {0x4001, "sample_feed", S(SAMPLES_TAKEN), "those that it did"},
    {0x4002, "sample_filtrate", S(SAMPLES_KEPT), "those that its filters kept"},
    {0x400c, "trb_wrap", S(TRACE_WRAPS), "times that TRBE reached its limit"},

    {0x4003, "sample_collision", 0, "a sample never holds up the next"},
    {0x4010, "trcextout0", 0, NO_OUTPUTS},
    {0x4011, "trcextout1", 0, NO_OUTPUTS},
    {0x4012, "trcextout2", 0, NO_OUTPUTS},
    {0x4013, "trcextout3", 0, NO_OUTPUTS},
    {0x4018, "cti_trigout4", 0, NO_CTI},
    {0x4019, "cti_trigout5", 0, NO_CTI},
    {0x401a, "cti_trigout6", 0, NO_CTI},
    {0x401b, "cti_trigout7", 0, NO_CTI},
    {0x4024, "mem_access_checked", 0, NO_TAGS},
    {0x4025, "mem_access_checked_rd", 0, NO_TAGS},
    {0x4026, "mem_access_checked_wr", 0, NO_TAGS},
    {0},
};
/* clang-format on */

const Core arm_neoverse_n2 = {
    .device = "neoverse-n2-pmu",
    .description = "Neoverse N2 PMUv3, SPE and BRBE, for each CPU",
    .name = "Neoverse N2",
    .samples = "SPE",
    .branches = "BRBE",
    .topdown = "level 1",
    .timing = &neoverse_n2_timing,
    .events = neoverse_n2_events,
};
