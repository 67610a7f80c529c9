/*
 * The classes of A64 instruction that the probe tells apart. Each pattern is a
 * mask of the bits that the encoding fixes, and their values.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef PROBE_ARM_OPCODES_H
#define PROBE_ARM_OPCODES_H

#include "cpu-model/signals.h"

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

/* The same of SPE's registers, and of those that control BRBE. */
static const A64Pattern A64_SPE_SAMPLING = {0xffd8ff00, 0xd5189900};
static const A64Pattern A64_SPE_BUFFER = {0xffd8ff00, 0xd5189a00};
static const A64Pattern A64_BRBE_CONTROL = {0xffd8ff00, 0xd5109000};

static const A64Pattern A64_SVE = {0x1e000000, 0x04000000};
static const A64Pattern A64_EXCEPTION = {0xff000000, 0xd4000000};
static const A64Pattern A64_SYSTEM = {0xffc00000, 0xd5000000};
static const A64Pattern A64_HINTS = {0xfffff01f, 0xd503201f};
static const A64Pattern A64_BARRIERS = {0xfffff01f, 0xd503301f};
static const A64Pattern A64_TLBI = {0xfff8e000, 0xd5088000};

/* The first is of TTBR0 and TTBR1, at any level. */
static const A64Pattern A64_WRITE_TTBR = {0xfff8ffc0, 0xd5182000};
static const A64Pattern A64_WRITE_CONTEXTIDR_EL1 = {0xffffffe0, 0xd518d020};

/* At any level. */
static const A64Pattern A64_WRITE_CONTEXTIDR = {0xfff8ffe0, 0xd518d020};
static const A64Pattern A64_WRITE_ZCR = {0xfff8ffe0, 0xd5181200};

static const A64Pattern A64_PRFM_IMMEDIATE = {0xffc00000, 0xf9800000};
static const A64Pattern A64_PRFM_REGISTER = {0xffe04c00, 0xf8a04800};
static const A64Pattern A64_PRFUM = {0xffe00c00, 0xf8800000};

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
           a64_is(insn, A64_MDCR_EL2) || a64_is(insn, A64_SPE_SAMPLING) ||
           a64_is(insn, A64_SPE_BUFFER) || a64_is(insn, A64_BRBE_CONTROL);
}

static inline bool a64_writes_table_base(uint32_t insn)
{
    return a64_is(insn, A64_WRITE_TTBR);
}

/* A sample of an earlier instruction must hold the old value. */
static inline bool a64_writes_sampled_state(uint32_t insn)
{
    return a64_is(insn, A64_WRITE_CONTEXTIDR) || a64_is(insn, A64_WRITE_ZCR);
}

/* Of data. The model takes a prefetch of code, or of a literal, for a NOP. */
static inline bool a64_is_prefetch(uint32_t insn)
{
    return (a64_is(insn, A64_PRFM_IMMEDIATE) ||
            a64_is(insn, A64_PRFM_REGISTER) || a64_is(insn, A64_PRFUM)) &&
           !(a64_rt(insn) & 8);
}

#endif
