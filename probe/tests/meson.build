# SPDX-License-Identifier: GPL-2.0-or-later
# Two throwaway units, each one file, in a QEMU that is otherwise the same.

foreach arch : arches
  custom_target(
    input: ['flow-logger.c', 'atom-logger.c'],
    output: 'qemu-system-' + arch,
    command: [steps / 'qemu', arch, '@OUTPUT@', '@INPUT@'],
    depends: qemu[arch],
    console: true,
    build_by_default: true,
  )
endforeach

foreach arch, flags : {
  'x86_64': '-Wl,-Ttext=0,--oformat=binary',
  'aarch64': '-Wl,-Ttext=0x40200000',
}
  custom_target(
    input: arch + '.S',
    output: arch + '.program',
    command: [
      guest[arch]['cc'], '-nostdlib', '-static', '-Wl,--build-id=none', flags,
      '@INPUT@', '-o', '@OUTPUT@',
    ],
    build_by_default: true,
  )
endforeach

test(
  'probe',
  executable('probe-test', 'probe-test.c', dependencies: drive),
  env: test_env,
  protocol: 'tap',
  suite: 'guest',
  timeout: 300,
)
