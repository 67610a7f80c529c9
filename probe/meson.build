# SPDX-License-Identifier: GPL-2.0-or-later
# Only QEMU's build reads this file.

probe_sources = files(
  'common/arena.c',
  'common/attach.c',
  'common/describe.c',
  'common/emit.c',
  'common/mapping.c',
  'common/shortcuts.c',
  'common/spin-wait.c',
  'common/vcpu.c',
)

probe_x86_sources = files(
  'x86/hooks.c',
  'x86/registers.c',
  'x86/walk.c',
)

probe_arm_sources = files(
  'arm/hooks.c',
  'arm/recipes-memory.c',
  'arm/recipes-mix.c',
  'arm/recipes-sve.c',
  'arm/recipes-vector.c',
  'arm/recipes.c',
  'arm/sve.c',
  'arm/translate.c',
)
