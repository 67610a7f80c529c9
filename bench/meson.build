# SPDX-License-Identifier: GPL-2.0-or-later

fs = import('fs')
fs.copyfile('as-plain')
fs.copyfile('host-memory')

executable(
  'bench',
  files(
    'cases.c',
    'figures.c',
    'guest.c',
    'lineup.c',
    'main.c',
    'options.c',
    'scaling.c',
    'typed.c',
    'workloads.c',
  ),
  dependencies: [drive, json, meson.get_compiler('c').find_library('m')],
)

test(
  'bench',
  executable('bench-test', 'tests/bench-test.c', dependencies: [drive, json]),
  protocol: 'tap',
  suite: 'slow',
  env: test_env,
  timeout: 3600,
)
