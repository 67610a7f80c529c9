/*
 * Fields of registers, written as the manuals write them. The models are plain
 * C, and so cannot use QEMU's hw/registerfields.h.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_COMMON_FIELDS_H
#define HW_COMMON_FIELDS_H

#include <stdint.h>

/* The mask of one bit, and of the bits [high:low]. */
#define REG_BIT(n) (UINT64_C(1) << (n))
#define REG_FIELD(high, low) (UINT64_MAX >> (63 - (high)) & UINT64_MAX << (low))

/* The mask of the lowest @count bits, which are fewer than 64. */
#define REG_LOW_BITS(count) (REG_BIT(count) - 1)

/* Take a field out of a register's value, or move a value to a field's place.
 */
#define REG_GET(value, field) (((value) & (field)) / ((field) & -(field)))
#define REG_PUT(field, value) \
    ((uint64_t)(value) * ((field) & -(field)) & (field))

#endif
