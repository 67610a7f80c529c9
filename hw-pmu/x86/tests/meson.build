# SPDX-License-Identifier: GPL-2.0-or-later

test(
  'icelake-events',
  executable('events', 'events.c', dependencies: icelake_pmu),
  env: test_env,
  protocol: 'tap',
  suite: 'unit',
)

icelake_fuzzer = custom_target(
  input: ['fuzz.c', icelake_sources, cpu_model_sources],
  output: 'fuzz-icelake',
  depends: icelake_library,
  command: libfuzzer,
  build_by_default: true,
)
test(
  'icelake-fuzz',
  find_program('env'),
  args: [icelake_fuzzer, '-seed=1', '-runs=5000', '-len_control=0', '-max_len=1024'],
  suite: 'unit',
  timeout: 300,
)
