/*
 * The properties that all PMU devices have, and a QOM type for each core.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "hw/boards.h"
#include "hw/core/cpu.h"
#include "hw/qdev-properties.h"
#include "qapi/error.h"
#include "qapi/visitor.h"

#include "cpu-model/timing.h"
#include "hw-pmu/device.h"

static const struct {
    const char *name;
    const char *description;
} size_properties[TIMING_STORES] = {
    [TIMING_L1D] = {"l1d-size", "Modelled first-level data cache, in bytes"},
    [TIMING_L1I] = {"l1i-size", "Modelled instruction cache, in bytes"},
    [TIMING_L2] = {"l2-size", "Modelled second-level cache, in bytes"},
    [TIMING_LLC] = {"llc-size", "Modelled last-level cache, in bytes"},
    [TIMING_DTLB] = {"dtlb-entries", "Pages in the modelled data TLB"},
    [TIMING_ITLB] = {"itlb-entries", "Pages in the modelled instruction TLB"},
    [TIMING_STLB] = {"stlb-entries", "Pages in the modelled second-level TLB"},
};

static void pmu_device_get_size(Object *obj, Visitor *v, const char *name,
                                void *store, Error **errp)
{
    visit_type_size(
        v, name, &PMU_DEVICE(obj)->timing.size[GPOINTER_TO_INT(store)], errp);
}

static void pmu_device_set_size(Object *obj, Visitor *v, const char *name,
                                void *store, Error **errp)
{
    const char *rule;
    uint64_t size;

    if (DEVICE(obj)->realized) {
        qdev_prop_set_after_realize(DEVICE(obj), name, errp);
        return;
    }
    if (!visit_type_size(v, name, &size, errp)) {
        return;
    }
    rule = timing_check_size(GPOINTER_TO_INT(store), size);
    if (rule) {
        error_setg(errp, "%s %s", name, rule);
        return;
    }
    PMU_DEVICE(obj)->timing.size[GPOINTER_TO_INT(store)] = size;
}

bool pmu_device_covers(const PmuDevice *device, const CPUState *cpu)
{
    return cpu->cpu_index >= device->first && cpu->cpu_index <= device->last;
}

bool pmu_device_claim_cpus(PmuDevice *device, Error **errp)
{
    static GSList *claimed;
    unsigned cpus = MACHINE(qdev_get_machine())->smp.max_cpus;

    if (device->first > device->last || device->first >= cpus) {
        error_setg(errp,
                   "first-cpu must be at most last-cpu, and below %u, which is "
                   "the number of CPUs",
                   cpus);
        return false;
    }
    for (GSList *item = claimed; item; item = item->next) {
        PmuDevice *other = item->data;

        if (device->first <= other->last && other->first <= device->last) {
            error_setg(errp,
                       "CPU %u can have only one %s or other PMU; give each "
                       "device its own first-cpu and last-cpu",
                       MAX(device->first, other->first),
                       pmu_device_core(other)->device);
            return false;
        }
    }
    claimed = g_slist_prepend(claimed, device);
    return true;
}

static void pmu_device_init(Object *obj)
{
    PMU_DEVICE(obj)->timing = *pmu_device_core(PMU_DEVICE(obj))->timing;
}

static void pmu_device_core_class_init(ObjectClass *class, void *data)
{
    const Core *core = data;

    PMU_DEVICE_CLASS(class)->core = core;
    DEVICE_CLASS(class)->desc = core->description;
    for (TimingStore store = 0; store < TIMING_STORES; store++) {
        const char *name = size_properties[store].name;
        ObjectProperty *property = object_class_property_add(
            class, name, "size", pmu_device_get_size, pmu_device_set_size, NULL,
            GINT_TO_POINTER(store));

        object_property_set_default_uint(property, core->timing->size[store]);
        object_class_property_set_description(
            class, name, size_properties[store].description);
    }
}

void pmu_device_register_cores(const char *parent, const Core *const *cores)
{
    for (; *cores; cores++) {
        type_register_static(&(TypeInfo){
            .name = (*cores)->device,
            .parent = parent,
            .class_init = pmu_device_core_class_init,
            .class_data = (void *)*cores,
        });
    }
}

static const Property pmu_device_properties[] = {
    DEFINE_PROP_UINT32("first-cpu", PmuDevice, first, 0),
    DEFINE_PROP_UINT32("last-cpu", PmuDevice, last, UINT16_MAX),
    DEFINE_PROP_BOOL("in-order", PmuDevice, timing.in_order, false),
};

static void pmu_device_class_init(ObjectClass *class, void *data)
{
    DeviceClass *dc = DEVICE_CLASS(class);

    dc->hotpluggable = false;
    set_bit(DEVICE_CATEGORY_CPU, dc->categories);
    device_class_set_props(dc, pmu_device_properties);
    object_class_property_set_description(class, "first-cpu",
                                          "The first CPU that has this PMU");
    object_class_property_set_description(class, "last-cpu",
                                          "The last CPU that has this PMU");
    object_class_property_set_description(
        class, "in-order", "Model a crude in-order core, which is faster");
}

static const TypeInfo pmu_device_types[] = {
    {
        .name = TYPE_PMU_DEVICE,
        .parent = TYPE_DEVICE,
        .abstract = true,
        .instance_size = sizeof(PmuDevice),
        .instance_init = pmu_device_init,
        .class_size = sizeof(PmuDeviceClass),
        .class_init = pmu_device_class_init,
    },
};

DEFINE_TYPES(pmu_device_types)
