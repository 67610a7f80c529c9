# SPDX-License-Identifier: GPL-2.0-or-later

libfuzzer = [
  'sh', '-c', 'clang "$@" $(pkg-config --cflags --libs glib-2.0)', 'clang',
  '-O1', '-g', '-Wall', '-Wextra', '-Werror', '-I' + meson.project_source_root(),
  '-fsanitize=fuzzer,address,undefined', '-fno-sanitize-recover=all',
  '@INPUT@', '-o', '@OUTPUT@',
]

test(
  'pmuv3',
  executable('pmuv3', 'pmuv3.c', dependencies: arm_pmu),
  env: test_env,
  protocol: 'tap',
  suite: 'unit',
)

pmuv3_fuzzer = custom_target(
  input: ['fuzz.c', arm_pmu_sources, cpu_model_sources],
  output: 'fuzz-pmuv3',
  depends: arm_pmu_library,
  command: libfuzzer,
  build_by_default: true,
)
test(
  'pmuv3-fuzz',
  find_program('env'),
  args: [pmuv3_fuzzer, '-seed=1', '-runs=5000', '-len_control=0'],
  suite: 'unit',
  timeout: 300,
)
