/*
 * Seeded random workloads, which run as 64-bit and as 32-bit code.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_INTEL_TESTS_BARE_GENERATE_H
#define HW_PMU_INTEL_TESTS_BARE_GENERATE_H

#include <stdint.h>

/* A workload for run(). It is valid until the next call. */
const void *generate_program(uint64_t *seed);

#endif
