/*
 * What the PMU devices share. Each kind of core is one QOM type, named by its
 * row.
 *
 * Properties:
 *  + "first-cpu", "last-cpu": the CPUs, by index, that get this PMU. A machine
 * can have several devices, if their CPUs differ
 *  + "l1d-size", "l1i-size", "l2-size", "llc-size", "dtlb-entries",
 * "itlb-entries" and "stlb-entries": sizes in the timing model. They start as
 * the core's own
 *  + "in-order": use the model of cpu-model/in-order/
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_DEVICE_H
#define HW_PMU_DEVICE_H

#include "hw/qdev-core.h"

#include "cpu-model/core.h"

#define TYPE_PMU_DEVICE "core-pmu"
OBJECT_DECLARE_TYPE(PmuDevice, PmuDeviceClass, PMU_DEVICE)

struct PmuDevice {
    DeviceState parent_obj;
    uint32_t first, last;
    CoreTiming timing;
};

struct PmuDeviceClass {
    DeviceClass parent_class;
    const Core *core;
};

/* Register a subtype of @parent for each of @cores, which ends with NULL. */
void pmu_device_register_cores(const char *parent, const Core *const *cores);

static inline const Core *pmu_device_core(PmuDevice *device)
{
    return PMU_DEVICE_GET_CLASS(device)->core;
}

/* At realize: take the device's CPUs, unless another PMU has any of them. */
bool pmu_device_claim_cpus(PmuDevice *device, Error **errp);

bool pmu_device_covers(const PmuDevice *device, const CPUState *cpu);

#endif
