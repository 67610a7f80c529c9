/*
 * The coresight-etb, coresight-etf and coresight-etr devices.
 *
 * Properties: ram-size, in bytes, for an ETB or ETF; scatter-gather, whether
 * the device tree offers that mode, for an ETR.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "hw/qdev-properties.h"
#include "migration/vmstate.h"
#include "system/device_tree.h"

#include "hw-common/ram.h"
#include "hw-coresight/qemu/device.h"
#include "hw-coresight/tmc.h"

#define TYPE_CORESIGHT_TMC "coresight-tmc"
OBJECT_DECLARE_SIMPLE_TYPE(TmcDevice, CORESIGHT_TMC)

struct TmcDevice {
    CoreSightDevice parent_obj;
    uint32_t ram_size;
    bool scatter_gather;
    Tmc tmc;
};

static bool tmc_read_ram(uint64_t address, void *data, size_t length)
{
    return ram_access(address, data, length, false);
}

static bool tmc_write_ram(uint64_t address, const void *data, size_t length)
{
    return ram_access(address, (void *)data, length, true);
}

static CsComponent *tmc_device_create(CoreSightDevice *dev)
{
    static const TmcBus system_ram = {tmc_read_ram, tmc_write_ram};
    TmcDevice *s = CORESIGHT_TMC(dev);

    if (object_dynamic_cast(OBJECT(dev), TYPE_CORESIGHT_ETR)) {
        tmc_init_etr(&s->tmc, &system_ram);
    } else if (object_dynamic_cast(OBJECT(dev), TYPE_CORESIGHT_ETF)) {
        tmc_init_embedded(&s->tmc, TMC_ETF, s->ram_size);
    } else {
        tmc_init_embedded(&s->tmc, TMC_ETB, s->ram_size);
    }
    return &s->tmc.component;
}

static void tmc_device_describe(CoreSightDevice *dev, void *fdt,
                                const char *node)
{
    if (CORESIGHT_TMC(dev)->scatter_gather) {
        qemu_fdt_setprop(fdt, node, "arm,scatter-gather", NULL, 0);
    }
}

static void tmc_device_record(CoreSightDevice *dev, Truth *truth)
{
    Tmc *tmc = &CORESIGHT_TMC(dev)->tmc;

    tmc->tap = truth_frames;
    tmc->tap_opaque = truth_add_sink(truth, tmc->component.name);
}

static int tmc_post_load(void *opaque, int version_id)
{
    return tmc_state_loaded(&CORESIGHT_TMC(opaque)->tmc) ? 0 : -EINVAL;
}

static bool tmc_peak_level_needed(void *opaque)
{
    return CORESIGHT_TMC(opaque)->tmc.state.peak_level;
}

static const VMStateDescription vmstate_tmc_peak_level = {
    .name = TYPE_CORESIGHT_TMC "/peak-level",
    .version_id = 1,
    .minimum_version_id = 1,
    .needed = tmc_peak_level_needed,
    .fields =
        (const VMStateField[]){
            VMSTATE_UINT32(tmc.state.peak_level, TmcDevice),
            VMSTATE_END_OF_LIST(),
        },
};

static const VMStateField tmc_fields[] = {
    VMSTATE_UINT32(tmc.component.claim, TmcDevice),
    VMSTATE_UINT32(tmc.state.rsz, TmcDevice),
    VMSTATE_UINT32(tmc.state.trg, TmcDevice),
    VMSTATE_UINT32(tmc.state.ctl, TmcDevice),
    VMSTATE_UINT32(tmc.state.mode, TmcDevice),
    VMSTATE_UINT32(tmc.state.bufwm, TmcDevice),
    VMSTATE_UINT32(tmc.state.axictl, TmcDevice),
    VMSTATE_UINT32(tmc.state.ffcr, TmcDevice),
    VMSTATE_UINT32(tmc.state.pscr, TmcDevice),
    VMSTATE_UINT64(tmc.state.rrp, TmcDevice),
    VMSTATE_UINT64(tmc.state.rwp, TmcDevice),
    VMSTATE_UINT64(tmc.state.dba, TmcDevice),
    VMSTATE_BOOL(tmc.state.running, TmcDevice),
    VMSTATE_BOOL(tmc.state.full, TmcDevice),
    VMSTATE_BOOL(tmc.state.memory_error, TmcDevice),
    VMSTATE_BOOL(tmc.state.lap_unread, TmcDevice),
    VMSTATE_BOOL(tmc.state.last_page, TmcDevice),
    VMSTATE_UINT64(tmc.state.next_entry, TmcDevice),
    VMSTATE_UINT8_ARRAY(tmc.state.formatter.frame, TmcDevice, FRAME_SIZE),
    VMSTATE_UINT8(tmc.state.formatter.used, TmcDevice),
    VMSTATE_UINT8(tmc.state.formatter.id, TmcDevice),
    VMSTATE_UINT32_EQUAL(tmc.ram_size, TmcDevice, "ram-size must match"),
    VMSTATE_VBUFFER_UINT32(tmc.ram, TmcDevice, 0, NULL, tmc.ram_size),
    VMSTATE_END_OF_LIST(),
};

static const VMStateDescription vmstate_tmc = {
    .name = TYPE_CORESIGHT_TMC,
    .version_id = 1,
    .minimum_version_id = 1,
    .post_load = tmc_post_load,
    .fields = tmc_fields,
    .subsections =
        (const VMStateDescription *const[]){&vmstate_tmc_peak_level, NULL},
};

static void tmc_class_init(ObjectClass *oc, void *data)
{
    CoreSightDeviceClass *class = CORESIGHT_DEVICE_CLASS(oc);

    DEVICE_CLASS(oc)->vmsd = &vmstate_tmc;
    class->compatible = "arm,coresight-tmc";
    class->create = tmc_device_create;
    class->describe = tmc_device_describe;
    class->record = tmc_device_record;
}

static void tmc_embedded_class_init(ObjectClass *oc, void *data)
{
    static const Property properties[] = {
        DEFINE_PROP_UINT32("ram-size", TmcDevice, ram_size, 0),
    };

    device_class_set_props(DEVICE_CLASS(oc), properties);
}

static void tmc_etr_class_init(ObjectClass *oc, void *data)
{
    static const Property properties[] = {
        DEFINE_PROP_BOOL("scatter-gather", TmcDevice, scatter_gather, true),
    };

    device_class_set_props(DEVICE_CLASS(oc), properties);
}

static const TypeInfo tmc_device_types[] = {
    {
        .name = TYPE_CORESIGHT_TMC,
        .parent = TYPE_CORESIGHT_DEVICE,
        .abstract = true,
        .instance_size = sizeof(TmcDevice),
        .class_init = tmc_class_init,
    },
    {
        .name = TYPE_CORESIGHT_ETB,
        .parent = TYPE_CORESIGHT_TMC,
        .class_init = tmc_embedded_class_init,
    },
    {
        .name = TYPE_CORESIGHT_ETF,
        .parent = TYPE_CORESIGHT_TMC,
        .class_init = tmc_embedded_class_init,
    },
    {
        .name = TYPE_CORESIGHT_ETR,
        .parent = TYPE_CORESIGHT_TMC,
        .class_init = tmc_etr_class_init,
    },
};

DEFINE_TYPES(tmc_device_types)
