/*
 * The model-specific registers of an Intel PMU, and their fields. The names are
 * those of Intel's manual, in capitals.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_INTEL_REGISTERS_H
#define HW_PMU_INTEL_REGISTERS_H

#include "hw-common/fields.h"

/* The most that any core has. The DS area and snapshots have room for these. */
#define MAX_GENERAL_COUNTERS 8
#define MAX_FIXED_FUNCTION_COUNTERS 4
#define MAX_LBR_ENTRIES 32
#define PT_RANGES 2

/* Counters have numbers: the general ones from 0, the fixed ones from here. */
#define FIRST_FIXED MAX_GENERAL_COUNTERS
#define MAX_COUNTERS (FIRST_FIXED + MAX_FIXED_FUNCTION_COUNTERS)
#define SLOTS_COUNTER (FIRST_FIXED + 3)

#define COUNTER_BITS 48
#define COUNTER_MASK REG_LOW_BITS(COUNTER_BITS)

enum {
    IA32_PMC0 = 0xc1,
    PLATFORM_INFO = 0xce,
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
    IA32_RTIT_OUTPUT_BASE = 0x560,
    IA32_RTIT_OUTPUT_MASK_PTRS = 0x561,
    IA32_RTIT_CTL = 0x570,
    IA32_RTIT_STATUS = 0x571,
    IA32_RTIT_CR3_MATCH = 0x572,
    IA32_RTIT_ADDR0_A = 0x580,
    IA32_RTIT_ADDR0_B = 0x581,
    IA32_RTIT_ADDR1_A = 0x582,
    IA32_RTIT_ADDR1_B = 0x583,
    IA32_DS_AREA = 0x600,
    LASTBRANCH_0_FROM_IP = 0x680,
    LASTBRANCH_0_TO_IP = 0x6c0,
    LBR_INFO_0 = 0xdc0,
    IA32_LBR_0_INFO = 0x1200,
    IA32_LBR_CTL = 0x14ce,
    IA32_LBR_DEPTH = 0x14cf,
    IA32_LBR_0_FROM_IP = 0x1500,
    IA32_LBR_0_TO_IP = 0x1600,
};

#define EVTSEL_EVENT_SELECT REG_FIELD(7, 0)
#define EVTSEL_UMASK REG_FIELD(15, 8)
#define EVTSEL_USR REG_BIT(16)
#define EVTSEL_OS REG_BIT(17)
#define EVTSEL_E REG_BIT(18) /* edge detect */
#define EVTSEL_PC REG_BIT(19)
#define EVTSEL_INT REG_BIT(20)
#define EVTSEL_ANY REG_BIT(21)
#define EVTSEL_EN REG_BIT(22)
#define EVTSEL_INV REG_BIT(23)
#define EVTSEL_CMASK REG_FIELD(31, 24)
#define EVTSEL_ADAPTIVE_RECORD REG_BIT(34)
#define EVTSEL_CODE (EVTSEL_EVENT_SELECT | EVTSEL_UMASK)
#define EVTSEL_FIELDS                                                  \
    (EVTSEL_CODE | EVTSEL_USR | EVTSEL_OS | EVTSEL_E | EVTSEL_PC |     \
     EVTSEL_INT | EVTSEL_ANY | EVTSEL_EN | EVTSEL_INV | EVTSEL_CMASK | \
     EVTSEL_ADAPTIVE_RECORD)

/* Fixed counter n has these in IA32_FIXED_CTR_CTRL, n strides further up. */
#define FIXED_STRIDE 4
#define FIXED_EN_OS REG_BIT(0)
#define FIXED_EN_USR REG_BIT(1)
#define FIXED_ANYTHR REG_BIT(2)
#define FIXED_EN_PMI REG_BIT(3)
#define FIXED_ADAPTIVE_RECORD REG_BIT(32)
/* The quotient has the lowest bit of each stride set. */
#define FIXED_FIELDS(count)                                      \
    ((FIXED_EN_OS | FIXED_EN_USR | FIXED_ANYTHR | FIXED_EN_PMI | \
      FIXED_ADAPTIVE_RECORD) *                                   \
     (REG_LOW_BITS(FIXED_STRIDE * (count)) / REG_LOW_BITS(FIXED_STRIDE)))

/* The global control and status registers, and IA32_PEBS_ENABLE. */
#define GLOBAL_FIXED_SHIFT 32
#define GLOBAL_COUNTERS(general, fixed) \
    (REG_LOW_BITS(general) | REG_LOW_BITS(fixed) << GLOBAL_FIXED_SHIFT)
#define GLOBAL_PERF_METRICS REG_BIT(48)
#define STATUS_TRACE_TOPA_PMI REG_BIT(55)
#define STATUS_LBR_FRZ REG_BIT(58)
#define STATUS_CTR_FRZ REG_BIT(59)
#define STATUS_ASCI REG_BIT(60)
#define STATUS_OVF_UNCORE REG_BIT(61)
#define STATUS_OVFBUF REG_BIT(62)
#define STATUS_CONDCHGD REG_BIT(63)
#define STATUS_FLAGS                                                         \
    (STATUS_TRACE_TOPA_PMI | STATUS_LBR_FRZ | STATUS_CTR_FRZ | STATUS_ASCI | \
     STATUS_OVF_UNCORE | STATUS_OVFBUF)
#define INUSE_PMI REG_BIT(63)

#define CAPABILITIES_LBR_FMT REG_FIELD(5, 0)
#define CAPABILITIES_PEBS_TRAP REG_BIT(6)
#define CAPABILITIES_PEBS_ARCH_REG REG_BIT(7)
#define CAPABILITIES_PEBS_FMT REG_FIELD(11, 8)
#define CAPABILITIES_SMM_FREEZE REG_BIT(12)
#define CAPABILITIES_FW_WRITE REG_BIT(13)
#define CAPABILITIES_PEBS_BASELINE REG_BIT(14)
#define CAPABILITIES_PERF_METRICS REG_BIT(15)

/* Retiring, bad speculation, frontend bound and backend bound: a byte each. */
#define METRICS_LEVEL_1 REG_FIELD(31, 0)
/* Of each in turn: heavy operations, mispredicts, fetch latency and memory. */
#define METRICS_LEVEL_2 REG_FIELD(63, 32)

#define DEBUGCTL_LBR REG_BIT(0)
#define DEBUGCTL_BTF REG_BIT(1)
#define DEBUGCTL_TR REG_BIT(6)
#define DEBUGCTL_BTS REG_BIT(7)
#define DEBUGCTL_BTINT REG_BIT(8)
#define DEBUGCTL_BTS_OFF_OS REG_BIT(9)
#define DEBUGCTL_BTS_OFF_USR REG_BIT(10)
#define DEBUGCTL_FREEZE_LBRS_ON_PMI REG_BIT(11)
#define DEBUGCTL_FREEZE_PERFMON_ON_PMI REG_BIT(12)
#define DEBUGCTL_FREEZE_WHILE_SMM REG_BIT(14)
#define DEBUGCTL_BTS_FIELDS                                              \
    (DEBUGCTL_TR | DEBUGCTL_BTS | DEBUGCTL_BTINT | DEBUGCTL_BTS_OFF_OS | \
     DEBUGCTL_BTS_OFF_USR)
#define DEBUGCTL_FIELDS                                             \
    (DEBUGCTL_LBR | DEBUGCTL_BTF | DEBUGCTL_BTS_FIELDS |            \
     DEBUGCTL_FREEZE_LBRS_ON_PMI | DEBUGCTL_FREEZE_PERFMON_ON_PMI | \
     DEBUGCTL_FREEZE_WHILE_SMM)

#define PLATFORM_INFO_MAX_NON_TURBO_RATIO REG_FIELD(15, 8)

#define OFFCORE_REQUEST_TYPE REG_FIELD(15, 0)
#define OFFCORE_RESPONSE_TYPE REG_FIELD(37, 16)
#define OFFCORE_DMND_DATA_RD REG_BIT(0)
#define OFFCORE_DMND_RFO REG_BIT(1)
#define OFFCORE_DMND_IFETCH REG_BIT(2)
#define OFFCORE_STREAMING_WR REG_BIT(11)
#define OFFCORE_ANY REG_BIT(16)
#define OFFCORE_SNOOP_NONE REG_BIT(31)
#define OFFCORE_SNOOP_NOT_NEEDED REG_BIT(32)
#define OFFCORE_SNOOP_MISS REG_BIT(33)
#define OFFCORE_SNOOP_HIT_NO_FWD REG_BIT(34)
#define OFFCORE_SNOOP_HITM REG_BIT(36)

#define DATA_CFG_MEMORY_INFO REG_BIT(0)
#define DATA_CFG_GPRS REG_BIT(1)
#define DATA_CFG_XMMS REG_BIT(2)
#define DATA_CFG_LBRS REG_BIT(3)
#define DATA_CFG_LBR_ENTRIES REG_FIELD(31, 24) /* one less than that */
#define DATA_CFG_FIELDS                                                     \
    (DATA_CFG_MEMORY_INFO | DATA_CFG_GPRS | DATA_CFG_XMMS | DATA_CFG_LBRS | \
     DATA_CFG_LBR_ENTRIES)

#define LD_LAT_THRHLD REG_FIELD(15, 0)

#define FRONTEND_EVTSEL REG_FIELD(4, 0)
#define FRONTEND_IDQ_BUBBLE_LENGTH REG_FIELD(19, 8)
#define FRONTEND_IDQ_BUBBLE_WIDTH REG_FIELD(22, 20)
#define FRONTEND_FIELDS \
    (FRONTEND_EVTSEL | FRONTEND_IDQ_BUBBLE_LENGTH | FRONTEND_IDQ_BUBBLE_WIDTH)

/* Each of these but the last keeps a class of branch out of the LBR. */
#define LBR_SELECT_CPL_EQ_0 REG_BIT(0)
#define LBR_SELECT_CPL_NEQ_0 REG_BIT(1)
#define LBR_SELECT_JCC REG_BIT(2)
#define LBR_SELECT_NEAR_REL_CALL REG_BIT(3)
#define LBR_SELECT_NEAR_IND_CALL REG_BIT(4)
#define LBR_SELECT_NEAR_RET REG_BIT(5)
#define LBR_SELECT_NEAR_IND_JMP REG_BIT(6)
#define LBR_SELECT_NEAR_REL_JMP REG_BIT(7)
#define LBR_SELECT_FAR_BRANCH REG_BIT(8)
#define LBR_SELECT_EN_CALLSTACK REG_BIT(9)
#define LBR_SELECT_FIELDS (2 * LBR_SELECT_EN_CALLSTACK - 1)

/* These of the architectural LBR let a class in. */
#define LBR_CTL_EN REG_BIT(0)
#define LBR_CTL_OS REG_BIT(1)
#define LBR_CTL_USR REG_BIT(2)
#define LBR_CTL_CALL_STACK REG_BIT(3)
#define LBR_CTL_COND REG_BIT(16)
#define LBR_CTL_NEAR_REL_JMP REG_BIT(17)
#define LBR_CTL_NEAR_IND_JMP REG_BIT(18)
#define LBR_CTL_NEAR_REL_CALL REG_BIT(19)
#define LBR_CTL_NEAR_IND_CALL REG_BIT(20)
#define LBR_CTL_NEAR_RET REG_BIT(21)
#define LBR_CTL_OTHER_BRANCH REG_BIT(22)
#define LBR_CTL_FIELDS (REG_FIELD(3, 0) | REG_FIELD(22, 16))

#define LBR_DEPTH_STEP 8

#define LBR_INFO_CYCLE_COUNT REG_FIELD(15, 0)
#define LBR_INFO_BR_TYPE REG_FIELD(59, 56)
#define LBR_INFO_CYC_CNT_VALID REG_BIT(60)
#define LBR_INFO_MISPRED REG_BIT(63)

#define RTIT_CTL_TRACE_EN REG_BIT(0)
#define RTIT_CTL_CYC_EN REG_BIT(1)
#define RTIT_CTL_OS REG_BIT(2)
#define RTIT_CTL_USER REG_BIT(3)
#define RTIT_CTL_FUP_ON_PTW REG_BIT(5)
#define RTIT_CTL_CR3_FILTER REG_BIT(7)
#define RTIT_CTL_TOPA REG_BIT(8)
#define RTIT_CTL_MTC_EN REG_BIT(9)
#define RTIT_CTL_TSC_EN REG_BIT(10)
#define RTIT_CTL_DIS_RETC REG_BIT(11)
#define RTIT_CTL_PTW_EN REG_BIT(12)
#define RTIT_CTL_BRANCH_EN REG_BIT(13)
#define RTIT_CTL_MTC_FREQ REG_FIELD(17, 14)
#define RTIT_CTL_CYC_THRESH REG_FIELD(22, 19)
#define RTIT_CTL_PSB_FREQ REG_FIELD(27, 24)
#define RTIT_CTL_ADDR_CFG(n) REG_FIELD(35 + 4 * (n), 32 + 4 * (n))
#define RTIT_CTL_ADDR_CFGS REG_FIELD(31 + 4 * PT_RANGES, 32)
#define RTIT_CTL_FIELDS                                                        \
    (RTIT_CTL_TRACE_EN | RTIT_CTL_CYC_EN | RTIT_CTL_OS | RTIT_CTL_USER |       \
     RTIT_CTL_CR3_FILTER | RTIT_CTL_TOPA | RTIT_CTL_MTC_EN | RTIT_CTL_TSC_EN | \
     RTIT_CTL_DIS_RETC | RTIT_CTL_BRANCH_EN | RTIT_CTL_MTC_FREQ |              \
     RTIT_CTL_CYC_THRESH | RTIT_CTL_PSB_FREQ | RTIT_CTL_ADDR_CFGS)
#define RTIT_CTL_PTW_FIELDS (RTIT_CTL_PTW_EN | RTIT_CTL_FUP_ON_PTW)

enum {
    ADDR_CFG_UNUSED,
    ADDR_CFG_FILTER_EN,
    ADDR_CFG_TRACE_STOP,
};

#define RTIT_STATUS_FILTER_EN REG_BIT(0)
#define RTIT_STATUS_CONTEXT_EN REG_BIT(1)
#define RTIT_STATUS_TRIGGER_EN REG_BIT(2)
#define RTIT_STATUS_ERROR REG_BIT(4)
#define RTIT_STATUS_STOPPED REG_BIT(5)
#define RTIT_STATUS_PACKET_BYTE_CNT REG_FIELD(48, 32)
#define RTIT_STATUS_ENABLES \
    (RTIT_STATUS_FILTER_EN | RTIT_STATUS_CONTEXT_EN | RTIT_STATUS_TRIGGER_EN)
#define RTIT_STATUS_FIELDS                                           \
    (RTIT_STATUS_ENABLES | RTIT_STATUS_ERROR | RTIT_STATUS_STOPPED | \
     RTIT_STATUS_PACKET_BYTE_CNT)

#define RTIT_CR3_MATCH_FIELDS REG_FIELD(63, 5)
#define RTIT_OUTPUT_BASE_FIELDS REG_FIELD(51, 7)

#define RTIT_OUTPUT_LOWER_MASK REG_FIELD(6, 0) /* always ones */
#define RTIT_OUTPUT_MASK_OR_TABLE_OFFSET REG_FIELD(31, 7)
#define RTIT_OUTPUT_OFFSET REG_FIELD(63, 32)

typedef struct PtRegisters {
    uint64_t ctl;
    uint64_t status;
    uint64_t cr3_match;
    uint64_t output_base;
    uint64_t output_mask_ptrs;
    uint64_t limits[2 * PT_RANGES]; /* the first and last address of each */
} PtRegisters;

/* The registers that hold a value. Those that a core lacks stay 0. */
typedef struct IntelRegisters {
    uint64_t counter[MAX_COUNTERS];
    uint64_t evtsel[MAX_GENERAL_COUNTERS];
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
    uint64_t lbr_tos; /* hidden in the architectural LBR */
    uint64_t lbr_ctl;
    uint64_t lbr_depth;
    uint64_t lbr_from[MAX_LBR_ENTRIES];
    uint64_t lbr_to[MAX_LBR_ENTRIES];
    uint64_t lbr_info[MAX_LBR_ENTRIES];
    PtRegisters pt;
} IntelRegisters;

/* A counter's bit in the global registers. */
static inline uint64_t intel_counter_bit(int counter)
{
    return REG_BIT(counter < FIRST_FIXED
                       ? counter
                       : counter - FIRST_FIXED + GLOBAL_FIXED_SHIFT);
}

/* The counter of the lowest of these bits. */
static inline int intel_first_counter(uint64_t bits)
{
    int bit = __builtin_ctzll(bits);

    return bit < GLOBAL_FIXED_SHIFT ? bit
                                    : bit - GLOBAL_FIXED_SHIFT + FIRST_FIXED;
}

/* The number @i of each counter that has its bit in @bits. */
#define FOR_EACH_COUNTER(i, bits)    \
    for (uint64_t rest_ = (bits), i; \
         rest_ && (i = intel_first_counter(rest_), 1); rest_ &= rest_ - 1)

#endif
