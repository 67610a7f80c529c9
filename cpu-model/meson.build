# SPDX-License-Identifier: GPL-2.0-or-later
# Our build and QEMU's both read this file, so it holds only lists.

cpu_model_sources = files(
  'block.c',
  'budget.c',
  'cache.c',
  'cores.c',
  'quick.c',
  'retire.c',
  'timing.c',
  'unit.c',
)
