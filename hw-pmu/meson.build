# SPDX-License-Identifier: GPL-2.0-or-later
# Our build and QEMU's both read this file, so it holds only lists.

pmu_device_sources = files(
  'device.c',
)

intel_pmu_sources = files(
  'intel/bts.c',
  'intel/cores/alderlake.c',
  'intel/cores/golden-cove-events.c',
  'intel/cores/gracemont-events.c',
  'intel/cores/icelake-events.c',
  'intel/cores/icelake.c',
  'intel/cores/list.c',
  'intel/counters.c',
  'intel/cpuid.c',
  'intel/events.c',
  'intel/lbr.c',
  'intel/msr.c',
  'intel/pebs.c',
  'intel/pt/filter.c',
  'intel/pt/msr.c',
  'intel/pt/output.c',
  'intel/pt/packets.c',
  'intel/pt/stream.c',
  'intel/pt/time.c',
  'intel/pt/trace.c',
  'intel/reference.c',
  'intel/threshold.c',
  'intel/topdown.c',
)

intel_device_sources = files(
  'intel/access.c',
  'intel/device.c',
  'intel/host.c',
  'intel/tsc.c',
  'intel/vmstate.c',
)

arm_pmu_sources = files(
  'arm/brbe.c',
  'arm/cores.c',
  'arm/neoverse-n1.c',
  'arm/neoverse-n2.c',
  'arm/pmuv3.c',
  'arm/spe-record.c',
  'arm/spe.c',
)

arm_device_sources = files(
  'arm/armv9-cpu.c',
  'arm/armv9-device.c',
  'arm/brbe-sysregs.c',
  'arm/device.c',
  'arm/fdt.c',
  'arm/spe-sysregs.c',
  'arm/sysregs.c',
)
