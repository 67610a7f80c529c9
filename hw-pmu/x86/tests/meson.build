# SPDX-License-Identifier: GPL-2.0-or-later

test(
  'icelake-events',
  executable('events', 'events.c', dependencies: icelake_pmu),
  env: test_env,
  protocol: 'tap',
  suite: 'unit',
)

# Meson has one compiler a build, and libFuzzer comes with Clang.
icelake_fuzzer = custom_target(
  input: ['fuzz.c', icelake_sources, cpu_model_sources],
  output: 'fuzz-icelake',
  depends: icelake_library,
  command: [
    'sh', '-c', 'clang "$@" $(pkg-config --cflags --libs glib-2.0)', 'clang',
    '-O1', '-g', '-Wall', '-Wextra', '-Werror', '-I' + meson.project_source_root(),
    '-fsanitize=fuzzer,address,undefined', '-fno-sanitize-recover=all',
    '@INPUT@', '-o', '@OUTPUT@',
  ],
  build_by_default: true,
)
test(
  'icelake-fuzz',
  find_program('env'),
  args: [icelake_fuzzer, '-seed=1', '-runs=5000', '-len_control=0', '-max_len=1024'],
  suite: 'unit',
  timeout: 300,
)
