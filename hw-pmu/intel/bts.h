/*
 * The branch trace store, as a unit on the flow stream.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_INTEL_BTS_H
#define HW_PMU_INTEL_BTS_H

#include "hw-pmu/intel/pmu.h"

/* For IntelPmu.bts_unit. */
extern const UnitOps bts_unit_ops;

#endif
