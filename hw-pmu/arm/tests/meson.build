# SPDX-License-Identifier: GPL-2.0-or-later

test(
  'pmuv3',
  executable('pmuv3', 'pmuv3.c', model_rig, dependencies: models),
  protocol: 'tap',
  suite: 'unit',
)

fuzzers += {
  'pmuv3': {
    'sources': [files('fuzz.c'), model_rig, arm_pmu_sources, cpu_model_sources],
    'depends': models_library,
  },
}
