# SPDX-License-Identifier: GPL-2.0-or-later

test(
  'intel-core',
  executable('core', 'core.c', model_rig, dependencies: models),
  protocol: 'tap',
  suite: 'unit',
)

test(
  'intel-pt-packets',
  executable('pt-packets', 'pt-packets.c', model_rig, dependencies: [models, libipt]),
  protocol: 'tap',
  suite: 'unit',
)

pt_oracle = executable('oracle', 'oracle.c', dependencies: [libipt, drive])
pt_oracle_plugin = shared_module(
  'oracle-plugin',
  ['oracle-plugin.c', qemu_include],
  include_directories: top,
  dependencies: glib,
)
foreach suite, mode : {'guest': 'quick', 'slow': 'slow'}
  test(
    'intel-pt-oracle-' + mode,
    pt_oracle,
    args: ['-m', mode],
    depends: pt_oracle_plugin,
    env: test_env,
    protocol: 'tap',
    suite: suite,
    timeout: 1800,
  )
endforeach

fuzzers += {
  'icelake': {
    'sources': [files('fuzz.c'), model_rig, intel_pmu_sources, cpu_model_sources, truth_sources],
    'depends': models_library,
    'args': '-max_len=1024',
  },
}

subdir('bare')
