/*
 * The devices of Armv9 cores, such as -device neoverse-n2-pmu. Each gives CPUs
 * SPE and BRBE beside their PMUv3.
 *
 * Properties, beside those of hw-pmu/device.h:
 *  + "pmu", "spe", "brbe": whether the guest finds each of the three
 *  + "spe-seed": where the jitter of SPE's intervals starts
 *  + "brbe-records": 8, 16, 32 or 64
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "hw/boards.h"
#include "hw/qdev-properties.h"
#include "qapi/error.h"
#include "system/device_tree.h"

#include <libfdt.h>

#include "hw-common/arm/feature.h"
#include "cpu-features.h"

#include "hw-pmu/arm/armv9-cpu.h"
#include "hw-pmu/arm/device.h"
#include "hw-pmu/cores.h"

#define TYPE_ARMV9_PMU "armv9-pmu"
OBJECT_DECLARE_SIMPLE_TYPE(Armv9Pmu, ARMV9_PMU)

#define LEAST_BRBE_RECORDS 8

struct Armv9Pmu {
    ArmPmu parent_obj;
    bool pmu, spe, brbe;
    uint32_t spe_seed;
    uint32_t brbe_records;
};

static bool armv9_device_check(ArmPmu *device, Error **errp)
{
    const Armv9Pmu *s = ARMV9_PMU(device);
    const PmuDevice *range = PMU_DEVICE(device);
    const char *name = pmu_device_core(PMU_DEVICE(device))->device;
    bool covers_all =
        range->first == 0 && range->last + 1 >= current_machine->smp.max_cpus;

    if (!cpu_isar_feature(any_pmuv3p4, ARM_CPU(first_cpu))) {
        error_setg(errp, "%s needs CPUs with PMUv3.4, such as neoverse-n2",
                   name);
    } else if (!is_power_of_2(s->brbe_records) ||
               s->brbe_records < LEAST_BRBE_RECORDS ||
               s->brbe_records > BRBE_MAX_RECORDS) {
        error_setg(errp, "brbe-records must be 8, 16, 32 or 64");
    } else if (!covers_all && (s->spe || s->brbe || !s->pmu)) {
        error_setg(errp,
                   "%s can leave out CPUs only with pmu=on, spe=off and "
                   "brbe=off",
                   name);
    } else {
        return cpu_buffer_check_machine(name, errp);
    }
    return false;
}

/* perf's TopDown formulas take the slots in a cycle from PMMIR_EL1. */
static void armv9_device_set_slots(ARMCPU *cpu, unsigned slots)
{
    uint32_t key = ENCODE_AA64_CP_REG(CP_REG_ARM64_SYSREG_CP, 9, 14, 3, 0, 6);

    ((ARMCPRegInfo *)get_arm_cp_reginfo(cpu->cp_regs, key))->resetvalue = slots;
}

static void armv9_device_extend(ArmPmu *device, Pmuv3Cpu *cpu)
{
    const Armv9Pmu *s = ARMV9_PMU(device);
    Armv9Cpu *extended = armv9_attach(cpu);

    armv9_device_set_slots(cpu->cpu, PMU_DEVICE(device)->timing.width);
    if (s->spe) {
        armv9_add_spe(extended, s->spe_seed);
    }
    if (s->brbe) {
        armv9_add_brbe(extended, s->brbe_records);
    }
    if (!s->pmu) {
        arm_advertise(cpu->cpu, R_ID_AA64DFR0_PMUVER_MASK, 0);
        if (fdt_path_offset(current_machine->fdt, "/pmu") >= 0) {
            qemu_fdt_nop_node(current_machine->fdt, "/pmu");
        }
    }
}

static const Property armv9_device_properties[] = {
    DEFINE_PROP_BOOL("pmu", Armv9Pmu, pmu, true),
    DEFINE_PROP_BOOL("spe", Armv9Pmu, spe, true),
    DEFINE_PROP_UINT32("spe-seed", Armv9Pmu, spe_seed, 1),
    DEFINE_PROP_BOOL("brbe", Armv9Pmu, brbe, true),
    DEFINE_PROP_UINT32("brbe-records", Armv9Pmu, brbe_records,
                       BRBE_BANK_RECORDS),
};

static void armv9_device_class_init(ObjectClass *class, void *data)
{
    static const char *const descriptions[][2] = {
        {"pmu", "Whether the guest finds the counters"},
        {"spe", "Whether the CPUs have statistical profiling"},
        {"spe-seed", "The seed of its jitter"},
        {"brbe", "Whether the CPUs have a branch record buffer"},
        {"brbe-records", "Its size: 8, 16, 32 or 64"},
    };

    ARM_PMU_CLASS(class)->check = armv9_device_check;
    ARM_PMU_CLASS(class)->extend = armv9_device_extend;
    device_class_set_props(DEVICE_CLASS(class), armv9_device_properties);
    for (size_t i = 0; i < ARRAY_SIZE(descriptions); i++) {
        object_class_property_set_description(class, descriptions[i][0],
                                              descriptions[i][1]);
    }
}

static void armv9_device_register_types(void)
{
    static const TypeInfo info = {
        .name = TYPE_ARMV9_PMU,
        .parent = TYPE_ARM_PMU,
        .abstract = true,
        .instance_size = sizeof(Armv9Pmu),
        .class_init = armv9_device_class_init,
    };

    type_register_static(&info);
    pmu_device_register_cores(TYPE_ARMV9_PMU, armv9_cores);
}

type_init(armv9_device_register_types)
