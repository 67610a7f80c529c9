# SPDX-License-Identifier: GPL-2.0-or-later

i386_system_ss.add(retire_sources, files(
  '../../hw-pmu/intel/counters.c',
  '../../hw-pmu/intel/cpuid.c',
  '../../hw-pmu/intel/device.c',
  '../../hw-pmu/intel/events.c',
  '../../hw-pmu/intel/host.c',
  '../../hw-pmu/intel/lbr.c',
  '../../hw-pmu/intel/msr.c',
  '../../hw-pmu/intel/pebs.c',
  '../../hw-pmu/intel/threshold.c',
  '../../hw-pmu/intel/topdown.c',
  '../../hw-pmu/intel/tsc.c',
  'hooks.c',
))
