/*
 * TRBE and SPE write to virtual addresses, which are translated as for the
 * buffer's owner, whatever code runs. A fault is no exception, but a syndrome.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "hw/arm/fdt.h"
#include "hw/arm/virt.h"
#include "hw/irq.h"
#include "qapi/error.h"
#include "qemu/main-loop.h"
#include "system/device_tree.h"

#include <libfdt.h>

#include "hw-common/arm/cpu-buffer.h"
#include "internals.h"

#include "hw-common/note.h"
#include "hw-common/ram.h"

#define EC_STAGE_1_FAULT 0x24
#define EC_STAGE_2_FAULT 0x25
#define FSC_EXTERNAL_ABORT 0x10

/* The third cell of an interrupt in the device tree. */
#define FLAGS_CELL 2

static unsigned cpu_buffer_owner(const CpuBuffer *buffer)
{
    return REG_GET(buffer->cpu->env.cp15.mdcr_el2, buffer->kind->owner);
}

bool cpu_buffer_is_el2s(const CpuBuffer *buffer)
{
    return arm_is_el2_enabled(&buffer->cpu->env) && !cpu_buffer_owner(buffer);
}

bool cpu_buffer_traps(const CpuBuffer *buffer)
{
    CPUARMState *env = &buffer->cpu->env;

    return arm_current_el(env) == 1 && arm_is_el2_enabled(env) &&
           cpu_buffer_owner(buffer) % 2 == 0;
}

static uint32_t cpu_buffer_translate(CpuBuffer *buffer, uint64_t page)
{
    CPUARMState *env = &buffer->cpu->env;
    ARMMMUIdx regime = !cpu_buffer_is_el2s(buffer)   ? ARMMMUIdx_E10_1
                       : env->cp15.hcr_el2 & HCR_E2H ? ARMMMUIdx_E20_2
                                                     : ARMMMUIdx_E2;
    GetPhysAddrResult result = {};
    ARMMMUFaultInfo fault = {};

    if (get_phys_addr(env, page, MMU_DATA_STORE, MO_8, regime, &result,
                      &fault)) {
        return REG_PUT(BUFFER_EC,
                       fault.stage2 ? EC_STAGE_2_FAULT : EC_STAGE_1_FAULT) |
               arm_fi_to_lfsc(&fault);
    }
    buffer->knows_page = true;
    buffer->page = page;
    buffer->physical_page = result.f.phys_addr;
    return 0;
}

static uint32_t cpu_buffer_store(BufferPort *port, uint64_t address,
                                 bool is_physical, const uint8_t *data,
                                 size_t length)
{
    CpuBuffer *buffer = container_of(port, CpuBuffer, port);
    uint64_t page = address & BUFFER_PAGE;

    if (!is_physical) {
        uint32_t syndrome = buffer->knows_page && buffer->page == page
                                ? 0
                                : cpu_buffer_translate(buffer, page);

        if (syndrome) {
            return syndrome;
        }
        address += buffer->physical_page - page;
    }
    return ram_access(address, (void *)data, length, true)
               ? 0
               : REG_PUT(BUFFER_EC, EC_STAGE_1_FAULT) | BUFFER_EA |
                     FSC_EXTERNAL_ABORT;
}

static void cpu_buffer_interrupt(BufferPort *port, bool level)
{
    BQL_LOCK_GUARD();
    qemu_set_irq(container_of(port, CpuBuffer, port)->irq, level);
}

static void cpu_buffer_mistake(BufferPort *port, const char *rule)
{
    CpuBuffer *buffer = container_of(port, CpuBuffer, port);
    g_autofree char *cpu =
        g_strdup_printf("CPU %d", CPU(buffer->cpu)->cpu_index);

    note_broken_rule(buffer->mistakes, buffer->kind->device, cpu, rule, rule);
}

bool cpu_buffer_check_machine(const char *device, Error **errp)
{
    if (!object_dynamic_cast(qdev_get_machine(), TYPE_VIRT_MACHINE)) {
        error_setg(errp, "%s needs a virt machine", device);
        return false;
    }
    return true;
}

/* The timer's interrupts are level-triggered PPIs of all CPUs too. */
static void cpu_buffer_describe(const CpuBufferKind *kind, void *fdt)
{
    const fdt32_t *timer =
        qemu_fdt_getprop(fdt, "/timer", "interrupts", NULL, &error_abort);
    uint32_t flags = fdt32_to_cpu(timer[FLAGS_CELL]);

    qemu_fdt_add_subnode(fdt, kind->node);
    qemu_fdt_setprop_string(fdt, kind->node, "compatible", kind->compatible);
    qemu_fdt_setprop_cells(fdt, kind->node, "interrupts", GIC_FDT_IRQ_TYPE_PPI,
                           INTID_TO_PPI(kind->intid), flags);
}

void cpu_buffer_init(CpuBuffer *buffer, const CpuBufferKind *kind, ARMCPU *cpu)
{
    VirtMachineState *machine = VIRT_MACHINE(qdev_get_machine());
    void *fdt = MACHINE(machine)->fdt;
    /* The GIC's inputs are the shared lines, and then each CPU's own. */
    int shared = (int)object_property_get_uint(OBJECT(machine->gic), "num-irq",
                                               &error_abort) -
                 GIC_INTERNAL;
    int line = shared + CPU(cpu)->cpu_index * GIC_INTERNAL + (int)kind->intid;

    *buffer = (CpuBuffer){
        .port = {cpu_buffer_store, cpu_buffer_interrupt, cpu_buffer_mistake},
        .kind = kind,
        .cpu = cpu,
        .irq = qdev_get_gpio_in(machine->gic, line),
        .mistakes = g_hash_table_new(NULL, NULL),
    };
    if (fdt_path_offset(fdt, kind->node) < 0) {
        cpu_buffer_describe(kind, fdt);
    }
}
