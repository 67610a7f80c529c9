/*
 * The coresight-ete device.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "hw/qdev-properties.h"
#include "migration/vmstate.h"

#include "hw-coresight/qemu/ete-device.h"

static CsComponent *ete_device_create(CoreSightDevice *dev)
{
    CsComponent *component = etm_device_create(dev);
    EteDevice *s = CORESIGHT_ETE(dev);

    etm_become_ete(&s->parent_obj.etm);
    ete_device_add_registers(s);
    if (s->trbe_name) {
        ete_device_add_trbe(s);
    }
    return component;
}

static void ete_device_record(CoreSightDevice *dev, Truth *truth)
{
    EteDevice *s = CORESIGHT_ETE(dev);

    etm_device_record(dev, truth);
    if (s->trbe_name) {
        s->trbe.truth = truth_add_sink(truth, s->trbe_name);
    }
}

static int ete_post_load(void *opaque, int version_id)
{
    EteDevice *s = opaque;

    if (s->trbe_name) {
        cpu_buffer_forget_page(&s->buffer);
        trbe_state_loaded(&s->trbe);
    }
    return 0;
}

static const VMStateDescription vmstate_ete = {
    .name = TYPE_CORESIGHT_ETE,
    .version_id = 1,
    .minimum_version_id = 1,
    .post_load = ete_post_load,
    .fields =
        (const VMStateField[]){
            VMSTATE_UINT32(parent_obj.etm.regs.rsr, EteDevice),
            VMSTATE_STRUCT(parent_obj, EteDevice, 1, vmstate_etm, EtmDevice),
            VMSTATE_UINT64_ARRAY(trbe.regs, EteDevice, TRBE_REGISTERS),
            VMSTATE_END_OF_LIST(),
        },
};

static void ete_class_init(ObjectClass *oc, void *data)
{
    static const Property properties[] = {
        DEFINE_PROP_STRING("trbe", EteDevice, trbe_name),
    };
    CoreSightDeviceClass *class = CORESIGHT_DEVICE_CLASS(oc);

    DEVICE_CLASS(oc)->vmsd = &vmstate_ete;
    device_class_set_props(DEVICE_CLASS(oc), properties);
    class->compatible = "arm,embedded-trace-extension";
    class->is_in_cpu = true;
    class->create = ete_device_create;
    class->record = ete_device_record;
}

static const TypeInfo ete_device_types[] = {
    {
        .name = TYPE_CORESIGHT_ETE,
        .parent = TYPE_CORESIGHT_ETM,
        .instance_size = sizeof(EteDevice),
        .class_init = ete_class_init,
    },
};

DEFINE_TYPES(ete_device_types)
