# SPDX-License-Identifier: GPL-2.0-or-later

foreach name : ['cache', 'retire', 'units']
  test(
    'cpu-model-' + name,
    executable(name, name + '.c', dependencies: models),
    protocol: 'tap',
    suite: 'unit',
  )
endforeach
