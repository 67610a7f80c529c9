/*
 * Shorthand for the tables of events. An event has the name that perf's list
 * gives it. Where that list has two names for a code, one stands here.
 *
 * A code with cmask, edge or invert bits stands for that exact combination.
 * Any other use of those bits goes through events.c or threshold.c.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_INTEL_CORES_EVENT_ROWS_H
#define HW_PMU_INTEL_CORES_EVENT_ROWS_H

#include "cpu-model/timeline.h"
#include "hw-pmu/intel/cores/rows.h"

#define S SIGNALS
#define R SIGNAL_RANGE
#define PORT(n) SIGNALS_ONLY(SIGNAL_FIRST_PORT + (n))
#define FP_PORT(n) SIGNALS_ONLY(SIGNAL_FIRST_FP_PORT + (n))
#define FP(shape) R(FP_##shape, FP_##shape##_FUSED)

#define SUM(gauge) GAUGE_SET(gauge, GAUGE_SUM, GAUGE_SUM)
#define RISES(gauge) GAUGE_SET(gauge, GAUGE_RISES, GAUGE_RISES)
#define AT_LEAST(gauge, level) GAUGE_SET(gauge, level, GAUGE_TOP)
#define EXACTLY(gauge, level) GAUGE_SET(gauge, level, level)
#define STALLS(first, last) GAUGE_SET(STALL, STALL_##first, STALL_##last)

#define NO_TSX "the core has no TSX"
#define NO_AVX512 "the core has no AVX-512"
#define NO_LSD "the core has no loop stream detector"
#define NO_ASSISTS "the core needs no assist, not even for denormals"
#define NO_QUEUE "the core has no queue behind its fill buffers"
#define NO_FORWARDING "the core leaves clean lines to the LLC"
#define NO_PREFETCH_REQUESTS "the prefetcher makes no requests of its own"
#define NO_NODES "the machine has one node"
#define NO_WAITS "the core has no TPAUSE or UMWAIT"
#define NO_RESOURCES "the core has no resource but its window to run out"
#define NO_GUESSES "the core knows in time which store a load reads"

#endif
