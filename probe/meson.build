# SPDX-License-Identifier: GPL-2.0-or-later
# Read by QEMU's build, not by ours: what each target compiles from our folders.

subdir('common')
subdir('x86')
subdir('arm')

system_ss.add(files(
  '../hw-share/attributes.c',
  '../hw-share/contents.c',
  '../hw-share/device.c',
  '../hw-share/names.c',
  '../hw-share/nodes.c',
  '../hw-share/server.c',
))
