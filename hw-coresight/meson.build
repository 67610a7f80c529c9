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
  'truth/image.c',
  'truth/record.c',
  'truth/snapshot.c',
)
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

opencsd_decoder_source = files('truth/decoder.c')
opencsd_library = meson.get_compiler('c').find_library('opencsd_c_api')
opencsd = declare_dependency(
  link_with: static_library(
    'decoder',
    opencsd_decoder_source,
    include_directories: top,
  ),
  dependencies: opencsd_library,
)

truth_sources = files('truth/main.c', 'truth/match.c', 'truth/step.c')
truth_dependencies = [coresight, opencsd]

subdir('tests')
