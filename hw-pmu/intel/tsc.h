/*
 * The frequency of the guest's TSC.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_INTEL_TSC_H
#define HW_PMU_INTEL_TSC_H

/* The first call takes 5 ms, unless -icount drives the clock. */
uint64_t tsc_get_hz(void);

#endif
