/*
 * The list of Intel cores.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/cores.h"

#include "hw-pmu/intel/core.h"

const Core *const intel_cores[] = {&intel_icelake.core,
                                   &intel_sapphirerapids.core,
                                   &intel_alderlake.core, NULL};
