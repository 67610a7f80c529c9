/*
 * Access to guest RAM for a device that runs on a vCPU's thread.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_COMMON_RAM_H
#define HW_COMMON_RAM_H

/*
 * Returns false unless all of it is plain RAM. Any other access would take the
 * BQL, and could reach the device itself.
 */
bool ram_access(uint64_t address, void *data, size_t length, bool is_write);

#endif
