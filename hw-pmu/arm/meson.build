# SPDX-License-Identifier: GPL-2.0-or-later

arm_pmu = declare_dependency(
  link_with: static_library(
    'arm-pmu',
    files('events.c', 'pmuv3.c'),
    dependencies: cpu_model,
  ),
  dependencies: cpu_model,
)
