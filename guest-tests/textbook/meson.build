# SPDX-License-Identifier: GPL-2.0-or-later

foreach guest_arch, own : {
  'x86_64': {'sources': x86_patterns, 'tests': ['icelake.tests', 'golden-cove.tests'], 'flags': []},
  'aarch64': {'sources': arm_patterns, 'tests': 'armv9.tests', 'flags': ['-march=armv8.2-a']},
}
  guest_programs += {
    'name': 'textbook-pair',
    'arches': [guest_arch],
    'sources': files('pair-runner.c', 'pairs.c') + own['sources'],
    'flags': own['flags'],
    'harness': false,
  }
  guest_files += {'arches': [guest_arch], 'files': files('textbook', own['tests'])}
endforeach
