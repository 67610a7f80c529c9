# SPDX-License-Identifier: GPL-2.0-or-later

test(
  'icelake-events',
  executable('events', 'events.c', dependencies: models),
  env: test_env,
  protocol: 'tap',
  suite: 'unit',
)

test(
  'intel-core',
  executable('core', 'core.c', dependencies: models),
  protocol: 'tap',
  suite: 'unit',
)

fuzzers += {
  'icelake': {
    'sources': [files('fuzz.c'), intel_pmu_sources, cpu_model_sources],
    'depends': models_library,
    'args': '-max_len=1024',
  },
}

subdir('bare')
