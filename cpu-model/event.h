/*
 * One row of a PMU's event table. The device, `perfboard boards NAME` and the
 * manual all read such tables.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef CPU_MODEL_EVENT_H
#define CPU_MODEL_EVENT_H

#include <stdbool.h>

#include "cpu-model/signals.h"

/* A table ends with a row whose name is NULL. */
typedef struct PmuEvent {
    uint32_t code;      /* as in `perf stat -e rCODE` */
    const char *name;   /* as in `perf list` */
    Signals signals;    /* it counts their sum */
    const char *source; /* the same in a few words */
} PmuEvent;

static inline bool pmu_event_is_exact(const PmuEvent *event)
{
    return event->signals && !(event->signals & ~SIGNALS_EXACT);
}

#endif
