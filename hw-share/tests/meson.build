# SPDX-License-Identifier: GPL-2.0-or-later

foreach name : ['descriptors', 'server']
  test(
    'share-' + name,
    executable(name, name + '.c', 'rig.c', dependencies: [models, drive]),
    env: test_env,
    protocol: 'tap',
    suite: 'unit',
  )
endforeach
