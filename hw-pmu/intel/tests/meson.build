# SPDX-License-Identifier: GPL-2.0-or-later

test(
  'icelake-events',
  executable('events', 'events.c', dependencies: icelake_pmu),
  env: test_env,
  protocol: 'tap',
  suite: 'unit',
)

fuzzers += {
  'icelake': {
    'sources': [files('fuzz.c'), icelake_sources, cpu_model_sources],
    'depends': icelake_library,
    'args': '-max_len=1024',
  },
}
