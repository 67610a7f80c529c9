# SPDX-License-Identifier: GPL-2.0-or-later

test(
  'pmuv3',
  executable('pmuv3', 'pmuv3.c', model_rig, dependencies: models),
  protocol: 'tap',
  suite: 'unit',
)

foreach name : ['brbe', 'spe']
  test(
    name,
    executable(name, name + '.c', 'armv9-rig.c', arm_spe_reader, model_rig, dependencies: models),
    protocol: 'tap',
    suite: 'unit',
  )
endforeach

fuzzers += {
  'armv9': {
    'sources': [files('fuzz-armv9.c', 'armv9-rig.c'), model_rig, arm_pmu_sources, cpu_model_sources],
    'depends': models_library,
  },
  'pmuv3': {
    'sources': [files('fuzz.c'), model_rig, arm_pmu_sources, cpu_model_sources],
    'depends': models_library,
  },
}
