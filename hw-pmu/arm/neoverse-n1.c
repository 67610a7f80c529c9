/*
 * The Neoverse N1 core. Its events go by their common event numbers in PMUv3.
 * The version of its PMU and the number of its counters are those of QEMU's
 * -cpu.
 *
 * Nothing runs that does not retire, so an event of speculation counts what its
 * retired twin would. The last level stands for both L3 and the system's cache.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/arm/pmuv3.h"

#define S SIGNALS
#define R SIGNAL_RANGE

/* A prefetch reads, and so does a fetch. */
#define READS(set) (SIGNALS_##set(LOAD) | SIGNALS_##set(PREFETCH))
#define ALL_READS(set) (READS(set) | SIGNALS_##set(FETCH))
#define SIGNALS_INNER(side) R(side##_L2, side##_SNOOP_HITM)
#define WRITE_BACKS (S(L2_WRITE_BACKS) | S(L2_CLEANS))

#define NO_SPE "the core has no statistical profiling"

/* clang-format off */
static const PmuEvent neoverse_n1_events[] = {
    {0x08, "inst_retired", S(INSTRUCTIONS), "instructions"},
    {0x1b, "inst_spec", S(INSTRUCTIONS), "instructions"},
    {0x06, "ld_retired", S(LOADS), "instructions that load"},
    {0x70, "ld_spec", S(LOADS), "instructions that load"},
    {0x07, "st_retired", S(STORES), "instructions that store"},
    {0x71, "st_spec", S(STORES), "instructions that store"},
    {0x73, "dp_spec", S(INTEGER_INSNS), "integer data processing"},
    {0x74, "ase_spec", S(SIMD_INSNS), "Advanced SIMD data processing"},
    {0x75, "vfp_spec", S(SCALAR_FP_INSNS), "scalar floating point"},
    {0x77, "crypto_spec", S(CRYPTO_INSNS), "AES, SHA, and PMULL of doublewords"},
    {0x68, "unaligned_ld_spec", S(UNALIGNED_LOADS),
     "loads that are not aligned to their element"},
    {0x69, "unaligned_st_spec", S(UNALIGNED_STORES), "such stores"},
    {0x6a, "unaligned_ldst_spec", R(UNALIGNED_LOADS, UNALIGNED_STORES), "both"},
    {0x6c, "ldrex_spec", S(EXCLUSIVE_LOADS), "exclusive loads"},
    {0x6f, "strex_spec", R(EXCLUSIVE_STORES, FAILED_STORES), "exclusive stores"},
    {0x6d, "strex_pass_spec", S(EXCLUSIVE_STORES), "those that passed"},
    {0x6e, "strex_fail_spec", S(FAILED_STORES), "those that failed"},
    {0x90, "rc_ld_spec", S(ACQUIRES), "loads that acquire"},
    {0x91, "rc_st_spec", S(RELEASES), "stores that release"},
    {0x7c, "isb_spec", S(ISBS), "ISB"},
    {0x7d, "dsb_spec", S(DSBS), "DSB"},
    {0x7e, "dmb_spec", S(DMBS), "DMB"},
    {0x0b, "cid_write_retired", S(CONTEXT_WRITES), "writes to CONTEXTIDR_EL1"},
    {0x1c, "ttbr_write_retired", S(TABLE_WRITES), "writes to a TTBR"},

    {0x21, "br_retired", SIGNALS_BRANCHES, "branches, taken or not"},
    {0x12, "br_pred", SIGNALS_BRANCHES, "branches, taken or not"},
    {0x0c, "pc_write_retired", R(COND_TAKEN, FAR_BRANCH), "taken branches"},
    {0x76, "pc_write_spec", R(COND_TAKEN, FAR_BRANCH), "taken branches"},
    {0x0d, "br_immed_retired", R(COND_NOT_TAKEN, CALL),
     "direct branches, taken or not"},
    {0x78, "br_immed_spec", R(COND_NOT_TAKEN, CALL),
     "direct branches, taken or not"},
    {0x7a, "br_indirect_spec", R(INDIRECT_JUMP, RETURN), "BR, BLR and RET"},
    {0x0e, "br_return_retired", S(RETURN), "RET"},
    {0x79, "br_return_spec", S(RETURN), "RET"},

    {0x0a, "exc_return", S(FAR_BRANCH), "ERET"},
    {0x09, "exc_taken", R(SUPERVISOR_CALLS, TRAPPED_FIQS),
     "exceptions, at the level that they leave"},
    {0x82, "exc_svc", S(SUPERVISOR_CALLS), "SVC"},
    {0x8a, "exc_hvc", S(HYPERVISOR_CALLS), "HVC, but for QEMU's own PSCI"},
    {0x88, "exc_smc", S(MONITOR_CALLS), "SMC, but for QEMU's own PSCI"},
    {0x83, "exc_pabort", S(FETCH_ABORTS), "instruction aborts, taken locally"},
    {0x84, "exc_dabort", S(DATA_ABORTS), "data aborts, taken locally"},
    {0x86, "exc_irq", S(IRQS), "IRQs, taken locally"},
    {0x87, "exc_fiq", S(FIQS), "FIQs, taken locally"},
    {0x81, "exc_undef", S(OTHER_EXCEPTIONS), "other exceptions, taken locally"},
    {0x8b, "exc_trap_pabort", S(TRAPPED_FETCH_ABORTS),
     "instruction aborts, taken to a hypervisor"},
    {0x8c, "exc_trap_dabort", S(TRAPPED_DATA_ABORTS), "such data aborts"},
    {0x8e, "exc_trap_irq", S(TRAPPED_IRQS), "such IRQs"},
    {0x8f, "exc_trap_fiq", S(TRAPPED_FIQS), "such FIQs"},
    {0x8d, "exc_trap_other", S(OTHER_TRAPS), "other such exceptions"},

    {0x11, "cpu_cycles", S(CYCLES), "cycles"},
    {0x1d, "bus_cycles", S(BUS_CYCLES), "hundreds of cycles"},
    {0x23, "stall_frontend", SIGNALS_FETCH_STALLS | S(RECOVERY_STALLS),
     "cycles lost to fetches and mispredictions"},
    {0x24, "stall_backend", S(BACKEND_CYCLES),
     "cycles lost to data, latencies and pipelines"},
    {0x22, "br_mis_pred_retired", SIGNALS_BRANCH_MISSES, "mispredictions"},
    {0x10, "br_mis_pred", SIGNALS_BRANCH_MISSES, "mispredictions"},

    {0x13, "mem_access", R(LOAD_ACCESSES, STORE_ACCESSES), "loads and stores"},
    {0x66, "mem_access_rd", S(LOAD_ACCESSES), "loads"},
    {0x67, "mem_access_wr", S(STORE_ACCESSES), "stores"},
    {0x04, "l1d_cache", R(LOAD_ACCESSES, STORE_ACCESSES), "loads and stores"},
    {0x40, "l1d_cache_rd", S(LOAD_ACCESSES), "loads"},
    {0x41, "l1d_cache_wr", S(STORE_ACCESSES), "stores"},
    {0x03, "l1d_cache_refill", SIGNALS_DATA(L1_MISSES), "L1D misses"},
    {0x42, "l1d_cache_refill_rd", SIGNALS_L1_MISSES(LOAD), "those of loads"},
    {0x43, "l1d_cache_refill_wr", SIGNALS_L1_MISSES(STORE), "those of stores"},
    {0x44, "l1d_cache_refill_inner", SIGNALS_DATA(INNER),
     "those that some cache answered"},
    {0x45, "l1d_cache_refill_outer", SIGNALS_DATA(LLC_MISSES),
     "those that memory answered"},
    {0x15, "l1d_cache_wb", S(L1_WRITE_BACKS) | S(L1_CLEANS), "L1D write-backs"},
    {0x46, "l1d_cache_wb_victim", S(L1_WRITE_BACKS),
     "those of lines that were replaced"},
    {0x47, "l1d_cache_wb_clean", S(L1_CLEANS),
     "those for a snoop or DC CIVAC"},
    {0x48, "l1d_cache_inval", S(L1_INVALIDATIONS),
     "lines that L1D was told to drop"},
    {0x14, "l1i_cache", R(FETCH_HITS, FETCH_MISSES), "lines of code entered"},
    {0x01, "l1i_cache_refill", SIGNALS_L1_MISSES(FETCH), "L1I misses"},
    {0x16, "l2d_cache", SIGNALS_ALL(L1_MISSES), "L1D and L1I misses"},
    {0x50, "l2d_cache_rd", ALL_READS(L1_MISSES), "those of reads"},
    {0x51, "l2d_cache_wr", SIGNALS_L1_MISSES(STORE), "those of stores"},
    {0x17, "l2d_cache_refill", SIGNALS_ALL(L2_MISSES), "L2 misses"},
    {0x52, "l2d_cache_refill_rd", ALL_READS(L2_MISSES), "those of reads"},
    {0x53, "l2d_cache_refill_wr", SIGNALS_L2_MISSES(STORE), "those of stores"},
    {0x18, "l2d_cache_wb", WRITE_BACKS, "L2 write-backs"},
    {0x56, "l2d_cache_wb_victim", S(L2_WRITE_BACKS),
     "those of lines that were replaced"},
    {0x57, "l2d_cache_wb_clean", S(L2_CLEANS), "those for a snoop or DC CIVAC"},
    {0x58, "l2d_cache_inval", S(L2_INVALIDATIONS),
     "lines that L2 was told to drop"},
    {0x2b, "l3d_cache", SIGNALS_ALL(L2_MISSES), "L2 misses"},
    {0xa0, "l3d_cache_rd", ALL_READS(L2_MISSES), "those of reads"},
    {0x2a, "l3d_cache_refill", SIGNALS_ALL(LLC_MISSES), "last-level misses"},
    {0x36, "ll_cache_rd", SIGNALS_L2_MISSES(LOAD), "loads that miss L2"},
    {0x37, "ll_cache_miss_rd", S(LOAD_MEMORY), "loads that miss every cache"},
    {0x19, "bus_access", SIGNALS_ALL(L2_MISSES) | WRITE_BACKS,
     "lines that enter or leave the core"},
    {0x60, "bus_access_rd", SIGNALS_ALL(L2_MISSES), "those that enter"},
    {0x61, "bus_access_wr", WRITE_BACKS, "those that leave"},

    {0x25, "l1d_tlb", R(LOAD_ACCESSES, STORE_ACCESSES), "loads and stores"},
    {0x4e, "l1d_tlb_rd", S(LOAD_ACCESSES), "loads"},
    {0x4f, "l1d_tlb_wr", S(STORE_ACCESSES), "stores"},
    {0x05, "l1d_tlb_refill", SIGNALS_DATA(TLB_MISSES), "data TLB misses"},
    {0x4c, "l1d_tlb_refill_rd", SIGNALS_TLB_MISSES(LOAD), "those of loads"},
    {0x4d, "l1d_tlb_refill_wr", SIGNALS_TLB_MISSES(STORE), "those of stores"},
    {0x26, "l1i_tlb", R(FETCH_HITS, FETCH_MISSES), "lines of code entered"},
    {0x02, "l1i_tlb_refill", SIGNALS_TLB_MISSES(FETCH),
     "instruction TLB misses"},
    {0x2f, "l2d_tlb", SIGNALS_DEMAND(TLB_MISSES), "first-level TLB misses"},
    {0x5e, "l2d_tlb_rd", SIGNALS_TLB_MISSES(LOAD) | SIGNALS_TLB_MISSES(FETCH),
     "those of reads"},
    {0x5f, "l2d_tlb_wr", SIGNALS_TLB_MISSES(STORE), "those of stores"},
    {0x2d, "l2d_tlb_refill", SIGNALS_DEMAND(WALKS), "page walks"},
    {0x5c, "l2d_tlb_refill_rd", SIGNALS_WALKS(LOAD) | SIGNALS_WALKS(FETCH),
     "those for reads"},
    {0x5d, "l2d_tlb_refill_wr", SIGNALS_WALKS(STORE), "those for stores"},
    {0x34, "dtlb_walk", SIGNALS_DATA(WALKS), "page walks for data"},
    {0x35, "itlb_walk", SIGNALS_WALKS(FETCH), "page walks for code"},

    {0x20, "l2d_cache_allocate", 0, "L2 takes a line only by a refill"},
    {0x29, "l3d_cache_allocate", 0,
     "the last level takes a line only by a refill"},
    {0x1a, "memory_error", 0, "the caches have no parity or ECC"},
    {0x31, "remote_access", 0, "the machine has one chip"},
    {0x4000, "sample_pop", 0, NO_SPE},
    {0x4001, "sample_feed", 0, NO_SPE},
    {0x4002, "sample_filtrate", 0, NO_SPE},
    {0x4003, "sample_collision", 0, NO_SPE},
    {0},
};
/* clang-format on */

const Core arm_neoverse_n1 = {
    .device = "pmuv3",
    .description =
        "Arm PMUv3 with exact counts and a timing model, for each CPU",
    .timing = &neoverse_n1_timing,
    .events = neoverse_n1_events,
};
