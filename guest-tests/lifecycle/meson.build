# SPDX-License-Identifier: GPL-2.0-or-later

guest_programs += [
  {
    'name': 'lifecycle',
    'arches': ['x86_64'],
    'sources': files('lifecycle.c', 'x86.c') + x86_measure + x86_tracing,
    'flags': x86_low,
  },
  {
    'name': 'lifecycle',
    'arches': ['aarch64'],
    'sources': files('lifecycle.c', 'arm.c') + arm_decode + arm_profile,
    'flags': ['-lopencsd_c_api'],
  },
]
