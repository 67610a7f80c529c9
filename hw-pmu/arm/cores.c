/*
 * The list of Arm cores.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/cores.h"

#include "hw-pmu/arm/pmuv3.h"

const Core *const arm_cores[] = {&arm_neoverse_n1, NULL};
const Core *const armv9_cores[] = {&arm_neoverse_n2, NULL};
