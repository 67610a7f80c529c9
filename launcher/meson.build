# SPDX-License-Identifier: GPL-2.0-or-later

launcher_sources = files(
  'arch.c',
  'board.c',
  'catalogue.c',
  'command-boards.c',
  'command-run.c',
  'command-test.c',
  'command-tree.c',
  'debugger.c',
  'guest.c',
  'home.c',
  'initramfs.c',
  'kernel.c',
  'key-file.c',
  'machine.c',
  'main.c',
  'message.c',
  'modules.c',
  'options.c',
  'outcome.c',
  'plan.c',
  'port.c',
  'properties.c',
  'qemu-command.c',
  'qemu-process.c',
  'relay.c',
  'report.c',
  'trial.c',
  'unpack.c',
)

launcher_dependencies = [
  dependency('gio-unix-2.0'),
  dependency('libarchive'),
  dependency('libelf'),
]
