/*
 * The timing model's sizes as properties of a device.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "hw/qdev-properties.h"
#include "qapi/error.h"
#include "qapi/visitor.h"

#include "hw-pmu/timing-properties.h"

static const struct {
    const char *name;
    const char *description;
} properties[TIMING_STORES] = {
    [TIMING_L1D] = {"l1d-size", "Modelled first-level data cache, in bytes"},
    [TIMING_L1I] = {"l1i-size", "Modelled instruction cache, in bytes"},
    [TIMING_L2] = {"l2-size", "Modelled second-level cache, in bytes"},
    [TIMING_LLC] = {"llc-size", "Modelled last-level cache, in bytes"},
    [TIMING_DTLB] = {"dtlb-entries", "Pages in the modelled data TLB"},
    [TIMING_ITLB] = {"itlb-entries", "Pages in the modelled instruction TLB"},
    [TIMING_STLB] = {"stlb-entries", "Pages in the modelled second-level TLB"},
};

static TimingStore store_named(const char *name)
{
    TimingStore store = 0;

    while (!g_str_equal(properties[store].name, name)) {
        store++;
    }
    return store;
}

static uint64_t *size_field(Object *obj, const char *name, void *offset)
{
    TimingGeometry *geometry = (void *)obj + GPOINTER_TO_SIZE(offset);

    return &geometry->size[store_named(name)];
}

static void get_size(Object *obj, Visitor *v, const char *name, void *offset,
                     Error **errp)
{
    visit_type_size(v, name, size_field(obj, name, offset), errp);
}

static void set_size(Object *obj, Visitor *v, const char *name, void *offset,
                     Error **errp)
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
    rule = timing_check_size(store_named(name), size);
    if (rule) {
        error_setg(errp, "%s %s", name, rule);
        return;
    }
    *size_field(obj, name, offset) = size;
}

void timing_add_properties(ObjectClass *class, size_t offset,
                           const TimingGeometry *defaults)
{
    for (TimingStore store = 0; store < TIMING_STORES; store++) {
        const char *name = properties[store].name;
        ObjectProperty *property =
            object_class_property_add(class, name, "size", get_size, set_size,
                                      NULL, GSIZE_TO_POINTER(offset));

        object_property_set_default_uint(property, defaults->size[store]);
        object_class_property_set_description(class, name,
                                              properties[store].description);
    }
}
