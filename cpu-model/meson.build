# SPDX-License-Identifier: GPL-2.0-or-later

cpu_model_sources = files('block.c', 'budget.c', 'cache.c', 'quick.c', 'retire.c', 'timing.c')
cpu_model = declare_dependency(
  link_with: static_library('cpu-model', cpu_model_sources,
                            include_directories: top, dependencies: glib),
  include_directories: top,
  dependencies: glib,
)

subdir('tests')
