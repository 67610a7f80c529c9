# SPDX-License-Identifier: GPL-2.0-or-later

cpu_model_sources = files('block.c', 'budget.c', 'cache.c', 'quick.c', 'retire.c', 'timing.c')
cpu_model = declare_dependency(
  link_with: static_library('cpu-model', cpu_model_sources,
                            include_directories: top, dependencies: glib),
  include_directories: top,
  dependencies: glib,
)

# The command that builds a fuzz target. Meson has one compiler a build, and
# libFuzzer comes with Clang.
libfuzzer = [
  'sh', '-c', 'clang "$@" $(pkg-config --cflags --libs glib-2.0)', 'clang',
  '-O1', '-g', '-Wall', '-Wextra', '-Werror', '-I' + meson.project_source_root(),
  '-fsanitize=fuzzer,address,undefined', '-fno-sanitize-recover=all',
  '@INPUT@', '-o', '@OUTPUT@',
]

subdir('tests')
