/*
 * The coresight device. It gives a virt machine an ETM for each CPU, and the
 * links and sinks of one topology, and adds them to the device tree. The ete
 * device does the same with ETEs, which by default feed TRBEs instead.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "hw/arm/virt.h"
#include "hw/qdev-properties.h"
#include "qapi/error.h"
#include "qemu/error-report.h"
#include "qemu/units.h"
#include "system/runstate.h"
#include "system/system.h"

#include "hw-common/enum-property.h"
#include "hw-coresight/qemu/device.h"
#include "hw-coresight/topology.h"
#include "probe/arm/hooks.h"

OBJECT_DECLARE_SIMPLE_TYPE(CoreSight, CORESIGHT)

#define TYPE_ETE "ete"

/* A gap in virt's memory map. Each block has a 64 KiB page to itself. */
#define FIRST_ADDRESS 0x0b000000
#define ADDRESS_STRIDE 0x10000

#define MIN_RAM_SIZE (4 * KiB)
#define MAX_RAM_SIZE (16 * MiB)

/* Fewer bytes than this would not hold the packets that restart the trace. */
#define MIN_OVERFLOW_EVERY 128

struct CoreSight {
    DeviceState parent_obj;

    TopologyKind topology;
    uint64_t etf_size;
    bool scatter_gather;
    uint32_t overflow_every;
    char *truth_dir;
    bool topology_was_set;
    bool is_armv9, has_sources, has_trbes;

    CoreSightDevice *devices[TOPOLOGY_MAX_NODES];
    Truth *truth;
    Notifier exit;
};

static DeviceState *coresight_new_component(CoreSight *s, NodeKind kind,
                                            unsigned index)
{
    DeviceState *dev;

    switch (kind) {
    case NODE_ETM:
    case NODE_ETE:
        dev = qdev_new(kind == NODE_ETE ? TYPE_CORESIGHT_ETE
                                        : TYPE_CORESIGHT_ETM);
        object_property_set_link(OBJECT(dev), "cpu",
                                 OBJECT(qemu_get_cpu(index)), &error_abort);
        qdev_prop_set_uint32(dev, "overflow-every", s->overflow_every);
        return dev;
    case NODE_FUNNEL:
        return qdev_new(TYPE_CORESIGHT_FUNNEL);
    case NODE_REPLICATOR:
        return qdev_new(TYPE_CORESIGHT_REPLICATOR);
    case NODE_ETR:
        dev = qdev_new(TYPE_CORESIGHT_ETR);
        qdev_prop_set_bit(dev, "scatter-gather", s->scatter_gather);
        return dev;
    default:
        dev = qdev_new(kind == NODE_ETF ? TYPE_CORESIGHT_ETF
                                        : TYPE_CORESIGHT_ETB);
        qdev_prop_set_uint32(dev, "ram-size", s->etf_size);
        return dev;
    }
}

static void coresight_add_component(CoreSight *s, const Topology *topology,
                                    unsigned index)
{
    const TopologyNode *node = &topology->nodes[index];
    DeviceState *dev = coresight_new_component(s, node->kind, index);

    qdev_prop_set_string(dev, "name", node->name);
    qdev_prop_set_uint64(dev, "address",
                         FIRST_ADDRESS + index * ADDRESS_STRIDE);
    if (s->has_trbes) {
        qdev_prop_set_string(dev, "trbe",
                             topology->nodes[node->output[0].node].name);
    }
    for (unsigned i = 0; i < node->outputs && !s->has_trbes; i++) {
        g_autofree char *link = g_strdup_printf("out%u", i);
        g_autofree char *port = g_strdup_printf("out%u-port", i);

        object_property_set_link(OBJECT(dev), link,
                                 OBJECT(s->devices[node->output[i].node]),
                                 &error_abort);
        qdev_prop_set_uint8(dev, port, node->output[i].port);
    }
    object_property_add_child(OBJECT(s), node->name, OBJECT(dev));
    qdev_realize_and_unref(dev, NULL, &error_abort);
    s->devices[index] = CORESIGHT_DEVICE(dev);
}

static void coresight_finish_truth(Notifier *notifier, void *data)
{
    CoreSight *s = container_of(notifier, CoreSight, exit);
    g_autoptr(GError) error = NULL;

    /* After a fatal error the CPUs may still be writing. */
    if (!runstate_is_running() && !truth_finish(s->truth, &error)) {
        error_report("coresight: truth-dir: %s", error->message);
    }
}

static void coresight_record_truth(CoreSight *s, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        CoreSightDeviceClass *class = CORESIGHT_DEVICE_GET_CLASS(s->devices[i]);

        if (class->record) {
            class->record(s->devices[i], s->truth);
        }
    }
    s->exit.notify = coresight_finish_truth;
    qemu_add_exit_notifier(&s->exit);
}

static bool coresight_check_setup(const CoreSight *s, Error **errp)
{
    Object *machine = qdev_get_machine();
    bool has_etms = false;

    if (!object_dynamic_cast(machine, TYPE_VIRT_MACHINE) ||
        VIRT_MACHINE_GET_CLASS(machine)->no_cpu_topology) {
        error_setg(errp,
                   "coresight needs a virt machine, version 6.2 or later");
    } else if (!probe_arm_check_cpus(TYPE_CORESIGHT, errp)) {
        return false;
    } else if (object_resolve_path_type("", TYPE_CORESIGHT_ETM, &has_etms) ||
               has_etms) {
        error_setg(errp, "a machine has room for one coresight device");
    } else if (!is_power_of_2(s->etf_size) || s->etf_size < MIN_RAM_SIZE ||
               s->etf_size > MAX_RAM_SIZE) {
        error_setg(errp, "etf-size must be a power of two from 4K to 16M");
    } else if (s->overflow_every && s->overflow_every < MIN_OVERFLOW_EVERY) {
        error_setg(errp, "overflow-every must be 0, or at least %d",
                   MIN_OVERFLOW_EVERY);
    } else if (s->has_trbes && s->topology_was_set) {
        error_setg(errp, "a topology needs trbe=off");
    } else if (!s->has_sources && s->truth_dir && *s->truth_dir) {
        error_setg(errp, "truth-dir needs ete=on");
    } else {
        return true;
    }
    return false;
}

static void coresight_realize(DeviceState *dev, Error **errp)
{
    CoreSight *s = CORESIGHT(dev);
    MachineState *machine = MACHINE(qdev_get_machine());
    g_autoptr(GError) error = NULL;
    g_autofree Topology *topology = NULL;
    const char *name = s->has_trbes ? NULL : topology_names[s->topology];
    unsigned count;

    if (!coresight_check_setup(s, errp) || !s->has_sources) {
        return;
    }
    topology = (s->is_armv9 ? topology_new_armv9
                            : topology_new)(name, machine->smp.cpus, &error);
    if (topology && s->truth_dir && *s->truth_dir) {
        s->truth = truth_new(s->truth_dir, &error);
    }
    if (!topology || error) {
        error_setg(errp, "%s", error->message);
        return;
    }
    /* A TRBE is part of its ETE's device. Any other comes before its inputs. */
    count = s->has_trbes ? machine->smp.cpus : topology->count;
    for (unsigned i = count; i-- > 0;) {
        coresight_add_component(s, topology, i);
    }
    coresight_add_to_fdt(machine->fdt, s->devices, count);
    if (s->truth) {
        coresight_record_truth(s, count);
    }
}

static int coresight_get_topology(Object *obj, Error **errp)
{
    return CORESIGHT(obj)->topology;
}

static void coresight_set_topology(Object *obj, int value, Error **errp)
{
    CORESIGHT(obj)->topology = value;
    CORESIGHT(obj)->topology_was_set = true;
}

static const Property coresight_properties[] = {
    DEFINE_PROP_SIZE("etf-size", CoreSight, etf_size, 512 * KiB),
    DEFINE_PROP_BOOL("scatter-gather", CoreSight, scatter_gather, true),
    DEFINE_PROP_UINT32("overflow-every", CoreSight, overflow_every, 0),
    DEFINE_PROP_STRING("truth-dir", CoreSight, truth_dir),
};

static void coresight_class_init(ObjectClass *oc, void *data)
{
    static const char *const descriptions[][2] = {
        {"topology", "Which CPUs share an ETR: shared, cluster or percpu"},
        {"etf-size", "RAM in the ETF and in the ETB, in bytes"},
        {"scatter-gather", "Whether ETRs offer scatter-gather buffers"},
        {"overflow-every", "Bytes between injected ETM overflows, or 0"},
        {"truth-dir", "Folder for what each CPU ran and each sink received"},
    };
    DeviceClass *dc = DEVICE_CLASS(oc);

    dc->desc = "CoreSight trace: an ETM for each CPU, links and sinks";
    dc->realize = coresight_realize;
    dc->hotpluggable = false;
    set_bit(DEVICE_CATEGORY_MISC, dc->categories);
    device_class_set_props(dc, coresight_properties);
    enum_property_add(oc, "topology", topology_names, coresight_get_topology,
                      coresight_set_topology);
    for (size_t i = 0; i < ARRAY_SIZE(descriptions); i++) {
        object_class_property_set_description(oc, descriptions[i][0],
                                              descriptions[i][1]);
    }
}

static void coresight_init(Object *obj)
{
    CORESIGHT(obj)->topology_was_set = false; /* that was only its default */
    CORESIGHT(obj)->has_sources = true;
    CORESIGHT(obj)->is_armv9 = object_dynamic_cast(obj, TYPE_ETE);
}

static void ete_class_init(ObjectClass *oc, void *data)
{
    static const Property properties[] = {
        DEFINE_PROP_BOOL("ete", CoreSight, has_sources, true),
        DEFINE_PROP_BOOL("trbe", CoreSight, has_trbes, true),
    };

    DEVICE_CLASS(oc)->desc = "Armv9 trace: an ETE and a TRBE for each CPU";
    device_class_set_props(DEVICE_CLASS(oc), properties);
    object_class_property_set_description(oc, "ete",
                                          "Whether the CPUs have trace units");
    object_class_property_set_description(
        oc, "trbe", "Whether they trace into TRBEs, or else into a topology");
}

static const TypeInfo coresight_types[] = {
    {
        .name = TYPE_CORESIGHT,
        .parent = TYPE_DEVICE,
        .instance_size = sizeof(CoreSight),
        .instance_init = coresight_init,
        .class_init = coresight_class_init,
    },
    {
        .name = TYPE_ETE,
        .parent = TYPE_CORESIGHT,
        .class_init = ete_class_init,
    },
};

DEFINE_TYPES(coresight_types)
