/*
 * What the Ice Lake core's row and its table of events share.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_INTEL_ICELAKE_H
#define HW_PMU_INTEL_ICELAKE_H

#include "cpu-model/event.h"

/* The events that depend on another register. */
enum {
    ICELAKE_OFFCORE_0 = 0x01b7,
    ICELAKE_OFFCORE_1 = 0x01bb,
    ICELAKE_FRONTEND = 0x01c6,
};

extern const PmuEvent icelake_events[];

#endif
