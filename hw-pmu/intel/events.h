/*
 * What an event of an Intel core counts.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_INTEL_EVENTS_H
#define HW_PMU_INTEL_EVENTS_H

#include "hw-pmu/intel/core.h"

/* What @event counts, given the registers that some events depend on. */
Signals intel_event_signals(const IntelCore *core, const PmuEvent *event,
                            const IntelRegisters *regs);

/* What an offcore event selects now; 0 for any other event. */
uint64_t intel_offcore_response(const IntelCore *core, const PmuEvent *event,
                                const IntelRegisters *regs);

#endif
