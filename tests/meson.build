# SPDX-License-Identifier: GPL-2.0-or-later
# What host tests share, and the tests of a whole machine without the launcher.

test_env = {
  'PERFBOARD_BUILD': meson.project_build_root(),
  'PERFBOARD_SOURCE': meson.project_source_root(),
}
drive = declare_dependency(
  link_with: static_library(
    'drive',
    ['drive.c', 'qemu.c'],
    include_directories: top,
    dependencies: gio,
  ),
  include_directories: top,
  dependencies: gio,
)

test(
  'lifecycle',
  executable('lifecycle-test', 'lifecycle-test.c', dependencies: drive),
  env: test_env,
  protocol: 'tap',
  suite: ['guest', 'devices'],
  timeout: 900,
)

foreach name, program : {'memory-map': 'read-device', 'armv9-snapshot': 'armv9-state'}
  custom_target(
    input: program + '.S',
    output: program + '.program',
    command: [
      guest['aarch64']['cc'], '-nostdlib', '-static', '-Wl,--build-id=none,-Ttext=0x40200000',
      '@INPUT@', '-o', '@OUTPUT@',
    ],
    build_by_default: true,
  )
  test(
    name,
    executable(name + '-test', name + '-test.c', dependencies: drive),
    env: test_env,
    protocol: 'tap',
    suite: 'guest',
    timeout: 300,
  )
endforeach

test('hosts', files('hosts'), env: test_env, protocol: 'tap', suite: 'unit', timeout: 300)
