# SPDX-License-Identifier: GPL-2.0-or-later

launcher_main = files('cli/main.c')
launcher_sources = files(
  'board/arch.c',
  'board/board.c',
  'suite/catalogue.c',
  'cli/command-boards.c',
  'cli/command-run.c',
  'cli/command-test.c',
  'cli/command-tree.c',
  'session/debugger.c',
  'session/event-names.c',
  'session/guest.c',
  'cli/home.c',
  'boot/initramfs.c',
  'boot/kernel-image.c',
  'boot/kernel.c',
  'board/key-file.c',
  'boot/machine.c',
  'cli/message.c',
  'boot/modules.c',
  'session/notes.c',
  'cli/options.c',
  'session/outcome.c',
  'suite/plan.c',
  'session/port.c',
  'board/properties.c',
  'boot/qemu-command.c',
  'session/qemu-process.c',
  'session/relay.c',
  'suite/report.c',
  'suite/trial.c',
  'boot/unpack.c',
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
