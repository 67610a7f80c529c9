# SPDX-License-Identifier: GPL-2.0-or-later
# The PMU without its QEMU device, for the launcher and for tests.

icelake_sources = files('counters.c', 'cpuid.c', 'events.c', 'lbr.c', 'msr.c', 'pebs.c',
                        'threshold.c', 'topdown.c')
icelake_library = static_library('icelake-pmu', icelake_sources, dependencies: cpu_model)
icelake_pmu = declare_dependency(link_with: icelake_library, dependencies: cpu_model)

subdir('tests')
