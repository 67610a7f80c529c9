/*
 * What the QOM devices of all components share: the register block, links,
 * reset, trace events and the log of guest errors. They sit on no bus, because
 * the virt board rejects system bus devices that it does not know.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "exec/address-spaces.h"
#include "hw/qdev-properties.h"
#include "qemu/lockable.h"
#include "system/reset.h"
#include "trace/trace-hw_coresight.h"

#include "hw-common/note.h"
#include "hw-coresight/atb.h"
#include "hw-coresight/qemu/device.h"

static void coresight_report(void *opaque, const char *rule,
                             const char *message)
{
    CoreSightDevice *dev = opaque;

    QEMU_LOCK_GUARD(&dev->errors_lock);
    note_broken_rule(dev->errors, TYPE_CORESIGHT, dev->name, rule, message);
}

static uint64_t coresight_registers_read(void *opaque, hwaddr offset,
                                         unsigned size)
{
    CoreSightDevice *dev = opaque;
    uint32_t value = cs_read(dev->component, offset);

    trace_coresight_read(dev->name, offset, value);
    return value;
}

static void coresight_registers_write(void *opaque, hwaddr offset,
                                      uint64_t value, unsigned size)
{
    CoreSightDevice *dev = opaque;

    trace_coresight_write(dev->name, offset, value);
    cs_write(dev->component, offset, value);
}

/* What this refuses is a bus error. */
static bool coresight_registers_accept(void *opaque, hwaddr offset,
                                       unsigned size, bool is_write,
                                       MemTxAttrs attrs)
{
    CoreSightDevice *dev = opaque;

    if (size < 4) {
        cs_guest_error(dev->component,
                       "the register at 0x%03" HWADDR_PRIx
                       " takes no %u-bit access; aborted",
                       offset, 8 * size);
    }
    return size >= 4;
}

static const MemoryRegionOps coresight_registers_ops = {
    .read = coresight_registers_read,
    .write = coresight_registers_write,
    .endianness = DEVICE_LITTLE_ENDIAN,
    .valid = {.max_access_size = 8, .accepts = coresight_registers_accept},
    .impl = {.min_access_size = 4, .max_access_size = 4},
};

/* The devices that the outputs feed are realized already. */
static void coresight_device_realize(DeviceState *ds, Error **errp)
{
    CoreSightDevice *dev = CORESIGHT_DEVICE(ds);
    CsComponent *c = CORESIGHT_DEVICE_GET_CLASS(dev)->create(dev);

    c->name = dev->name;
    c->report = coresight_report;
    c->opaque = dev;
    dev->component = c;
    dev->errors = g_hash_table_new(NULL, NULL);
    qemu_mutex_init(&dev->errors_lock);

    for (unsigned i = 0; i < CS_MAX_OUTPUTS; i++) {
        if (dev->out[i]) {
            atb_connect(c, i, dev->out[i]->component, dev->out_port[i]);
        }
    }
    if (!CORESIGHT_DEVICE_GET_CLASS(dev)->is_in_cpu) {
        memory_region_init_io(&dev->registers, OBJECT(dev),
                              &coresight_registers_ops, dev, dev->name,
                              CS_BLOCK_SIZE);
        memory_region_add_subregion(get_system_memory(), dev->address,
                                    &dev->registers);
    }
    qemu_register_resettable(OBJECT(dev));
}

static void coresight_device_reset_hold(Object *obj, ResetType type)
{
    cs_reset(CORESIGHT_DEVICE(obj)->component);
}

static const Property coresight_device_properties[] = {
    DEFINE_PROP_STRING("name", CoreSightDevice, name),
    DEFINE_PROP_UINT64("address", CoreSightDevice, address, 0),
    DEFINE_PROP_LINK("out0", CoreSightDevice, out[0], TYPE_CORESIGHT_DEVICE,
                     CoreSightDevice *),
    DEFINE_PROP_LINK("out1", CoreSightDevice, out[1], TYPE_CORESIGHT_DEVICE,
                     CoreSightDevice *),
    DEFINE_PROP_UINT8("out0-port", CoreSightDevice, out_port[0], 0),
    DEFINE_PROP_UINT8("out1-port", CoreSightDevice, out_port[1], 0),
};

static void coresight_device_class_init(ObjectClass *oc, void *data)
{
    DeviceClass *dc = DEVICE_CLASS(oc);

    dc->realize = coresight_device_realize;
    /* Only the coresight device knows how to wire these. */
    dc->user_creatable = false;
    device_class_set_props(dc, coresight_device_properties);
    RESETTABLE_CLASS(oc)->phases.hold = coresight_device_reset_hold;
}

static const TypeInfo coresight_device_types[] = {
    {
        .name = TYPE_CORESIGHT_DEVICE,
        .parent = TYPE_DEVICE,
        .abstract = true,
        .instance_size = sizeof(CoreSightDevice),
        .class_size = sizeof(CoreSightDeviceClass),
        .class_init = coresight_device_class_init,
    },
};

DEFINE_TYPES(coresight_device_types)
