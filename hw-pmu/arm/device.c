/*
 * The devices of Arm cores, such as -device pmuv3. One replaces the PMU of CPUs
 * with a PMUv3 that counts what they execute. It has no regions or lines of its
 * own, and its properties are those of hw-pmu/device.h.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "hw/boards.h"
#include "migration/vmstate.h"
#include "qapi/error.h"

#include "hw-pmu/arm/device.h"
#include "hw-pmu/arm/fdt.h"
#include "hw-pmu/cores.h"
#include "probe/arm/hooks.h"
#include "probe/probe.h"

static int pmuv3_pre_save(void *opaque)
{
    Pmuv3Cpu *s = opaque;

    pmuv3_count(&s->pmu);
    return 0;
}

static int pmuv3_post_load(void *opaque, int version_id)
{
    Pmuv3Cpu *s = opaque;

    /* An interrupt that was being held back comes now. */
    if (pmuv3_interrupt_level(&s->pmu) && !s->irq_level) {
        pmuv3_hold(&s->pmu, 1);
    }
    pmuv3_restart(&s->pmu);
    return 0;
}

static const VMStateField pmuv3_fields[] = {
    VMSTATE_BOOL(irq_level, Pmuv3Cpu),
    VMSTATE_UINT32(pmu.regs.pmcr, Pmuv3Cpu),
    VMSTATE_UINT32(pmu.regs.pmcnten, Pmuv3Cpu),
    VMSTATE_UINT32(pmu.regs.pminten, Pmuv3Cpu),
    VMSTATE_UINT32(pmu.regs.pmovs, Pmuv3Cpu),
    VMSTATE_UINT32(pmu.regs.mdcr_el2, Pmuv3Cpu),
    VMSTATE_UINT32(pmu.regs.undivided_cycles, Pmuv3Cpu),
    VMSTATE_UINT32_ARRAY(pmu.regs.pmevtyper, Pmuv3Cpu, PMUV3_COUNTERS),
    VMSTATE_UINT64_ARRAY(pmu.regs.pmevcntr, Pmuv3Cpu, PMUV3_COUNTERS),
    VMSTATE_END_OF_LIST(),
};

/* Every Arm core is saved under this name. */
static const VMStateDescription vmstate_pmuv3 = {
    .name = "pmuv3",
    .version_id = 1,
    .minimum_version_id = 1,
    .pre_save = pmuv3_pre_save,
    .post_load = pmuv3_post_load,
    .fields = pmuv3_fields,
};

static void pmuv3_device_attach(ArmPmu *device, CPUState *cpu)
{
    const Core *core = pmu_device_core(PMU_DEVICE(device));
    Pmuv3Cpu *s;

    probe_set_core(cpu, core, &PMU_DEVICE(device)->timing);
    s = pmuv3_attach(ARM_CPU(cpu), core);
    vmstate_register(NULL, cpu->cpu_index, &vmstate_pmuv3, s);
    if (ARM_PMU_GET_CLASS(device)->extend) {
        ARM_PMU_GET_CLASS(device)->extend(device, s);
    }
}

static void pmuv3_device_realize(DeviceState *dev, Error **errp)
{
    PmuDevice *device = PMU_DEVICE(dev);
    const ArmPmuClass *class = ARM_PMU_GET_CLASS(dev);
    const Core *core = pmu_device_core(device);
    CPUState *cpu;

    if (!probe_arm_check_cpus(core->device, errp)) {
        return;
    }
    if (!arm_feature(cpu_env(first_cpu), ARM_FEATURE_PMU)) {
        error_setg(errp, "%s needs CPUs with pmu=on", core->device);
        return;
    }
    if ((class->check && !class->check(ARM_PMU(dev), errp)) ||
        !pmu_device_claim_cpus(device, errp)) {
        return;
    }
    CPU_FOREACH (cpu) {
        if (pmu_device_covers(device, cpu)) {
            pmuv3_device_attach(ARM_PMU(dev), cpu);
        }
    }
    if (current_machine->fdt) {
        pmu_device_describe_caches(device, current_machine->fdt);
    }
}

static void pmuv3_device_class_init(ObjectClass *class, void *data)
{
    DEVICE_CLASS(class)->realize = pmuv3_device_realize;
}

static void pmuv3_device_register_types(void)
{
    static const TypeInfo info = {
        .name = TYPE_ARM_PMU,
        .parent = TYPE_PMU_DEVICE,
        .abstract = true,
        .class_size = sizeof(ArmPmuClass),
        .class_init = pmuv3_device_class_init,
    };

    type_register_static(&info);
    pmu_device_register_cores(TYPE_ARM_PMU, arm_cores);
}

type_init(pmuv3_device_register_types)
