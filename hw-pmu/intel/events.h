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

/* The register that selects what @event counts; 0 if it has none. */
uint64_t intel_event_selector(const IntelCore *core, const PmuEvent *event,
                              const IntelRegisters *regs);

/* The signals that are @signals under the threshold of @evtsel, if any are. */
Signals intel_threshold_signals(Signals signals, uint64_t evtsel);

#endif
