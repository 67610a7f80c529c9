# SPDX-License-Identifier: GPL-2.0-or-later
# Our build and QEMU's both read this file, so it holds only lists.

share_sources = files(
  'attributes.c',
  'contents.c',
  'descriptors.c',
  'names.c',
  'nodes.c',
  'server.c',
)

share_device_sources = files(
  'device.c',
)
