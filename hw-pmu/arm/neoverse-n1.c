/*
 * The Neoverse N1 core. Its events go by their common event numbers in PMUv3.
 * The version of its PMU and the number of its counters are those of QEMU's
 * -cpu.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <stddef.h>

#include "hw-pmu/arm/pmuv3.h"

#define DATA(set) (set(LOAD) | set(STORE))
#define ACCESSES(side) SIGNAL_RANGE(side##_L1, side##_MEMORY)
#define TLB_MISSES(side) (SIGNALS(side##_STLB) | SIGNALS(side##_WALK))
#define WALKS(side) SIGNALS(side##_WALK)

static const PmuEvent neoverse_n1_events[] = {
    {0x08, "inst_retired", SIGNALS(INSTRUCTIONS), "instructions"},
    {0x1b, "inst_spec", SIGNALS(INSTRUCTIONS),
     "instructions; none is speculative"},
    {0x06, "ld_retired", SIGNALS(LOADS), "instructions that load"},
    {0x07, "st_retired", SIGNALS(STORES), "instructions that store"},
    {0x21, "br_retired", SIGNALS_BRANCHES, "branches, taken or not"},
    {0x12, "br_pred", SIGNALS_BRANCHES, "branches, taken or not"},
    {0x0c, "pc_write_retired", SIGNAL_RANGE(COND_TAKEN, FAR_BRANCH),
     "taken branches"},
    {0x0d, "br_immed_retired", SIGNAL_RANGE(COND_NOT_TAKEN, CALL),
     "direct branches, taken or not"},
    {0x0e, "br_return_retired", SIGNALS(RETURN), "RET"},
    {0x0a, "exc_return", SIGNALS(FAR_BRANCH), "ERET"},

    {0x11, "cpu_cycles", SIGNALS(CYCLES), "cycles"},
    {0x1d, "bus_cycles", SIGNALS(BUS_CYCLES), "hundreds of cycles"},
    {0x23, "stall_frontend", SIGNALS(FETCH_STALLS) | SIGNALS(RECOVERY_STALLS),
     "cycles lost to fetches and mispredictions"},
    {0x24, "stall_backend",
     SIGNALS(LOAD_STALLS) | SIGNALS(STORE_STALLS) | SIGNALS(EXECUTE_STALLS),
     "cycles lost to data and long operations"},
    {0x22, "br_mis_pred_retired", SIGNALS_BRANCH_MISSES, "mispredictions"},
    {0x10, "br_mis_pred", SIGNALS_BRANCH_MISSES, "mispredictions"},
    {0x13, "mem_access", DATA(ACCESSES), "data accesses"},
    {0x04, "l1d_cache", DATA(ACCESSES), "data accesses"},
    {0x03, "l1d_cache_refill", DATA(SIGNALS_L1_MISSES), "L1D misses"},
    {0x01, "l1i_cache_refill", SIGNALS_L1_MISSES(FETCH), "L1I misses"},
    {0x16, "l2d_cache", DATA(SIGNALS_L1_MISSES) | SIGNALS_L1_MISSES(FETCH),
     "L1D and L1I misses"},
    {0x17, "l2d_cache_refill",
     DATA(SIGNALS_L2_MISSES) | SIGNALS_L2_MISSES(FETCH), "L2 misses"},
    {0x36, "ll_cache_rd", SIGNALS_L2_MISSES(LOAD), "loads that miss L2"},
    {0x37, "ll_cache_miss_rd", SIGNALS(LOAD_MEMORY),
     "loads that miss every cache"},
    {0x25, "l1d_tlb", DATA(ACCESSES), "data accesses"},
    {0x05, "l1d_tlb_refill", DATA(TLB_MISSES), "data TLB misses"},
    {0x02, "l1i_tlb_refill", TLB_MISSES(FETCH), "instruction TLB misses"},
    {0x2f, "l2d_tlb", DATA(TLB_MISSES) | TLB_MISSES(FETCH),
     "first-level TLB misses"},
    {0x2d, "l2d_tlb_refill", DATA(WALKS) | WALKS(FETCH), "page walks"},
    {0x34, "dtlb_walk", DATA(WALKS), "page walks for data"},
    {0x35, "itlb_walk", WALKS(FETCH), "page walks for code"},
    {0, NULL, 0, NULL},
};

const Core arm_neoverse_n1 = {
    .device = "pmuv3",
    .description =
        "Arm PMUv3 with exact counts and a timing model, for each CPU",
    .timing = &neoverse_n1_timing,
    .events = neoverse_n1_events,
};
