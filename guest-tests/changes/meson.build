# SPDX-License-Identifier: GPL-2.0-or-later
# The tests of the kernel changes, of the fixes and of the replays, and the stress test.

changes_x86 = {
  'auto-reload-read': [],
  'event-caps': ['preempt.c', 'topdown.c'],
  'hybrid-fixes': ['topdown.c'],
  'metric-rollback-fix': ['topdown.c'],
  'pin-ctx': [],
  'sample-read-fix': ['topdown.c'],
  'stress': ['stress-steps.c', 'stress-x86.c', 'topdown.c'],
  'txn-remove': ['topdown.c'],
  'upstream-bug': ['preempt.c', 'topdown.c'],
}
changes_arm = {
  'etr-race-fix': ['preempt.c', 'tracer.c'],
  'pin-ctx': [],
  'sink-session': ['tracer.c'],
  'stress': ['stress-steps.c', 'stress-arm.c', 'tracer.c'],
  'upstream-sink-bug': ['stall.c', 'tracer.c'],
}

foreach guest_arch, changes : {'x86_64': changes_x86, 'aarch64': changes_arm}
  foreach change, helpers : changes
    guest_programs += [{
      'name': change,
      'arches': [guest_arch],
      'sources': files(change + '.c', helpers),
    }]
  endforeach
endforeach

guest_programs += {
  'name': 'pt-fixes',
  'arches': ['x86_64'],
  'sources': files('pt-fixes.c') + x86_measure + x86_tracing,
  'flags': x86_low,
}

guest_files += [{'arches': ['aarch64'], 'files': files('perf-fixes', 'perf-fixes.tests')}]
