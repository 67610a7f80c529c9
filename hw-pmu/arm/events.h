/*
 * The events of the Arm PMU, by their PMUv3 common event numbers.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_ARM_EVENTS_H
#define HW_PMU_ARM_EVENTS_H

#include "cpu-model/event.h"

/* These two count no signal, and are not in the table. */
#define PMUV3_SW_INCR 0x00
#define PMUV3_CHAIN 0x1e

extern const PmuEvent pmuv3_events[];

/* What an event counts; 0 if it is not in the table. */
Signals pmuv3_event_signals(uint32_t code);

/* A bit for each event from 0 to 63 that is implemented. */
uint64_t pmuv3_implemented_events(void);

#endif
