/*
 * Shorthand for the rows of timing beside this file.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef CPU_MODEL_CORES_COSTS_H
#define CPU_MODEL_CORES_COSTS_H

#include "cpu-model/core.h"

#define KIB UINT64_C(1024)
#define MIB (1024 * KIB)

/* clang-format off */
#define COST(latency, ports, busy, slots) \
    {latency, ports, busy, slots, 0, ORDER_NONE}
#define DIVIDES(latency, ports, slots, divider) \
    {latency, ports, 1, slots, divider, ORDER_NONE}
/* clang-format on */

#endif
