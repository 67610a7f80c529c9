# SPDX-License-Identifier: GPL-2.0-or-later

truth_record_sources = files('format/image.c', 'format/snapshot.c', 'record/record.c')

opencsd_decoder_source = files('check/decoder.c')
opencsd_library = meson.get_compiler('c').find_library('opencsd_c_api')
opencsd = declare_dependency(
  link_with: static_library(
    'decoder',
    opencsd_decoder_source,
    include_directories: top,
  ),
  dependencies: opencsd_library,
)

truth_sources = files('check/main.c', 'check/match.c', 'check/step.c')
