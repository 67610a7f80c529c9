/*
 * How often the devices report a guest's mistake.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_COMMON_GUEST_ERROR_H
#define HW_COMMON_GUEST_ERROR_H

#include "qemu/host-utils.h"

/* A rule is logged when it is broken for the 1st, 256th, 65536th... time. */
static inline bool guest_error_is_due(uint64_t times)
{
    return is_power_of_2(times) && ctz64(times) % 8 == 0;
}

#endif
