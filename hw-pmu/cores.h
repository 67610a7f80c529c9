/*
 * Every kind of core that has a PMU device. Each list ends with NULL.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_CORES_H
#define HW_PMU_CORES_H

#include "cpu-model/core.h"

extern const Core *const intel_cores[]; /* each is the start of an IntelCore */
extern const Core *const arm_cores[];
extern const Core *const armv9_cores[]; /* these have SPE and BRBE too */

#endif
