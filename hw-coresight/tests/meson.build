# SPDX-License-Identifier: GPL-2.0-or-later

foreach name, others : {
  'etm': ['rig.c'],
  'packets': [],
  'sinks': ['rig.c'],
  'topology': [],
}
  test(
    'coresight-' + name,
    executable(name, name + '.c', others, dependencies: [models, opencsd]),
    protocol: 'tap',
    suite: 'unit',
    timeout: 300,
  )
endforeach

test(
  'coresight-threads',
  executable(
    'threads',
    ['threads.c', 'rig.c', coresight_sources, truth_sources, truth_decoder_sources],
    include_directories: top,
    c_args: '-fsanitize=thread',
    link_args: '-fsanitize=thread',
    dependencies: [models_needs, opencsd_library],
  ),
  protocol: 'tap',
  suite: 'unit',
  timeout: 300,
)

oracle_plugin = shared_module(
  'oracle-plugin',
  ['oracle-plugin.c', qemu_include],
  include_directories: top,
  dependencies: glib,
)
foreach name : ['oracle', 'qtest', 'running']
  bare = name in ['qtest', 'running']
  test(
    'coresight-' + name,
    executable(
      name,
      [name + '.c', bare ? 'virt.c' : []],
      dependencies: [models, opencsd, drive],
    ),
    depends: oracle_plugin,
    env: test_env,
    protocol: 'tap',
    suite: bare ? ['guest', 'devices'] : 'guest',
    timeout: 900,
  )
endforeach

decoding = {
  'depends': models_library,
  'flags': ['-Wno-missing-field-initializers', '-lopencsd_c_api'],
}
fuzzers += {
  'coresight': decoding + {
    'sources': [files('fuzz-models.c', 'rig.c'), coresight_sources, truth_sources, truth_decoder_sources],
  },
}

subdir('bare')
