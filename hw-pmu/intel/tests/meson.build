# SPDX-License-Identifier: GPL-2.0-or-later

test(
  'intel-core',
  executable('core', 'core.c', model_rig, dependencies: models),
  protocol: 'tap',
  suite: 'unit',
)

fuzzers += {
  'icelake': {
    'sources': [files('fuzz.c'), model_rig, intel_pmu_sources, cpu_model_sources],
    'depends': models_library,
    'args': '-max_len=1024',
  },
}

subdir('bare')
