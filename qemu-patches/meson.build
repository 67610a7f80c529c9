# SPDX-License-Identifier: GPL-2.0-or-later
# Only QEMU's build reads this file: what each target compiles of our sources.

system_ss.add(hw_common_sources, share_sources, share_device_sources)

perfboard_sources = [cpu_model_sources, probe_sources, pmu_device_sources]
perfboard_sources += [truth_format_sources, truth_record_sources]
perfboard_sources += files('mends/code-store.c', 'mends/soft-tlb.c')

i386_system_ss.add(perfboard_sources, probe_x86_sources)
i386_system_ss.add(intel_pmu_sources, intel_device_sources)

arm_system_ss.add(perfboard_sources, probe_arm_sources, hw_common_arm_sources)
arm_system_ss.add(arm_pmu_sources, arm_device_sources)
arm_system_ss.add(coresight_sources, coresight_device_sources)
