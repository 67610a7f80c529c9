# SPDX-License-Identifier: GPL-2.0-or-later
# Our build and QEMU's both read this file, so it holds only lists.

coresight_sources = files(
  'atb.c',
  'component.c',
  'etm/output.c',
  'etm/packets.c',
  'etm/registers.c',
  'etm/resources.c',
  'etm/trace.c',
  'formatter.c',
  'links.c',
  'tmc-buffer.c',
  'tmc.c',
  'topology-draw.c',
  'topology.c',
  'trbe.c',
)

coresight_device_sources = files(
  'qemu/container.c',
  'qemu/device.c',
  'qemu/ete-device.c',
  'qemu/ete-sysregs.c',
  'qemu/etm-cpu.c',
  'qemu/etm-device.c',
  'qemu/etm-unit.c',
  'qemu/fdt.c',
  'qemu/link-devices.c',
  'qemu/tmc-devices.c',
  'qemu/trbe-sysregs.c',
)
