/*
 * The events of the Ice Lake PMU.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_INTEL_EVENTS_H
#define HW_PMU_INTEL_EVENTS_H

#include "cpu-model/event.h"
#include "hw-pmu/intel/registers.h"

extern const PmuEvent icelake_events[];

/* Fixed counter n counts the event with this code. */
#define FIXED_EVENT(n) (((n) + 1) << 8)

/* The row with exactly this code, or NULL. */
const PmuEvent *icelake_find_event(uint32_t code);

/* What @event counts, given the registers that some events depend on. */
Signals icelake_event_signals(const PmuEvent *event,
                              const IcelakeRegisters *regs);

/* What an offcore event selects now; 0 for any other. */
uint64_t icelake_offcore_response(const PmuEvent *event,
                                  const IcelakeRegisters *regs);

#endif
