/*
 * The classes of A64 instruction that the probe tells apart. Each pattern is a
 * mask of the bits that the encoding fixes, and their values.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef PROBE_ARM_OPCODES_H
#define PROBE_ARM_OPCODES_H

#include "cpu-model/core.h"

#define A64_INSN_SIZE 4

typedef struct A64Pattern {
    uint32_t mask, bits;
} A64Pattern;

static const A64Pattern A64_B = {0xfc000000, 0x14000000};
static const A64Pattern A64_BL = {0xfc000000, 0x94000000};
static const A64Pattern A64_B_COND = {0xff000000, 0x54000000};
static const A64Pattern A64_B_AL_NV = {0xff00000e, 0x5400000e};
static const A64Pattern A64_CBZ_TBZ = {0x7c000000, 0x34000000};

/* These four include the forms with pointer authentication. */
static const A64Pattern A64_BR = {0xfee00000, 0xd6000000};
static const A64Pattern A64_BLR = {0xfee00000, 0xd6200000};
static const A64Pattern A64_RET = {0xfee00000, 0xd6400000};
static const A64Pattern A64_ERET = {0xfee00000, 0xd6800000};

static const A64Pattern A64_ISB = {0xfffff0ff, 0xd50330df};
static const A64Pattern A64_YIELD = {0xffffffff, 0xd503203f};
static const A64Pattern A64_WFE = {0xffffffff, 0xd503205f};
static const A64Pattern A64_STXR_STLXR = {0x3fe00000, 0x08000000};
static const A64Pattern A64_STXP_STLXP = {0xbfe00000, 0x88200000};
static const A64Pattern A64_DC_ZVA = {0xffffffe0, 0xd50b7420};
static const A64Pattern A64_DC_CIVAC = {0xffffffe0, 0xd50b7e20};

/* MRS or MSR of the PMU's registers, by their CRn, and of MDCR_EL2. */
static const A64Pattern A64_PMU_CRN_9 = {0xffd8fc00, 0xd5189c00};
static const A64Pattern A64_PMU_CRN_14 = {0xffdff800, 0xd51be800};
static const A64Pattern A64_MDCR_EL2 = {0xffdfffe0, 0xd51c1120};

static const A64Pattern A64_DIV_32 = {0xffe0f800, 0x1ac00800};
static const A64Pattern A64_DIV_64 = {0xffe0f800, 0x9ac00800};
static const A64Pattern A64_FDIV_SCALAR = {0xff20fc00, 0x1e201800};
static const A64Pattern A64_FSQRT_SCALAR = {0xff3ffc00, 0x1e21c000};
static const A64Pattern A64_FDIV_VECTOR = {0xbfa0fc00, 0x2e20fc00};
static const A64Pattern A64_FSQRT_VECTOR = {0xbfbffc00, 0x2ea1f800};

static inline bool a64_is(uint32_t insn, A64Pattern pattern)
{
    return (insn & pattern.mask) == pattern.bits;
}

static inline unsigned a64_rt(uint32_t insn)
{
    return insn % 32;
}

/*
 * The kind of a direct branch that leaves its block by goto_tb number @exit. A
 * conditional one is taken if that is 1. The test probe/branches checks that
 * QEMU still numbers the exits so.
 */
static inline Signal a64_direct_branch(uint32_t insn, int exit)
{
    if (a64_is(insn, A64_BL)) {
        return SIGNAL_CALL;
    }
    if (a64_is(insn, A64_B) || a64_is(insn, A64_B_AL_NV)) {
        return SIGNAL_JUMP;
    }
    if (a64_is(insn, A64_B_COND) || a64_is(insn, A64_CBZ_TBZ)) {
        return exit ? SIGNAL_COND_TAKEN : SIGNAL_COND_NOT_TAKEN;
    }
    return SIGNAL_NOT_BRANCH;
}

static inline Signal a64_indirect_branch(uint32_t insn)
{
    return a64_is(insn, A64_BR)     ? SIGNAL_INDIRECT_JUMP
           : a64_is(insn, A64_BLR)  ? SIGNAL_INDIRECT_CALL
           : a64_is(insn, A64_RET)  ? SIGNAL_RETURN
           : a64_is(insn, A64_ERET) ? SIGNAL_FAR_BRANCH
                                    : SIGNAL_NOT_BRANCH;
}

static inline bool a64_is_spin_hint(uint32_t insn)
{
    return a64_is(insn, A64_YIELD) || a64_is(insn, A64_WFE);
}

static inline bool a64_is_store_exclusive(uint32_t insn)
{
    return a64_is(insn, A64_STXR_STLXR) || a64_is(insn, A64_STXP_STLXP);
}

/* MDCR_EL2 partitions the PMU, and so counts as one of its registers. */
static inline bool a64_is_pmu_access(uint32_t insn)
{
    return a64_is(insn, A64_PMU_CRN_9) || a64_is(insn, A64_PMU_CRN_14) ||
           a64_is(insn, A64_MDCR_EL2);
}

static inline LongOperation a64_long_operation(uint32_t insn)
{
    if (a64_is(insn, A64_FDIV_SCALAR) || a64_is(insn, A64_FSQRT_SCALAR) ||
        a64_is(insn, A64_FDIV_VECTOR) || a64_is(insn, A64_FSQRT_VECTOR)) {
        return LONG_FP_DIVIDE;
    }
    return a64_is(insn, A64_DIV_32)   ? LONG_DIVIDE
           : a64_is(insn, A64_DIV_64) ? LONG_DIVIDE_64
                                      : LONG_NONE;
}

#endif
