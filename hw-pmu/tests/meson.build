# SPDX-License-Identifier: GPL-2.0-or-later

foreach core : [
  'x86/icelake', 'x86/sapphirerapids', 'x86/alderlake:cpu_core', 'x86/alderlake:cpu_atom',
  'arm64/arm/neoverse-n1', 'arm64/arm/neoverse-n2-v2',
]
  custom_target(
    output: core.split('/')[-1].replace(':', '-') + '.txt',
    command: [find_program('perf-events'), core, '@OUTPUT@'],
    build_by_default: true,
    kwargs: cached_step,
  )
endforeach

test(
  'events',
  executable('events', 'events.c', dependencies: models),
  env: test_env,
  protocol: 'tap',
  suite: 'unit',
)
