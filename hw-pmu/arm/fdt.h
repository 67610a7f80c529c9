/*
 * The modelled caches, as the device tree describes them to the guest.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_ARM_FDT_H
#define HW_PMU_ARM_FDT_H

#include "hw-pmu/device.h"

void pmu_device_describe_caches(const PmuDevice *device, void *fdt);

#endif
