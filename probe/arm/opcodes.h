/*
 * The classes of A64 instruction that counting and tracing tell apart.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef PROBE_ARM_OPCODES_H
#define PROBE_ARM_OPCODES_H

#include "cpu-model/signals.h"

static inline bool matches(uint32_t insn, uint32_t mask, uint32_t bits)
{
    return (insn & mask) == bits;
}

/* B, BL, B.cond, CBZ or TBZ, leaving its block by goto_tb number @exit. */
static inline Signal a64_direct_branch(uint32_t insn, int exit)
{
    if (matches(insn, 0x7c000000, 0x14000000)) {
        return insn >> 31 ? SIGNAL_CALL : SIGNAL_JUMP;
    }
    if (matches(insn, 0xff00000e, 0x5400000e)) {
        return SIGNAL_JUMP; /* B.AL and B.NV */
    }
    if (matches(insn, 0xff000000, 0x54000000) ||
        matches(insn, 0x7c000000, 0x34000000)) {
        return exit ? SIGNAL_COND_TAKEN : SIGNAL_COND_NOT_TAKEN;
    }
    return SIGNAL_NOT_BRANCH;
}

/* BR, BLR, RET or ERET, with or without pointer authentication. */
static inline Signal a64_indirect_branch(uint32_t insn)
{
    static const Signal by_opc[8] = {
        [0] = SIGNAL_INDIRECT_JUMP,
        [1] = SIGNAL_INDIRECT_CALL,
        [2] = SIGNAL_RETURN,
        [4] = SIGNAL_FAR_BRANCH,
    };

    return matches(insn, 0xfe000000, 0xd6000000) ? by_opc[(insn >> 21) & 7]
                                                 : SIGNAL_NOT_BRANCH;
}

static inline bool a64_is_isb(uint32_t insn)
{
    return matches(insn, 0xfffff0ff, 0xd50330df);
}

/* YIELD or WFE. */
static inline bool a64_is_spin_hint(uint32_t insn)
{
    return insn == 0xd503203f || insn == 0xd503205f;
}

/* STXR, STLXR, STXP or STLXP. */
static inline bool a64_is_store_exclusive(uint32_t insn)
{
    return matches(insn, 0x3fe00000, 0x08000000) ||
           matches(insn, 0xbfe00000, 0x88200000);
}

static inline bool a64_is_dc_zva(uint32_t insn)
{
    return matches(insn, 0xffffffe0, 0xd50b7420);
}

static inline bool a64_is_dc_civac(uint32_t insn)
{
    return matches(insn, 0xffffffe0, 0xd50b7e20);
}

/* MRS or MSR of a PMU register, or of MDCR_EL2, which partitions the PMU. */
static inline bool a64_is_pmu_access(uint32_t insn)
{
    return matches(insn, 0xffd8fc00, 0xd5189c00) ||
           matches(insn, 0xffdff800, 0xd51be800) ||
           matches(insn, 0xffdfffe0, 0xd51c1120);
}

/* The modelled cycles of a long operation, or 0. */
static inline unsigned a64_stall(uint32_t insn)
{
    if (matches(insn, 0x7fe0f800, 0x1ac00800)) {
        return insn >> 31 ? 20 : 12; /* UDIV, SDIV */
    }
    if (matches(insn, 0xff20fc00, 0x1e201800) ||
        matches(insn, 0xff3ffc00, 0x1e21c000) ||
        matches(insn, 0xbfa0fc00, 0x2e20fc00) ||
        matches(insn, 0xbfbffc00, 0x2ea1f800)) {
        return 15; /* FDIV, FSQRT: scalar, then vector */
    }
    return 0;
}

#endif
