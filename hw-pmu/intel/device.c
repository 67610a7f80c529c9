/*
 * The devices of Intel cores: their properties, and the life of each CPU's PMU
 * through plugging and reset.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "hw/boards.h"
#include "hw/qdev-properties.h"
#include "migration/vmstate.h"
#include "qapi/error.h"
#include "qemu/error-report.h"
#include "system/reset.h"
#include "system/runstate.h"
#include "system/system.h"
#include "system/tcg.h"

#include "hw-pmu/cores.h"
#include "hw-pmu/intel/device.h"
#include "hw-pmu/intel/tsc.h"
#include "probe/probe.h"

#define TYPE_INTEL_HYBRID_PMU "intel-hybrid-pmu"

#define MIN_OVERFLOW_EVERY 128
#define HALF_OF_THE_CPUS UINT32_MAX

static bool intel_device_read_code(void *cpu, uint64_t address, void *data,
                                   size_t length)
{
    return cpu_memory_rw_debug(cpu, address, data, length, false) == 0;
}

static const IntelCore *intel_device_core(IntelDevice *device)
{
    return container_of(pmu_device_core(PMU_DEVICE(device)), IntelCore, core);
}

/* An E-core keeps its own sizes, but for that of the cache that all share. */
static const IntelCore *intel_device_set_core(IntelDevice *device,
                                              CPUState *cpu)
{
    const IntelCore *core = intel_device_core(device);
    const CoreTiming *given = &PMU_DEVICE(device)->timing;
    CoreTiming timing = *given;

    if (cpu->cpu_index >= device->first_e_core) {
        core = intel_small_core(core);
        timing = *core->core.timing;
        timing.in_order = given->in_order;
        timing.size[TIMING_LLC] = given->size[TIMING_LLC];
    }
    probe_set_core(cpu, &core->core, &timing);
    return core;
}

static void intel_device_attach(IntelDevice *device, CPUState *cpu)
{
    const IntelCore *core = intel_device_set_core(device, cpu);
    CPUX86State *env = cpu_env(cpu);
    IntelCpu *s = g_new(IntelCpu, 1);

    *s = (IntelCpu){
        .pmu.core = core,
        .pmu.least = device->e_cores
                         ? intel_small_core(intel_device_core(device))
                         : NULL,
        .pmu.host = &intel_host,
        .pmu.units = probe_units(cpu),
        .pmu.skid = device->pmi_skid,
        .pmu.address_bits = cpu_x86_virtual_addr_width(env),
        .pmu.physical_bits = X86_CPU(cpu)->phys_bits,
        .pmu.has_bts = device->bts,
        .pmu.has_pt = device->pt,
        .pmu.overflow_every = device->overflow_every,
        .registers.ops = &intel_register_ops,
        .device = device,
        .cpu = cpu,
    };
    if (device->truth) {
        s->pmu.truth = pt_truth_cpu(device->truth, cpu->cpu_index,
                                    intel_device_read_code, cpu);
    }
    intel_pmu_init(&s->pmu);
    probe_x86_add_registers(cpu, &s->registers);
    env->cpuid_level = MAX(env->cpuid_level, intel_last_leaf(core));
    vmstate_register(NULL, X86_CPU(cpu)->apic_id, &vmstate_intel_cpu, s);
    device->cpus = g_slist_append(device->cpus, s);
}

static void intel_device_plugged(DeviceListener *listener, DeviceState *dev)
{
    IntelDevice *device = container_of(listener, IntelDevice, listener);

    if (object_dynamic_cast(OBJECT(dev), TYPE_X86_CPU) &&
        pmu_device_covers(PMU_DEVICE(device), CPU(dev))) {
        intel_device_attach(device, CPU(dev));
    }
}

static void intel_device_unplugged(DeviceListener *listener, DeviceState *dev)
{
    IntelDevice *device = container_of(listener, IntelDevice, listener);

    for (GSList *item = device->cpus; item; item = item->next) {
        IntelCpu *s = item->data;

        if (DEVICE(s->cpu) == dev) {
            device->cpus = g_slist_delete_link(device->cpus, item);
            vmstate_unregister(NULL, &vmstate_intel_cpu, s);
            probe_release(s->cpu);
            g_free(s);
            return;
        }
    }
}

/* Only a reset of the machine does this. As on silicon, INIT does not. */
static void intel_device_reset_hold(Object *obj, ResetType type)
{
    for (GSList *item = INTEL_PMU(obj)->cpus; item; item = item->next) {
        intel_pmu_reset(&((IntelCpu *)item->data)->pmu);
    }
}

static void intel_device_finish_truth(Notifier *notifier, void *data)
{
    IntelDevice *device = container_of(notifier, IntelDevice, exit);
    g_autoptr(GError) error = NULL;

    /* After a fatal error the CPUs may still be writing. */
    if (!runstate_is_running() && !pt_truth_finish(device->truth, &error)) {
        error_report("%s: truth-dir: %s", object_get_typename(OBJECT(device)),
                     error->message);
    }
}

static bool intel_device_set_up_trace(IntelDevice *device, Error **errp)
{
    bool wants_truth = device->truth_dir && *device->truth_dir;
    g_autoptr(GError) error = NULL;

    if (!device->pt && (wants_truth || device->overflow_every)) {
        error_setg(errp, "trace truth and overflow-every need pt=on");
        return false;
    }
    if (device->overflow_every && device->overflow_every < MIN_OVERFLOW_EVERY) {
        error_setg(errp, "overflow-every must be 0, or at least %d",
                   MIN_OVERFLOW_EVERY);
        return false;
    }
    if (!wants_truth) {
        return true;
    }
    device->truth = pt_truth_new(device->truth_dir, &error);
    if (!device->truth) {
        error_setg(errp, "%s", error->message);
        return false;
    }
    device->exit.notify = intel_device_finish_truth;
    qemu_add_exit_notifier(&device->exit);
    return true;
}

/* The kind follows from a CPU's index, so it outlasts hotplug. */
static bool intel_device_choose_kinds(IntelDevice *device, Error **errp)
{
    const PmuDevice *range = PMU_DEVICE(device);
    unsigned end =
        MIN(range->last + 1ull, MACHINE(qdev_get_machine())->smp.max_cpus);
    unsigned cpus = end - range->first;

    if (device->e_cores == HALF_OF_THE_CPUS) {
        device->e_cores = cpus / 2;
    } else if (device->e_cores > cpus) {
        error_setg(errp, "e-cores is %u, but there are only %u CPUs",
                   device->e_cores, cpus);
        return false;
    }
    device->first_e_core = end - device->e_cores;
    return true;
}

static void intel_device_realize(DeviceState *dev, Error **errp)
{
    IntelDevice *device = INTEL_PMU(dev);
    const char *name = object_get_typename(OBJECT(dev));
    CPUState *cpu;

    if (!tcg_enabled() || !first_cpu) {
        error_setg(errp, "%s needs a CPU that runs under TCG", name);
        return;
    }
    if (!IS_INTEL_CPU(cpu_env(first_cpu))) {
        error_setg(errp, "%s needs an Intel CPU, such as that of its board",
                   name);
        return;
    }
    if (!intel_device_set_up_trace(device, errp) ||
        !pmu_device_claim_cpus(PMU_DEVICE(dev), errp) ||
        !intel_device_choose_kinds(device, errp)) {
        return;
    }
    device->cpuid.tsc_hz = tsc_get_hz();
    device->listener.realize = intel_device_plugged;
    device->listener.unrealize = intel_device_unplugged;
    CPU_FOREACH (cpu) {
        intel_device_plugged(&device->listener, DEVICE(cpu));
    }
    device_listener_register(&device->listener);
    /* The device is on no bus, through which a reset could reach it. */
    qemu_register_resettable(OBJECT(dev));
}

static const Property intel_device_properties[] = {
    DEFINE_PROP_UINT32("pmi-skid", IntelDevice, pmi_skid, 0),
    DEFINE_PROP_BOOL("hypervisor", IntelDevice, cpuid.hypervisor, true),
    DEFINE_PROP_BOOL("pt", IntelDevice, pt, true),
    DEFINE_PROP_BOOL("bts", IntelDevice, bts, true),
    DEFINE_PROP_UINT32("overflow-every", IntelDevice, overflow_every, 0),
    DEFINE_PROP_STRING("truth-dir", IntelDevice, truth_dir),
};

static void intel_device_class_init(ObjectClass *class, void *data)
{
    static const char *const descriptions[][2] = {
        {"pmi-skid", "Instructions from an overflow to its interrupt"},
        {"hypervisor", "Whether CPUID admits to a virtual machine"},
        {"pt", "Whether the CPUs have Processor Trace"},
        {"bts", "Whether the CPUs have the branch trace store"},
        {"overflow-every", "Bytes between injected trace overflows, or 0"},
        {"truth-dir", "Folder for what each CPU ran and traced"},
    };

    DEVICE_CLASS(class)->realize = intel_device_realize;
    RESETTABLE_CLASS(class)->phases.hold = intel_device_reset_hold;
    device_class_set_props(DEVICE_CLASS(class), intel_device_properties);
    for (size_t i = 0; i < ARRAY_SIZE(descriptions); i++) {
        object_class_property_set_description(class, descriptions[i][0],
                                              descriptions[i][1]);
    }
}

static void intel_hybrid_class_init(ObjectClass *class, void *data)
{
    static const Property properties[] = {
        DEFINE_PROP_UINT32("e-cores", IntelDevice, e_cores, HALF_OF_THE_CPUS),
    };

    device_class_set_props(DEVICE_CLASS(class), properties);
    object_class_property_set_description(
        class, "e-cores",
        "How many of the last CPUs are E-cores; half if unset");
}

static void intel_device_register_types(void)
{
    static const TypeInfo infos[] = {
        {
            .name = TYPE_INTEL_PMU,
            .parent = TYPE_PMU_DEVICE,
            .abstract = true,
            .instance_size = sizeof(IntelDevice),
            .class_init = intel_device_class_init,
        },
        {
            .name = TYPE_INTEL_HYBRID_PMU,
            .parent = TYPE_INTEL_PMU,
            .abstract = true,
            .class_init = intel_hybrid_class_init,
        },
    };

    type_register_static_array(infos, ARRAY_SIZE(infos));
    for (const Core *const *core = intel_cores; *core; core++) {
        pmu_device_register_cores((*core)->small ? TYPE_INTEL_HYBRID_PMU
                                                 : TYPE_INTEL_PMU,
                                  (const Core *[]){*core, NULL});
    }
}

type_init(intel_device_register_types)
