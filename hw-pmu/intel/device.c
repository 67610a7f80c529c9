/*
 * The icelake-pmu device: its properties, and the life of each CPU's PMU
 * through plugging, reset and migration.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "hw/qdev-properties.h"
#include "migration/vmstate.h"
#include "qapi/error.h"
#include "qemu/units.h"
#include "system/reset.h"
#include "system/tcg.h"

#include "hw-pmu/intel/device.h"
#include "hw-pmu/intel/msr.h"
#include "hw-pmu/intel/tsc.h"
#include "hw-pmu/timing-properties.h"

static const TimingGeometry icelake_geometry = {
    .size =
        {
            [TIMING_L1D] = 48 * KiB,
            [TIMING_L1I] = 32 * KiB,
            [TIMING_L2] = 512 * KiB,
            [TIMING_LLC] = 8 * MiB,
            [TIMING_DTLB] = 64,
            [TIMING_ITLB] = 128,
            [TIMING_STLB] = 2048,
        },
};

static int pre_save(void *opaque)
{
    X86Pmu *pmu = opaque;

    icelake_update(&pmu->core);
    return 0;
}

static int post_load(void *opaque, int version)
{
    X86Pmu *pmu = opaque;

    if (!icelake_is_consistent(&pmu->core)) {
        return -EINVAL;
    }
    icelake_decode(&pmu->core);
    icelake_restart(&pmu->core);
    retire_vcpu_replan(&pmu->vcpu);
    return 0;
}

static const VMStateDescription vmstate_threshold = {
    .name = TYPE_ICELAKE_PMU "/threshold",
    .fields =
        (const VMStateField[]){
            VMSTATE_UINT64(threshold.waiting, IcelakeCounter),
            VMSTATE_BOOL(threshold.was_met, IcelakeCounter),
            VMSTATE_END_OF_LIST(),
        },
};

static bool icelake_armed_needed(void *opaque)
{
    return ((X86Pmu *)opaque)->core.armed;
}

static const VMStateDescription vmstate_armed = {
    .name = TYPE_ICELAKE_PMU "/armed",
    .version_id = 1,
    .minimum_version_id = 1,
    .needed = icelake_armed_needed,
    .fields =
        (const VMStateField[]){
            VMSTATE_UINT64(core.armed, X86Pmu),
            VMSTATE_UINT64(core.retrying, X86Pmu),
            VMSTATE_END_OF_LIST(),
        },
};

/* The modelled caches and predictors stay behind, and start cold. */
static const VMStateDescription vmstate_pmu = {
    .name = TYPE_ICELAKE_PMU,
    .version_id = 1,
    .minimum_version_id = 1,
    .pre_save = pre_save,
    .post_load = post_load,
    .fields =
        (const VMStateField[]){
            VMSTATE_UINT64_ARRAY(core.regs.counter, X86Pmu, COUNTERS),
            VMSTATE_UINT64_ARRAY(core.regs.evtsel, X86Pmu, GENERAL_COUNTERS),
            VMSTATE_UINT64_ARRAY(core.regs.offcore_rsp, X86Pmu, 2),
            VMSTATE_UINT64(core.regs.fixed_ctrl, X86Pmu),
            VMSTATE_UINT64(core.regs.global_ctrl, X86Pmu),
            VMSTATE_UINT64(core.regs.global_status, X86Pmu),
            VMSTATE_UINT64(core.regs.debugctl, X86Pmu),
            VMSTATE_UINT64(core.regs.pebs_enable, X86Pmu),
            VMSTATE_UINT64(core.regs.pebs_data_cfg, X86Pmu),
            VMSTATE_UINT64(core.regs.pebs_ld_lat, X86Pmu),
            VMSTATE_UINT64(core.regs.pebs_frontend, X86Pmu),
            VMSTATE_UINT64(core.regs.ds_area, X86Pmu),
            VMSTATE_UINT64(core.regs.lbr_select, X86Pmu),
            VMSTATE_UINT64(core.regs.lbr_tos, X86Pmu),
            VMSTATE_UINT64_ARRAY(core.regs.lbr_from, X86Pmu, LBR_ENTRIES),
            VMSTATE_UINT64_ARRAY(core.regs.lbr_to, X86Pmu, LBR_ENTRIES),
            VMSTATE_UINT64_ARRAY(core.regs.lbr_info, X86Pmu, LBR_ENTRIES),
            VMSTATE_STRUCT_ARRAY(core.counters, X86Pmu, COUNTERS, 0,
                                 vmstate_threshold, IcelakeCounter),
            VMSTATE_UINT64_ARRAY(core.topdown.shares, X86Pmu, TOPDOWN_SHARES),
            VMSTATE_UINT64(core.overflowed, X86Pmu),
            VMSTATE_UINT64(core.skidding, X86Pmu),
            VMSTATE_UINT64(core.latched, X86Pmu),
            VMSTATE_UINT64(core.skid_left, X86Pmu),
            VMSTATE_END_OF_LIST(),
        },
    .subsections = (const VMStateDescription *const[]){&vmstate_armed, NULL},
};

/* Only a reset of the machine does this. As on silicon, INIT does not. */
static void reset(void *opaque)
{
    X86Pmu *pmu = opaque;

    icelake_reset(&pmu->core);
    retire_vcpu_replan(&pmu->vcpu);
}

static void attach(IcelakeDevice *s, CPUState *cpu)
{
    CPUX86State *env = cpu_env(cpu);
    X86Pmu *pmu = (X86Pmu *)env->pmu_space;

    QEMU_BUILD_BUG_ON(sizeof(*pmu) > sizeof(env->pmu_space));
    pmu->device = s;
    pmu->vcpu.cpu = cpu;
    pmu->vcpu.ops = &icelake_vcpu_ops;
    retire_init(&pmu->vcpu.retire, &s->geometry);
    pmu->core.host = &icelake_host;
    pmu->core.retire = &pmu->vcpu.retire;
    pmu->core.skid = s->pmi_skid;
    pmu->core.address_bits = cpu_x86_virtual_addr_width(env);
    reset(pmu);
    env->pmu = pmu;
    env->cpuid_level = MAX(env->cpuid_level, ICELAKE_LAST_LEAF);
    qemu_register_reset(reset, pmu);
    vmstate_register(NULL, X86_CPU(cpu)->apic_id, &vmstate_pmu, pmu);
}

static void cpu_plugged(DeviceListener *listener, DeviceState *dev)
{
    if (object_dynamic_cast(OBJECT(dev), TYPE_X86_CPU)) {
        attach(container_of(listener, IcelakeDevice, listener), CPU(dev));
    }
}

static void cpu_unplugged(DeviceListener *listener, DeviceState *dev)
{
    if (object_dynamic_cast(OBJECT(dev), TYPE_X86_CPU)) {
        X86Pmu *pmu = g_steal_pointer(&cpu_env(CPU(dev))->pmu);

        vmstate_unregister(NULL, &vmstate_pmu, pmu);
        qemu_unregister_reset(reset, pmu);
        retire_destroy(&pmu->vcpu.retire);
    }
}

static void icelake_realize(DeviceState *dev, Error **errp)
{
    IcelakeDevice *s = ICELAKE_PMU(dev);
    CPUState *cpu;

    if (!tcg_enabled() || !first_cpu) {
        error_setg(errp, TYPE_ICELAKE_PMU " needs a CPU that runs under TCG");
        return;
    }
    if (!IS_INTEL_CPU(cpu_env(first_cpu))) {
        error_setg(errp, TYPE_ICELAKE_PMU " needs an Intel CPU, such as "
                                          "-cpu Skylake-Client,model=126");
        return;
    }
    if (cpu_env(first_cpu)->pmu) {
        error_setg(errp, "a machine can have only one " TYPE_ICELAKE_PMU);
        return;
    }
    s->geometry.width = ICELAKE_WIDTH;
    s->cpuid.tsc_hz = tsc_measure_hz();
    s->unmodelled =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    CPU_FOREACH (cpu) {
        attach(s, cpu);
    }
    s->listener.realize = cpu_plugged;
    s->listener.unrealize = cpu_unplugged;
    device_listener_register(&s->listener);
}

static const Property icelake_properties[] = {
    DEFINE_PROP_UINT32("pmi-skid", IcelakeDevice, pmi_skid, 0),
    DEFINE_PROP_BOOL("hypervisor", IcelakeDevice, cpuid.hypervisor, true),
};

static void icelake_class_init(ObjectClass *class, void *data)
{
    DeviceClass *dc = DEVICE_CLASS(class);

    dc->desc = "Intel Ice Lake performance monitoring unit, for each CPU";
    dc->realize = icelake_realize;
    dc->hotpluggable = false;
    set_bit(DEVICE_CATEGORY_CPU, dc->categories);
    device_class_set_props(dc, icelake_properties);
    object_class_property_set_description(
        class, "pmi-skid", "Instructions from an overflow to its interrupt");
    object_class_property_set_description(
        class, "hypervisor", "Whether CPUID admits to a virtual machine");
    timing_add_properties(class, offsetof(IcelakeDevice, geometry),
                          &icelake_geometry);
}

static const TypeInfo icelake_types[] = {
    {
        .name = TYPE_ICELAKE_PMU,
        .parent = TYPE_DEVICE,
        .instance_size = sizeof(IcelakeDevice),
        .class_init = icelake_class_init,
    },
};

DEFINE_TYPES(icelake_types)
