/*
 * One row of a PMU's event table. The device, `perfboard boards NAME` and the
 * manual all read such tables.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef CPU_MODEL_EVENT_H
#define CPU_MODEL_EVENT_H

#include "cpu-model/signals.h"

/* A table ends with a row whose name is NULL. */
typedef struct PmuEvent {
    uint32_t code;      /* as in `perf stat -e rCODE` */
    const char *name;   /* as in `perf list` */
    Signals signals;    /* it counts their sum */
    const char *source; /* the same in a few words, or why there are none */
} PmuEvent;

/* The word for how far its count can be trusted. */
static inline const char *pmu_event_kind(const PmuEvent *event)
{
    return !event->signals                              ? "zero"
           : signals_are_exact(event->signals)          ? "exact"
           : signals_bank(event->signals) == BANK_CLOCK ? "clock"
                                                        : "modelled";
}

#endif
