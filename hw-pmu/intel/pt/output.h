/*
 * Where the packets of Processor Trace go in memory.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_INTEL_PT_OUTPUT_H
#define HW_PMU_INTEL_PT_OUTPUT_H

#include "hw-pmu/intel/pmu.h"

/* These return false if they set Error or Stopped in IA32_RTIT_STATUS. */
bool pt_output_start(IntelPmu *pmu);
bool pt_output_write(IntelPmu *pmu, uint8_t *bytes, size_t size);

/* The bytes up to the end of the region. */
uint64_t pt_output_room(const IntelPmu *pmu);

#endif
