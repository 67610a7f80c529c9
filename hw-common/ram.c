/*
 * Physical addresses that must be RAM.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "exec/address-spaces.h"
#include "exec/memory.h"

#include "hw-common/ram.h"

bool ram_access(uint64_t address, void *data, size_t length, bool is_write)
{
    hwaddr offset, span = length;
    MemoryRegion *region;

    RCU_READ_LOCK_GUARD();
    region = address_space_translate(&address_space_memory, address, &offset,
                                     &span, is_write, MEMTXATTRS_UNSPECIFIED);
    return memory_access_is_direct(region, true, MEMTXATTRS_UNSPECIFIED) &&
           span == length &&
           address_space_rw(&address_space_memory, address,
                            MEMTXATTRS_UNSPECIFIED, data, length,
                            is_write) == MEMTX_OK;
}
