# SPDX-License-Identifier: GPL-2.0-or-later

foreach arch : arches
  custom_target(
    output: f'perf-@arch@.txt',
    command: [find_program('perf-events'), arch, '@OUTPUT@'],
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
