/*
 * The coresight-funnel and coresight-replicator devices.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "migration/vmstate.h"

#include "hw-coresight/links.h"
#include "hw-coresight/qemu/device.h"

typedef struct SwitchDevice {
    CoreSightDevice parent_obj;
    CsSwitch model;
} SwitchDevice;

static const VMStateDescription vmstate_switch = {
    .name = "coresight-switch",
    .version_id = 1,
    .minimum_version_id = 1,
    .fields =
        (const VMStateField[]){
            VMSTATE_UINT32(model.component.claim, SwitchDevice),
            VMSTATE_UINT32_ARRAY(model.regs, SwitchDevice, 2),
            VMSTATE_END_OF_LIST(),
        },
};

static CsComponent *funnel_device_create(CoreSightDevice *dev)
{
    CsSwitch *model = &container_of(dev, SwitchDevice, parent_obj)->model;

    funnel_init(model);
    return &model->component;
}

static CsComponent *replicator_device_create(CoreSightDevice *dev)
{
    CsSwitch *model = &container_of(dev, SwitchDevice, parent_obj)->model;

    replicator_init(model);
    return &model->component;
}

static void funnel_class_init(ObjectClass *oc, void *data)
{
    DEVICE_CLASS(oc)->vmsd = &vmstate_switch;
    CORESIGHT_DEVICE_CLASS(oc)->compatible = "arm,coresight-dynamic-funnel";
    CORESIGHT_DEVICE_CLASS(oc)->create = funnel_device_create;
}

static void replicator_class_init(ObjectClass *oc, void *data)
{
    DEVICE_CLASS(oc)->vmsd = &vmstate_switch;
    CORESIGHT_DEVICE_CLASS(oc)->compatible = "arm,coresight-dynamic-replicator";
    CORESIGHT_DEVICE_CLASS(oc)->create = replicator_device_create;
}

static const TypeInfo link_device_types[] = {
    {
        .name = TYPE_CORESIGHT_FUNNEL,
        .parent = TYPE_CORESIGHT_DEVICE,
        .instance_size = sizeof(SwitchDevice),
        .class_init = funnel_class_init,
    },
    {
        .name = TYPE_CORESIGHT_REPLICATOR,
        .parent = TYPE_CORESIGHT_DEVICE,
        .instance_size = sizeof(SwitchDevice),
        .class_init = replicator_class_init,
    },
};

DEFINE_TYPES(link_device_types)
