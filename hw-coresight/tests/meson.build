# SPDX-License-Identifier: GPL-2.0-or-later

foreach name, others : {
  'etm': ['rig.c'],
  'packets': [],
  'sinks': ['rig.c'],
  'topology': [],
  'trbe': ['rig.c', 'trbe-rig.c'],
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
foreach name, others : {
  'oracle': ['oracle-follow.c'],
  'oracle-armv9': ['oracle-follow.c', arm_spe_reader],
  'qtest': ['virt.c'],
  'running': ['virt.c'],
}
  bare = name in ['qtest', 'running']
  test(
    'coresight-' + name,
    executable(
      name,
      [name + '.c', others],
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
  'trbe': decoding + {
    'sources': [files('fuzz-trbe.c', 'rig.c', 'trbe-rig.c'), coresight_sources, truth_sources, truth_decoder_sources],
  },
}

subdir('bare')
