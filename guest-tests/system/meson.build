# SPDX-License-Identifier: GPL-2.0-or-later

guest_programs += [{'name': 'system', 'arches': arches, 'sources': files('system.c')}]
guest_programs += [
  {'name': 'code-patching', 'arches': arches, 'sources': files('code-patching.c')},
  {
    'name': 'pointer-chase',
    'arches': arches,
    'sources': files('pointer-chase.c'),
    'harness': false,
  },
]
foreach name, program : {
  'file-operations': {'sources': files('file-operations.c')},
  'perf': {'sources': files('perf.c'), 'flags': ['-static', '-s']},
  'perf-streams.so': {'sources': files('perf-streams.c'), 'flags': ['-shared', '-fPIC']},
}
  guest_programs += [program + {'name': name, 'arches': arches, 'harness': false}]
endforeach
guest_files += [{'arches': arches, 'files': files('perf-static')}]

# Its results on the host are the right ones.
executable('file-operations', 'file-operations.c')
