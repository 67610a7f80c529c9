/*
 * The guest's CPUID, RDMSR, WRMSR and RDPMC, on their way from the probe to the
 * PMU, each with its trace event.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "trace/trace-hw_pmu.h"

#include "hw-pmu/intel/device.h"
#include "hw-pmu/intel/msr.h"
#include "hw-pmu/intel/pt/trace.h"

#define MISC_ENABLE_PERFMON_AVAILABLE REG_BIT(7)
#define MISC_ENABLE_BTS_UNAVAILABLE REG_BIT(11)
#define MISC_ENABLE_PEBS_UNAVAILABLE REG_BIT(12)

static IntelCpu *intel_access_cpu(ProbeX86Registers *self)
{
    return container_of(self, IntelCpu, registers);
}

static void intel_access_cpuid(ProbeX86Registers *self, uint32_t leaf,
                               uint32_t subleaf, CpuidLeaf *answer)
{
    IntelCpu *s = intel_access_cpu(self);

    intel_cpuid(&s->pmu, &s->device->cpuid, leaf, subleaf, answer);
}

static MsrResult intel_access_read(ProbeX86Registers *self, uint32_t msr,
                                   uint64_t *value)
{
    IntelCpu *s = intel_access_cpu(self);
    MsrResult result = MSR_DONE;

    /* QEMU keeps this register, and the PMU has three of its bits. */
    if (msr == MSR_IA32_MISC_ENABLE) {
        *value =
            (cpu_env(s->cpu)->msr_ia32_misc_enable &
             ~(MISC_ENABLE_PEBS_UNAVAILABLE | MISC_ENABLE_BTS_UNAVAILABLE)) |
            MISC_ENABLE_PERFMON_AVAILABLE |
            (s->pmu.has_bts ? 0 : MISC_ENABLE_BTS_UNAVAILABLE);
    } else {
        result = intel_read_msr(&s->pmu, msr, value);
    }
    if (result != MSR_FOREIGN) {
        trace_icelake_pmu_rdmsr(s->cpu->cpu_index, msr, *value,
                                result == MSR_FAULTS);
    }
    return result;
}

static MsrResult intel_access_check_write(ProbeX86Registers *self, uint32_t msr,
                                          uint64_t value)
{
    IntelCpu *s = intel_access_cpu(self);
    MsrResult result = intel_check_write(&s->pmu, msr, value);

    if (result != MSR_FOREIGN) {
        trace_icelake_pmu_wrmsr(s->cpu->cpu_index, msr, value,
                                result == MSR_FAULTS);
    }
    return result;
}

static void intel_access_write(ProbeX86Registers *self, uint32_t msr,
                               uint64_t value)
{
    intel_write_msr(&intel_access_cpu(self)->pmu, msr, value);
}

static MsrResult intel_access_rdpmc(ProbeX86Registers *self, uint32_t selector,
                                    uint64_t *value)
{
    IntelCpu *s = intel_access_cpu(self);
    MsrResult result = intel_rdpmc(&s->pmu, selector, value);

    trace_icelake_pmu_rdpmc(s->cpu->cpu_index, selector, *value,
                            result == MSR_FAULTS);
    return result;
}

static bool intel_access_ptwrite(ProbeX86Registers *self, uint64_t value,
                                 unsigned size, uint64_t next)
{
    IntelCpu *s = intel_access_cpu(self);

    pt_write_value(&s->pmu, value, size, cpu_env(s->cpu)->eip, next);
    return s->pmu.has_pt && s->pmu.core->has_ptwrite;
}

static void intel_access_unmasked(ProbeX86Registers *self)
{
    intel_pmu_unmasked(&intel_access_cpu(self)->pmu);
}

const ProbeX86Ops intel_register_ops = {
    .cpuid = intel_access_cpuid,
    .read_msr = intel_access_read,
    .check_write = intel_access_check_write,
    .write_msr = intel_access_write,
    .rdpmc = intel_access_rdpmc,
    .ptwrite = intel_access_ptwrite,
    .pmi_unmasked = intel_access_unmasked,
};
