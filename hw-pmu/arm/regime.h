/*
 * What SPE and BRBE must know of EL2.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_ARM_REGIME_H
#define HW_PMU_ARM_REGIME_H

#include <stdbool.h>

typedef struct Regime {
    bool has_el2;
    bool is_host;  /* HCR_EL2.TGE: EL0 belongs to EL2, and not to EL1 */
    bool el2_owns; /* the profiling buffer */
} Regime;

/* The bit for EL0 and that for the kernel, in PMSCR and BRBCR alike. */
#define REGIME_USER 1u
#define REGIME_KERNEL 2u

/* A bit for each level that such a register's two copies enable. */
static inline unsigned regime_levels(const Regime *regime, unsigned at_el1,
                                     unsigned at_el2)
{
    return ((regime->is_host ? at_el2 : at_el1) & REGIME_USER) |
           (at_el1 & REGIME_KERNEL) |
           (regime->has_el2 ? at_el2 & REGIME_KERNEL : 0) << 1;
}

#endif
