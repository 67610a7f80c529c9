# SPDX-License-Identifier: GPL-2.0-or-later

subdir('intel')
subdir('arm')
