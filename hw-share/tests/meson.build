# SPDX-License-Identifier: GPL-2.0-or-later

test(
  'share-server',
  executable('server', 'server.c', dependencies: [models, drive]),
  env: test_env,
  protocol: 'tap',
  suite: 'unit',
)
