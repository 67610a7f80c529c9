# SPDX-License-Identifier: GPL-2.0-or-later

arm_decode = files('decode.c', 'loops.S') + truth_decoder_sources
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
  'arm-workload': {'sources': files('workload.c', 'loops.S'), 'harness': false},
  'arm-random-programs': {
    'sources': files('random-programs.c'),
    'harness': false,
  },
}
  guest_programs += [program + {'name': name, 'arches': ['aarch64']}]
endforeach

guest_files += [{
  'arches': ['aarch64'],
  'files': files('arm.tests', 'arm-perf.sh', 'arm-trace-all.sh'),
}]
