# SPDX-License-Identifier: GPL-2.0-or-later
# What every guest runs: init, the command that starts perf, and the demo's program.

init_sources = files(
  'init/buffer.c',
  'init/command.c',
  'init/health.c',
  'init/main.c',
  'init/network.c',
  'init/shares.c',
  'init/support.c',
  'init/system.c',
)

foreach name, program : {
  'perf': {'sources': files('perf/perf.c'), 'flags': ['-static', '-s']},
  'perf-streams.so': {
    'sources': files('perf/jit-maps.c', 'perf/perf-streams.c', 'perf/recording.c', 'perf/vdso.c'),
    'flags': ['-shared', '-fPIC'],
  },
  'perfboard-demo': {'sources': files('demo.c'), 'flags': ['-O1', '-fno-inline']},
}
  guest_programs += [program + {'name': name, 'arches': arches, 'harness': false}]
endforeach
guest_files += [{'arches': arches, 'files': files('perf/perf-static')}]
