# SPDX-License-Identifier: GPL-2.0-or-later
# Our build and QEMU's both read this file, so it holds only lists.

cpu_model_sources = files(
  'block.c',
  'budget.c',
  'cache.c',
  'coast.c',
  'core.c',
  'cores/arm.c',
  'cores/intel.c',
  'facts.c',
  'frontend.c',
  'in-order/model.c',
  'in-order/quick.c',
  'llc.c',
  'memory.c',
  'observer.c',
  'pipeline.c',
  'predictor.c',
  'quick.c',
  'retire.c',
  'timeline.c',
  'timing.c',
  'tlb.c',
  'unit.c',
  'uop.c',
)
