# SPDX-License-Identifier: GPL-2.0-or-later

launcher_main = files('cli/main.c')
host_perf_sources = files('host-perf/main.c', 'host-perf/symbols.c')
launcher_commands = files(
  'cli/command-boards.c',
  'cli/command-run.c',
  'cli/command-test.c',
  'cli/command-tree.c',
)
launcher_sources = files(
  'board/arch.c',
  'board/board.c',
  'board/key-file.c',
  'board/properties.c',
  'board/qmp.c',
  'boot/initramfs.c',
  'boot/kernel-image.c',
  'boot/kernel.c',
  'boot/machine.c',
  'boot/modules.c',
  'boot/qemu-command.c',
  'boot/shares.c',
  'boot/snapshot.c',
  'boot/unpack.c',
  'cli/home.c',
  'cli/message.c',
  'cli/options.c',
  'session/debugger.c',
  'session/event-names.c',
  'session/guest.c',
  'session/notes.c',
  'session/outcome.c',
  'session/port.c',
  'session/qemu-process.c',
  'session/relay.c',
  'session/saver.c',
  'suite/catalogue.c',
  'suite/plan.c',
  'suite/report.c',
  'suite/trial.c',
)

launcher_dependencies = [
  models, gio, json, dependency('libarchive'), dependency('libelf'), dependency('zlib'),
]
launcher_library = static_library(
  'launcher',
  [launcher_commands, launcher_sources],
  dependencies: launcher_dependencies,
)
