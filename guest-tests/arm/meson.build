# SPDX-License-Identifier: GPL-2.0-or-later

arm_decode = files('decode.c', 'loops.S') + truth_decoder_sources
arm_patterns = pattern_data + files('patterns.S')
arm_spe_reader = files('spe-reader.c')
arm_profile = files('profile.c') + arm_spe_reader
foreach name, program : {
  'pmuv3': {'sources': files('pmuv3.c', 'loops.S', 'support.c')},
  'facts': {'sources': files('facts.c')},
  'cs-etm': {
    'sources': files('cs-etm.c', 'support.c') + arm_decode,
    'flags': ['-lopencsd_c_api'],
  },
  'coresight-sysfs': {
    'sources': files('sysfs.c') + arm_decode,
    'flags': ['-lopencsd_c_api'],
  },
  'trbe': {
    'sources': files('trbe.c') + arm_decode,
    'flags': ['-lopencsd_c_api'],
  },
  'spe': {'sources': files('spe.c', 'loops.S', 'support.c') + arm_patterns + arm_profile},
  'brbe': {'sources': files('brbe.c', 'loops.S', 'support.c') + arm_profile},
  'extensions': {'sources': files('extensions.c', 'armv9-loops.S', 'loops.S', 'support.c') + arm_profile},
  'arm-workload': {'sources': files('workload.c', 'loops.S'), 'harness': false},
  'arm-random-programs': {
    'sources': files('random-programs.c', 'recorder.c'),
    'harness': false,
  },
}
  guest_programs += [program + {'name': name, 'arches': ['aarch64']}]
endforeach

guest_files += [{
  'arches': ['aarch64'],
  'files': files('arm.tests', 'armv9.tests', 'arm-perf.sh', 'arm-trace-all.sh', 'armv9-perf'),
}]
