# SPDX-License-Identifier: GPL-2.0-or-later

subdir('x86')
subdir('arm')
