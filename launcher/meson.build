# SPDX-License-Identifier: GPL-2.0-or-later

launcher_main = files('main.c')
launcher_sources = files(
  'arch.c',
  'board.c',
  'catalogue.c',
  'command-boards.c',
  'command-run.c',
  'command-test.c',
  'command-tree.c',
  'debugger.c',
  'event-names.c',
  'guest.c',
  'home.c',
  'initramfs.c',
  'kernel-image.c',
  'kernel.c',
  'key-file.c',
  'machine.c',
  'message.c',
  'modules.c',
  'notes.c',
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
  arm_pmu,
  coresight,
  icelake_pmu,
  gio,
  dependency('libarchive'),
  dependency('libelf'),
]
launcher_library = static_library(
  'launcher',
  launcher_sources,
  dependencies: launcher_dependencies,
)
