# SPDX-License-Identifier: GPL-2.0-or-later
# The server without its QEMU device, for tests.

share_sources = files('attributes.c', 'contents.c', 'names.c', 'nodes.c', 'server.c')
share_library = static_library(
  'share',
  share_sources,
  include_directories: top,
  dependencies: glib,
)

subdir('tests')
