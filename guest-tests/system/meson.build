# SPDX-License-Identifier: GPL-2.0-or-later

guest_programs += [{'name': 'system', 'arches': arches, 'sources': files('system.c')}]
guest_programs += [
  {'name': 'code-patching', 'arches': arches, 'sources': files('code-patching.c')},
  {'name': 'next-block', 'arches': arches, 'sources': files('next-block.c')},
  {
    'name': 'pointer-chase',
    'arches': arches,
    'sources': files('pointer-chase.c'),
    'harness': false,
  },
  {
    'name': 'file-operations',
    'arches': arches,
    'sources': files('file-operations.c'),
    'harness': false,
  },
]
guest_files += [{'arches': arches, 'files': files('kernel-work', 'kernel-work.tests')}]

# Its results on the host are the right ones.
executable('file-operations', 'file-operations.c')
