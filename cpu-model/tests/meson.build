# SPDX-License-Identifier: GPL-2.0-or-later

foreach name : ['cache', 'retire']
  test(
    'cpu-model-' + name,
    executable(name, name + '.c', dependencies: cpu_model),
    protocol: 'tap',
    suite: 'unit',
  )
endforeach
