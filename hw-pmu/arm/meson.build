# SPDX-License-Identifier: GPL-2.0-or-later

arm_pmu_sources = files('events.c', 'pmuv3.c')
arm_pmu_library = static_library('arm-pmu', arm_pmu_sources, dependencies: cpu_model)
arm_pmu = declare_dependency(link_with: arm_pmu_library, dependencies: cpu_model)

subdir('tests')
