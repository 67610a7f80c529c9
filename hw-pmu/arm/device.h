/*
 * What the devices of all Arm cores share.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_ARM_DEVICE_H
#define HW_PMU_ARM_DEVICE_H

#include "hw-pmu/arm/sysregs.h"
#include "hw-pmu/device.h"

#define TYPE_ARM_PMU "arm-pmu"
OBJECT_DECLARE_TYPE(ArmPmu, ArmPmuClass, ARM_PMU)

struct ArmPmu {
    PmuDevice parent_obj;
};

struct ArmPmuClass {
    PmuDeviceClass parent_class;

    /* Both are optional: refuse a setup, and add more to a CPU. */
    bool (*check)(ArmPmu *device, Error **errp);
    void (*extend)(ArmPmu *device, Pmuv3Cpu *cpu);
};

#endif
