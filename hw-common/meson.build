# SPDX-License-Identifier: GPL-2.0-or-later
# Only QEMU's build reads this file.

hw_common_sources = files(
  'enum-property.c',
  'note.c',
  'ram.c',
)

hw_common_arm_sources = files(
  'arm/cpu-buffer.c',
  'arm/feature.c',
)
