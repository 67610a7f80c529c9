# SPDX-License-Identifier: GPL-2.0-or-later
# Each target adds retire_sources to what it compiles.

retire_sources = files(
  '../../cpu-model/block.c',
  '../../cpu-model/budget.c',
  '../../cpu-model/cache.c',
  '../../cpu-model/quick.c',
  '../../cpu-model/retire.c',
  '../../cpu-model/timing.c',
  'arena.c',
  '../../qemu-patches/mends/code-store.c',
  '../../qemu-patches/mends/soft-tlb.c',
  'spin-wait.c',
  '../../hw-pmu/timing-properties.c',
  'translate.c',
  'vcpu.c',
)
