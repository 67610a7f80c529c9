# SPDX-License-Identifier: GPL-2.0-or-later

i386_system_ss.add(retire_sources, files(
  '../../hw-pmu/x86/counters.c',
  '../../hw-pmu/x86/cpuid.c',
  '../../hw-pmu/x86/device.c',
  '../../hw-pmu/x86/events.c',
  '../../hw-pmu/x86/host.c',
  '../../hw-pmu/x86/lbr.c',
  '../../hw-pmu/x86/msr.c',
  '../../hw-pmu/x86/pebs.c',
  '../../hw-pmu/x86/threshold.c',
  '../../hw-pmu/x86/topdown.c',
  '../../hw-pmu/x86/tsc.c',
  'hooks.c',
))
