# SPDX-License-Identifier: GPL-2.0-or-later

guest_programs += [
  {
    'name': 'soak',
    'arches': ['x86_64'],
    'sources': files('soak.c', 'x86.c') + x86_measure,
    'flags': x86_low,
  },
  {
    'name': 'soak',
    'arches': ['aarch64'],
    'sources': files('soak.c', 'arm.c') + arm_decode,
    'flags': ['-lopencsd_c_api'],
  },
]
