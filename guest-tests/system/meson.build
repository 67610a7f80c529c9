# SPDX-License-Identifier: GPL-2.0-or-later

guest_files += [{'arches': arches, 'files': files('perf', 'system.tests')}]
