/*
 * The size of QEMU's own TLB, which is not the modelled one.
 *
 * QEMU resizes it only when the guest flushes it, so a program that runs on
 * undisturbed keeps whatever size it began with, and may spend most of its
 * time in refills.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef QEMU_PATCHES_MENDS_SOFT_TLB_H
#define QEMU_PATCHES_MENDS_SOFT_TLB_H

#include "hw/core/cpu.h"

/* It is direct-mapped: in a smaller one, a few dozen pages already collide. */
#define SOFT_TLB_LEAST_ENTRIES 1024

/* An entry of @mmu_idx, which has @size of them, was evicted for another. */
void soft_tlb_evicted(CPUState *cpu, int mmu_idx, size_t size);

#endif
