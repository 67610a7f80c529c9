# SPDX-License-Identifier: GPL-2.0-or-later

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
