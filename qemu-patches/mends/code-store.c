/*
 * Discards the blocks that were translated during a store to their code.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "accel/tcg/tb-internal.h"
#include "exec/ram_addr.h"

#include "qemu-patches/mends/code-store.h"

void code_store_begin(CodeStore *store, CPUState *cpu, ram_addr_t address,
                      unsigned size)
{
    if (tcg_cflags_has(cpu, CF_PARALLEL) &&
        !cpu_physical_memory_get_dirty_flag(address, DIRTY_MEMORY_CODE)) {
        *store = (CodeStore){address, size};
    }
}

void code_store_discard(const CodeStore *store)
{
    tb_invalidate_phys_range_fast(store->address, store->size, 0);
}
