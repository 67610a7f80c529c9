# SPDX-License-Identifier: GPL-2.0-or-later
# A program with no kernel, which QEMU's -kernel loads above the device tree.

custom_target(
  input: ['start.S', 'storm.c'],
  output: 'bare.elf',
  depend_files: 'layout.h',
  build_by_default: true,
  command: [
    guest['aarch64']['cc'], '-O1', '-std=gnu11', '-Wall', '-Wextra', '-Werror',
    '-I' + meson.project_source_root(), '-ffreestanding', '-fno-pie',
    '-fno-stack-protector', '-ffixed-x18', '-mgeneral-regs-only', '-mstrict-align',
    '-nostdlib', '-static', '-no-pie', '-Wl,-Ttext-segment=0x40200000,--build-id=none',
    '@INPUT@', '-o', '@OUTPUT@',
  ],
)
