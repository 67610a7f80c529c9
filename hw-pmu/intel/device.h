/*
 * -device icelake-pmu: gives each CPU of an x86 machine under TCG the PMU of
 * an Ice Lake. It has no regions or lines of its own: the guest reaches it
 * through CPUID, MSRs and RDPMC, and it interrupts through the local APIC.
 *
 * Properties:
 *  + "pmi-skid": instructions between an overflow and its interrupt
 *  + "hypervisor": off clears that bit in CPUID
 *  + those of hw-pmu/timing-properties.h
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_INTEL_DEVICE_H
#define HW_PMU_INTEL_DEVICE_H

#include "cpu.h"
#include "hw/qdev-core.h"

#include "hw-pmu/intel/cpuid.h"
#include "hw-pmu/intel/pmu.h"
#include "probe/common/vcpu.h"

#define TYPE_ICELAKE_PMU "icelake-pmu"
OBJECT_DECLARE_SIMPLE_TYPE(IcelakeDevice, ICELAKE_PMU)

struct IcelakeDevice {
    DeviceState parent_obj;

    TimingGeometry geometry;
    uint32_t pmi_skid;
    CpuidSettings cpuid;

    DeviceListener listener;

    /* What has been logged, by any vCPU. */
    unsigned misuses[MISUSES];
    GHashTable *unmodelled; /* of what its lines have named */
    GMutex unmodelled_lock;
};

/* One CPU's share of the device. It lies in CPUX86State.pmu_space. */
typedef struct X86Pmu {
    RetireVcpu vcpu; /* first, since generated code takes it for the whole */
    IcelakePmu core;
    IcelakeDevice *device;
} X86Pmu;

/* How the PMU reaches its CPU, and the CPU its PMU. */
extern const IcelakeHost icelake_host;
extern const RetireVcpuOps icelake_vcpu_ops;

#endif
