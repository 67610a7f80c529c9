/*
 * How a device gives an x86 CPU registers: leaves of CPUID, MSRs, and counters
 * for RDPMC. This header is plain C, so that a model can use its types.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef PROBE_X86_REGISTERS_H
#define PROBE_X86_REGISTERS_H

#include <stdbool.h>
#include <stdint.h>

/* The probe's levels. Rings 1 to 3 are all user mode. */
enum {
    LEVEL_KERNEL,
    LEVEL_USER,
};

#define BOTH_LEVELS (1 << LEVEL_KERNEL | 1 << LEVEL_USER)

typedef struct CpuidLeaf {
    uint32_t eax, ebx, ecx, edx;
} CpuidLeaf;

typedef enum MsrResult {
    MSR_DONE,
    MSR_FAULTS,  /* raise #GP */
    MSR_FOREIGN, /* ask the next device, and in the end QEMU */
} MsrResult;

typedef struct ProbeX86Registers ProbeX86Registers;

/* A device leaves out those that it has no use for. */
typedef struct ProbeX86Ops {
    /* Amend what the CPU would answer without this device. */
    void (*cpuid)(ProbeX86Registers *self, uint32_t leaf, uint32_t subleaf,
                  CpuidLeaf *answer);
    MsrResult (*read_msr)(ProbeX86Registers *self, uint32_t msr,
                          uint64_t *value);
    /*
     * A write has two steps, and the WRMSR retires in between. So the one that
     * stops a counter is counted, and the one that starts it is not.
     */
    MsrResult (*check_write)(ProbeX86Registers *self, uint32_t msr,
                             uint64_t value);
    void (*write_msr)(ProbeX86Registers *self, uint32_t msr, uint64_t value);
    MsrResult (*rdpmc)(ProbeX86Registers *self, uint32_t selector,
                       uint64_t *value);
    /* PTWRITE, which ends before @next. Returns whether the CPU has it. */
    bool (*ptwrite)(ProbeX86Registers *self, uint64_t value, unsigned size,
                    uint64_t next);
    /* Software has unmasked the local APIC's performance counter entry. */
    void (*pmi_unmasked)(ProbeX86Registers *self);
} ProbeX86Ops;

struct ProbeX86Registers {
    const ProbeX86Ops *ops;
    ProbeX86Registers *next;
};

struct CPUState;
void probe_x86_add_registers(struct CPUState *cpu, ProbeX86Registers *added);

#endif
