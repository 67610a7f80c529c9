/*
 * Flushes a TLB of QEMU's that is thrashing, so that QEMU doubles it.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "exec/cputlb.h"

#include "qemu-patches/mends/soft-tlb.h"

/* This covers 64 MiB, and takes about 1 MiB. */
#define MOST_ENTRIES 16384

/* QEMU doubles a TLB that is over 70% full. */
#define FULL_PERCENT 75

static void flush(CPUState *cpu, run_on_cpu_data mmu_idx)
{
    tlb_flush_by_mmuidx(cpu, 1 << mmu_idx.host_int);
}

/* The victim index counts the evictions since the last flush. */
void soft_tlb_evicted(CPUState *cpu, int mmu_idx, size_t size)
{
    const CPUTLBDesc *tlb = &cpu->neg.tlb.d[mmu_idx];

    if ((tlb->vindex & (4 * size - 1)) == 0 && size < MOST_ENTRIES &&
        tlb->n_used_entries * 100 >= size * FULL_PERCENT) {
        async_run_on_cpu(cpu, flush, RUN_ON_CPU_HOST_INT(mmu_idx));
    }
}
