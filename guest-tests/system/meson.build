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
guest_files += [{'arches': arches, 'files': files('perf')}]
