# SPDX-License-Identifier: GPL-2.0-or-later

model_rig = files('rig.c')

foreach name : ['cache', 'memory', 'predictor', 'retire', 'units']
  test(
    'cpu-model-' + name,
    executable(name, name + '.c', model_rig, dependencies: models),
    protocol: 'tap',
    suite: 'unit',
    timeout: 120,
  )
endforeach

test(
  'cpu-model-mca',
  executable('mca', 'mca.c', dependencies: drive),
  env: test_env,
  protocol: 'tap',
  suite: 'guest',
  timeout: 600,
)
