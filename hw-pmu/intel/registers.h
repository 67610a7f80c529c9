/*
 * The Ice Lake PMU's model-specific registers, named as in Intel's manual.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_INTEL_REGISTERS_H
#define HW_PMU_INTEL_REGISTERS_H

#include <stdint.h>

#define GENERAL_COUNTERS 8
#define FIXED_COUNTERS 4
#define COUNTERS (GENERAL_COUNTERS + FIXED_COUNTERS)
#define SLOTS_COUNTER (GENERAL_COUNTERS + 3)
#define COUNTER_BITS 48
#define COUNTER_MASK ((UINT64_C(1) << COUNTER_BITS) - 1)
#define LBR_ENTRIES 32

enum {
    IA32_PMC0 = 0xc1,
    IA32_PERFEVTSEL0 = 0x186,
    OFFCORE_RSP_0 = 0x1a6,
    LBR_SELECT = 0x1c8,
    LASTBRANCH_TOS = 0x1c9,
    IA32_DEBUGCTL = 0x1d9,
    IA32_FIXED_CTR0 = 0x309,
    PERF_METRICS = 0x329,
    IA32_PERF_CAPABILITIES = 0x345,
    IA32_FIXED_CTR_CTRL = 0x38d,
    IA32_PERF_GLOBAL_STATUS = 0x38e,
    IA32_PERF_GLOBAL_CTRL = 0x38f,
    IA32_PERF_GLOBAL_STATUS_RESET = 0x390,
    IA32_PERF_GLOBAL_STATUS_SET = 0x391,
    IA32_PERF_GLOBAL_INUSE = 0x392,
    IA32_PEBS_ENABLE = 0x3f1,
    PEBS_DATA_CFG = 0x3f2,
    PEBS_LD_LAT = 0x3f6,
    PEBS_FRONTEND = 0x3f7,
    IA32_A_PMC0 = 0x4c1,
    IA32_DS_AREA = 0x600,
    LASTBRANCH_0_FROM_IP = 0x680,
    LASTBRANCH_0_TO_IP = 0x6c0,
    LBR_INFO_0 = 0xdc0,
};

#define EVTSEL_CODE 0xffffu /* umask and event */
#define EVTSEL_USR (1u << 16)
#define EVTSEL_OS (1u << 17)
#define EVTSEL_EDGE (1u << 18)
#define EVTSEL_INT (1u << 20)
#define EVTSEL_EN (1u << 22)
#define EVTSEL_INV (1u << 23)
#define EVTSEL_CMASK_SHIFT 24
#define EVTSEL_CMASK (0xffu << EVTSEL_CMASK_SHIFT)
#define EVTSEL_ADAPTIVE (UINT64_C(1) << 34)

/* Fixed counter n has these in IA32_FIXED_CTR_CTRL, shifted left by 4n. */
#define FIXED_OS 1
#define FIXED_USR 2
#define FIXED_PMI 8
#define FIXED_ADAPTIVE (UINT64_C(1) << 32)

/* The global control and status registers, and IA32_PEBS_ENABLE. */
#define GLOBAL_FIXED_SHIFT 32
#define GLOBAL_COUNTERS UINT64_C(0xf000000ff)
#define GLOBAL_METRICS (UINT64_C(1) << 48)
#define STATUS_LBR_FROZEN (UINT64_C(1) << 58)
#define STATUS_COUNTERS_FROZEN (UINT64_C(1) << 59)
#define STATUS_PEBS_THRESHOLD (UINT64_C(1) << 62)
#define INUSE_PMI (UINT64_C(1) << 63)

#define DEBUGCTL_LBR (1u << 0)
#define DEBUGCTL_BTF (1u << 1)
#define DEBUGCTL_FREEZE_LBRS_ON_PMI (1u << 11)
#define DEBUGCTL_FREEZE_PERFMON_ON_PMI (1u << 12)

#define PEBS_GROUP_MEMORY (1u << 0)
#define PEBS_GROUP_REGISTERS (1u << 1)
#define PEBS_GROUP_XMM (1u << 2)
#define PEBS_GROUP_LBR (1u << 3)
#define PEBS_LBR_COUNT_SHIFT 24

/* All but the last keep branches out of the LBR. */
enum {
    LBR_NOT_KERNEL = 1 << 0,
    LBR_NOT_USER = 1 << 1,
    LBR_NOT_CONDITIONAL = 1 << 2,
    LBR_NOT_CALL = 1 << 3,
    LBR_NOT_INDIRECT_CALL = 1 << 4,
    LBR_NOT_RETURN = 1 << 5,
    LBR_NOT_INDIRECT_JUMP = 1 << 6,
    LBR_NOT_JUMP = 1 << 7,
    LBR_NOT_FAR = 1 << 8,
    LBR_CALL_STACK = 1 << 9,
};

/* The registers that hold a value. General counters come before fixed ones. */
typedef struct IcelakeRegisters {
    uint64_t counter[COUNTERS];
    uint64_t evtsel[GENERAL_COUNTERS];
    uint64_t offcore_rsp[2];
    uint64_t fixed_ctrl;
    uint64_t global_ctrl;
    uint64_t global_status;
    uint64_t debugctl;
    uint64_t pebs_enable;
    uint64_t pebs_data_cfg;
    uint64_t pebs_ld_lat;
    uint64_t pebs_frontend;
    uint64_t ds_area;
    uint64_t lbr_select;
    uint64_t lbr_tos;
    uint64_t lbr_from[LBR_ENTRIES];
    uint64_t lbr_to[LBR_ENTRIES];
    uint64_t lbr_info[LBR_ENTRIES];
} IcelakeRegisters;

/* A counter's bit in the global registers. */
static inline uint64_t counter_bit(int counter)
{
    return UINT64_C(1) << (counter < GENERAL_COUNTERS
                               ? counter
                               : counter - GENERAL_COUNTERS +
                                     GLOBAL_FIXED_SHIFT);
}

/* The counter of the lowest of these bits. */
static inline int first_counter(uint64_t bits)
{
    int bit = __builtin_ctzll(bits);

    return bit < GLOBAL_FIXED_SHIFT
               ? bit
               : bit - GLOBAL_FIXED_SHIFT + GENERAL_COUNTERS;
}

#endif
