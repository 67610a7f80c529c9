# SPDX-License-Identifier: GPL-2.0-or-later

foreach name : ['usage', 'status', 'run', 'interactive', 'catalogue']
  test(
    'launcher-' + name,
    executable(name + '-test', name + '-test.c', dependencies: drive),
    protocol: 'tap',
    suite: 'guest',
    env: test_env,
    timeout: 1200,
  )
endforeach

foreach name : ['debian-kernels', 'install', 'own-tree', 'packages']
  test(
    'launcher-' + name,
    files('slow' / name),
    protocol: 'tap',
    suite: 'slow',
    env: test_env,
    timeout: 7200,
  )
endforeach
