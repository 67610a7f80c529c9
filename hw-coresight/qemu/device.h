/*
 * The QOM side of a CoreSight component: a thin shell around a CsComponent.
 *
 * Link properties: out0 and out1, the components that the outputs feed.
 * Properties: name; address, of the register block in system memory; out0-port
 * and out1-port, the input that each output feeds.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_CORESIGHT_QEMU_DEVICE_H
#define HW_CORESIGHT_QEMU_DEVICE_H

#include "exec/memory.h"
#include "hw/qdev-core.h"

#include "hw-coresight/component.h"
#include "trace-truth/record/record.h"

#define TYPE_CORESIGHT "coresight" /* the container of all the others */
#define TYPE_CORESIGHT_DEVICE "coresight-component"
#define TYPE_CORESIGHT_ETM "coresight-etm"
#define TYPE_CORESIGHT_ETE "coresight-ete"
#define TYPE_CORESIGHT_FUNNEL "coresight-funnel"
#define TYPE_CORESIGHT_REPLICATOR "coresight-replicator"
#define TYPE_CORESIGHT_ETB "coresight-etb"
#define TYPE_CORESIGHT_ETF "coresight-etf"
#define TYPE_CORESIGHT_ETR "coresight-etr"

OBJECT_DECLARE_TYPE(CoreSightDevice, CoreSightDeviceClass, CORESIGHT_DEVICE)

struct CoreSightDevice {
    DeviceState parent_obj;

    char *name;
    uint64_t address;
    CoreSightDevice *out[CS_MAX_OUTPUTS];
    uint8_t out_port[CS_MAX_OUTPUTS];

    CsComponent *component;
    MemoryRegion registers;
    QemuMutex errors_lock;
    GHashTable *errors; /* how often each rule was broken */
};

struct CoreSightDeviceClass {
    DeviceClass parent_class;

    const char *compatible;
    bool is_in_cpu; /* it has system registers, and no block */
    /* Set up the model, at realize. */
    CsComponent *(*create)(CoreSightDevice *dev);
    /* Optional: add the type's own properties to its device tree node. */
    void (*describe)(CoreSightDevice *dev, void *fdt, const char *node);
    /* Optional: start to record the truth. */
    void (*record)(CoreSightDevice *dev, Truth *truth);
};

/* Describe realized @devices, and how they are wired, in a device tree. */
void coresight_add_to_fdt(void *fdt, CoreSightDevice *const *devices,
                          unsigned count);

#endif
