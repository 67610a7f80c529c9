# SPDX-License-Identifier: GPL-2.0-or-later

x86_measure = files('loops.S', 'loops.c', 'measure.S')
x86_patterns = pattern_data + files('patterns.S', 'patterns.c')
x86_tracing = files('tally.c', 'tracing.c')

# One workload modifies itself, so its section is writable and executable.
x86_low = ['-no-pie', '-Wl,--no-warn-rwx-segments']

foreach program : [
  {'name': 'counting', 'sources': files('counting.c') + x86_measure, 'flags': x86_low},
  {'name': 'sampling', 'sources': files('sampling.c') + x86_measure, 'flags': x86_low},
  {'name': 'golden-cove', 'sources': files('golden-cove.c') + x86_measure, 'flags': x86_low},
  {'name': 'hybrid', 'sources': files('hybrid.c') + x86_measure, 'flags': x86_low},
  {'name': 'pt', 'sources': files('pt.c') + x86_tracing + x86_measure, 'flags': x86_low},
  {'name': 'bts', 'sources': files('bts.c') + x86_measure, 'flags': x86_low},
  {'name': 'pt-workload', 'sources': files('calls.c'), 'flags': x86_low, 'harness': false},
  {
    'name': 'x86-random-programs',
    'sources': files('random-programs.c', 'random-code.c'),
    'flags': x86_low,
    'harness': false,
  },
  {'name': 'ptwrite-workload', 'sources': files('ptwrite.c'), 'harness': false},
  {'name': 'debug-traps', 'sources': files('debug.c')},
  {'name': 'facts', 'sources': files('facts.c')},
  {'name': 'timing', 'sources': files('timing.c') + x86_patterns},
  {'name': 'topdown', 'sources': files('topdown.c') + x86_patterns},
  {'name': 'icelake-workload', 'sources': files('workload.c') + x86_patterns, 'harness': false},
]
  guest_programs += program + {'arches': ['x86_64']}
endforeach

guest_files += {
  'arches': ['x86_64'],
  'files': files(
    'later.tests', 'perf-test', 'perf-tools', 'perf.tests', 'pt-tools', 'pt.tests',
  ),
}
