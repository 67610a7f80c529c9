/*
 * The pmuv3 device. It replaces the PMU of every CPU with one that counts what
 * the CPU executes. The properties size the timing model's caches and TLBs;
 * the defaults are a Neoverse N1's.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "hw/qdev-core.h"
#include "migration/vmstate.h"
#include "qapi/error.h"
#include "qemu/units.h"

#include "hw-pmu/arm/sysregs.h"
#include "probe/arm/probe.h"
#include "hw-pmu/timing-properties.h"

#define TYPE_PMUV3 "pmuv3"
OBJECT_DECLARE_SIMPLE_TYPE(Pmuv3Device, PMUV3)

struct Pmuv3Device {
    DeviceState parent_obj;
    TimingGeometry geometry;
};

static const TimingGeometry neoverse_n1 = {
    .width = 4,
    .size[TIMING_L1D] = 64 * KiB,
    .size[TIMING_L1I] = 64 * KiB,
    .size[TIMING_L2] = 1 * MiB,
    .size[TIMING_LLC] = 8 * MiB,
    .size[TIMING_DTLB] = 48,
    .size[TIMING_ITLB] = 48,
    .size[TIMING_STLB] = 1280,
};

static int pmu_pre_save(void *opaque)
{
    PmuCpu *s = opaque;

    pmuv3_count(&s->pmu);
    return 0;
}

static int pmu_post_load(void *opaque, int version_id)
{
    PmuCpu *s = opaque;

    /* An interrupt that was being held back comes now. */
    if (pmuv3_interrupt_level(&s->pmu) && !s->irq_level) {
        pmuv3_hold(&s->pmu, 1);
    }
    pmuv3_restart(&s->pmu);
    retire_vcpu_replan(&s->vcpu);
    return 0;
}

static const VMStateField pmu_fields[] = {
    VMSTATE_BOOL(irq_level, PmuCpu),
    VMSTATE_UINT32(pmu.pmcr, PmuCpu),
    VMSTATE_UINT32(pmu.enabled, PmuCpu),
    VMSTATE_UINT32(pmu.interrupts, PmuCpu),
    VMSTATE_UINT32(pmu.overflows, PmuCpu),
    VMSTATE_UINT32(pmu.mdcr_el2, PmuCpu),
    VMSTATE_UINT32(pmu.undivided_cycles, PmuCpu),
    VMSTATE_UINT32_ARRAY(pmu.types, PmuCpu, PMUV3_COUNTERS),
    VMSTATE_UINT64_ARRAY(pmu.values, PmuCpu, PMUV3_COUNTERS),
    VMSTATE_END_OF_LIST(),
};

static const VMStateDescription vmstate_pmu = {
    .name = TYPE_PMUV3,
    .version_id = 1,
    .minimum_version_id = 1,
    .pre_save = pmu_pre_save,
    .post_load = pmu_post_load,
    .fields = pmu_fields,
};

static void pmuv3_realize(DeviceState *dev, Error **errp)
{
    TimingGeometry *geometry = &PMUV3(dev)->geometry;
    CPUState *cs;

    if (!probe_check_cpus(TYPE_PMUV3, errp)) {
        return;
    }
    if (!arm_feature(cpu_env(first_cpu), ARM_FEATURE_PMU)) {
        error_setg(errp, "pmuv3 needs CPUs with pmu=on");
        return;
    }
    if (cpu_env(first_cpu)->probe.retire) {
        error_setg(errp, "a machine has room for one pmuv3 device");
        return;
    }
    geometry->width = neoverse_n1.width;
    CPU_FOREACH (cs) {
        PmuCpu *s = (PmuCpu *)cpu_env(cs)->probe.space;

        QEMU_BUILD_BUG_ON(sizeof(*s) > sizeof(cpu_env(cs)->probe.space));
        pmu_cpu_attach(s, ARM_CPU(cs), geometry);
        vmstate_register(NULL, cs->cpu_index, &vmstate_pmu, s);
    }
}

static void pmuv3_class_init(ObjectClass *oc, void *data)
{
    DeviceClass *dc = DEVICE_CLASS(oc);

    dc->desc = "Arm PMUv3 with exact counts and a timing model, for each CPU";
    dc->realize = pmuv3_realize;
    dc->hotpluggable = false;
    set_bit(DEVICE_CATEGORY_MISC, dc->categories);
    timing_add_properties(oc, offsetof(Pmuv3Device, geometry), &neoverse_n1);
}

static const TypeInfo types[] = {
    {
        .name = TYPE_PMUV3,
        .parent = TYPE_DEVICE,
        .instance_size = sizeof(Pmuv3Device),
        .class_init = pmuv3_class_init,
    },
};

DEFINE_TYPES(types)
