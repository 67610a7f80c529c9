# SPDX-License-Identifier: GPL-2.0-or-later
# The models, for host programs. probe/arm/meson.build builds them for QEMU.

coresight_sources = files(
  'atb.c',
  'component.c',
  'etm/output.c',
  'etm/packets.c',
  'etm/registers.c',
  'etm/resources.c',
  'etm/trace.c',
  'formatter.c',
  'links.c',
  'tmc-buffer.c',
  'tmc.c',
  'topology-draw.c',
  'topology.c',
) + truth_record_sources
coresight_needs = [glib, dependency('threads')]
coresight_library = static_library(
  'coresight',
  coresight_sources,
  include_directories: top,
  dependencies: coresight_needs,
)
coresight = declare_dependency(
  link_with: coresight_library,
  include_directories: top,
  dependencies: coresight_needs,
)

subdir('tests')
