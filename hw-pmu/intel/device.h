/*
 * The devices of Intel cores, such as -device icelake-pmu. One gives CPUs of an
 * x86 machine under TCG that core's PMU. It has no regions or lines of its own:
 * the guest reaches it through CPUID, MSRs and RDPMC, and it interrupts through
 * the local APIC.
 *
 * Properties:
 *  + "pmi-skid": instructions between an overflow and its interrupt
 *  + "hypervisor": off clears that bit in CPUID
 *  + "pt", "bts": off takes away Processor Trace, or the branch trace store
 *  + "overflow-every": bytes of Processor Trace between injected overflows
 *  + "truth-dir": where to record trace truth
 *  + "e-cores", on a hybrid: how many of its last CPUs are of the small kind
 *  + those of hw-pmu/device.h
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_INTEL_DEVICE_H
#define HW_PMU_INTEL_DEVICE_H

#include "cpu.h"

#include "hw-pmu/device.h"
#include "hw-pmu/intel/cpuid.h"
#include "trace-truth/record/pt.h"

#define TYPE_INTEL_PMU "intel-pmu"
OBJECT_DECLARE_SIMPLE_TYPE(IntelDevice, INTEL_PMU)

struct IntelDevice {
    PmuDevice parent_obj;

    uint32_t pmi_skid;
    CpuidSettings cpuid;
    bool pt, bts;
    uint32_t overflow_every;
    char *truth_dir;
    uint32_t e_cores;

    int first_e_core;
    PtTruth *truth;
    Notifier exit;
    DeviceListener listener;
    GSList *cpus;              /* of IntelCpu */
    unsigned misuses[MISUSES]; /* how often, by any vCPU */
};

/* One CPU's share of the device. */
typedef struct IntelCpu {
    IntelPmu pmu;
    ProbeX86Registers registers;
    IntelDevice *device;
    CPUState *cpu;

    /* These lie elsewhere, and pass through here to and from a snapshot. */
    ReturnStack returns;
    uint64_t unsent_cycles;
    uint8_t kind;
} IntelCpu;

/* How the PMU reaches its CPU, and how the CPU reaches its PMU. */
extern const IntelHost intel_host;
extern const ProbeX86Ops intel_register_ops;

extern const VMStateDescription vmstate_intel_cpu;

#endif
