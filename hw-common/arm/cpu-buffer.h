/*
 * The BufferPort of a QEMU CPU on the virt machine.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_COMMON_ARM_CPU_BUFFER_H
#define HW_COMMON_ARM_CPU_BUFFER_H

#include "cpu.h"

#include "hw-common/arm/buffer.h"

typedef struct CpuBufferKind {
    const char *device; /* for notes */
    const char *node, *compatible;
    unsigned intid;
    uint64_t owner; /* the field of MDCR_EL2 that says who owns the buffer */
} CpuBufferKind;

typedef struct CpuBuffer {
    BufferPort port;
    const CpuBufferKind *kind;
    ARMCPU *cpu;
    qemu_irq irq;
    GHashTable *mistakes; /* how often each rule was broken */

    /* The latest translation. */
    bool knows_page;
    uint64_t page, physical_page;
} CpuBuffer;

/* For a device: fail, in its name, unless the machine has the lines. */
bool cpu_buffer_check_machine(const char *device, Error **errp);

/* This also describes the interrupt in the device tree. */
void cpu_buffer_init(CpuBuffer *buffer, const CpuBufferKind *kind, ARMCPU *cpu);

/* Call this when a register of the buffer is written. */
static inline void cpu_buffer_forget_page(CpuBuffer *buffer)
{
    buffer->knows_page = false;
}

bool cpu_buffer_is_el2s(const CpuBuffer *buffer);

/* Whether an access to the buffer's registers now traps to EL2. */
bool cpu_buffer_traps(const CpuBuffer *buffer);

#endif
