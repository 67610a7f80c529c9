# SPDX-License-Identifier: GPL-2.0-or-later
# What every guest runs: init, and the command that starts perf.

init_sources = files(
  'init/buffer.c',
  'init/command.c',
  'init/health.c',
  'init/main.c',
  'init/shares.c',
  'init/support.c',
  'init/system.c',
)

foreach name, program : {
  'perf': {'sources': files('perf/perf.c'), 'flags': ['-static', '-s']},
  'perf-streams.so': {'sources': files('perf/perf-streams.c'), 'flags': ['-shared', '-fPIC']},
}
  guest_programs += [program + {'name': name, 'arches': arches, 'harness': false}]
endforeach
guest_files += [{'arches': arches, 'files': files('perf/perf-static')}]
