/*
 * Puts a TRBE behind its CPU's system registers.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "trace/trace-hw_coresight.h"

#include "hw-common/arm/feature.h"
#include "internals.h"

#include "hw-coresight/qemu/ete-device.h"

#define MDCR_E2TB REG_FIELD(25, 24)
#define TRBIDR_P REG_BIT(4) /* a higher level owns the buffer */

static void trbe_count_wrap(Trbe *trbe)
{
    EtmDevice *ete = &container_of(trbe, EteDevice, trbe)->parent_obj;
    unsigned level = arm_current_el(&ete->cpu->env);

    if (level < RETIRE_LEVELS) {
        retire_occur(&ete->units->retire, level, SIGNAL_TRACE_WRAPS);
    }
}

static uint64_t trbe_register_read(CPUARMState *env, const ARMCPRegInfo *ri)
{
    EteDevice *s = ri->opaque;
    uint64_t value = trbe_read(&s->trbe, ri->opc2);

    trace_trbe_read(env_cpu(env)->cpu_index, ri->name, value);
    return value;
}

/* The access check has brought the PC up to date. */
static void trbe_register_write(CPUARMState *env, const ARMCPRegInfo *ri,
                                uint64_t value)
{
    EteDevice *s = ri->opaque;
    EtmCpu view = etm_device_view(&s->parent_obj, env->pc + 4);

    trace_trbe_write(env_cpu(env)->cpu_index, ri->name, value);
    trbe_write(&s->trbe, ri->opc2, value, &view);
    cpu_buffer_forget_page(&s->buffer);
    etm_unit_publish(&s->parent_obj);
}

static uint64_t trbe_trbidr_read(CPUARMState *env, const ARMCPRegInfo *ri)
{
    const EteDevice *s = ri->opaque;

    return arm_current_el(env) == 1 && cpu_buffer_is_el2s(&s->buffer) ? TRBIDR_P
                                                                      : 0;
}

static CPAccessResult trbe_access(CPUARMState *env, const ARMCPRegInfo *ri,
                                  bool isread)
{
    return cpu_buffer_traps(&((EteDevice *)ri->opaque)->buffer)
               ? CP_ACCESS_TRAP_EL2
               : CP_ACCESS_OK;
}

static void trbe_register_reset(CPUARMState *env, const ARMCPRegInfo *ri)
{
    trbe_reset(&((EteDevice *)ri->opaque)->trbe);
}

/* Any access flushes the ETE, which can fill the buffer and interrupt. */
#define STORED(name)                                             \
    ARM_DEVICE_REGISTER(#name "_EL1", 3, 0, 9, 11, TRBE_##name), \
        .type = ARM_CP_NO_RAW | ARM_CP_IO, .access = PL1_RW,     \
        .accessfn = trbe_access, .readfn = trbe_register_read,   \
        .writefn = trbe_register_write

static const ARMCPRegInfo trbe_registers[] = {
    {STORED(TRBLIMITR), .resetfn = trbe_register_reset},
    {STORED(TRBPTR)},
    {STORED(TRBBASER)},
    {STORED(TRBSR)},
    {STORED(TRBMAR)},
    {STORED(TRBTRG)},
    {ARM_DEVICE_REGISTER("TRBIDR_EL1", 3, 0, 9, 11, 7), .type = ARM_CP_NO_RAW,
     .access = PL1_R, .readfn = trbe_trbidr_read},
};

void ete_device_add_trbe(EteDevice *s)
{
    static const CpuBufferKind kind = {
        .device = "trbe",
        .node = "/trbe",
        .compatible = "arm,trace-buffer-extension",
        .intid = 24,
        .owner = MDCR_E2TB,
    };
    EtmDevice *ete = &s->parent_obj;

    cpu_buffer_init(&s->buffer, &kind, ete->cpu);
    s->trbe = (Trbe){
        .name = s->trbe_name,
        .source = &ete->etm,
        .buffer = &s->buffer.port,
        .wrapped = trbe_count_wrap,
    };
    ete->etm.sink = trbe_input(&s->trbe);
    trbe_reset(&s->trbe);
    arm_advertise(ete->cpu, R_ID_AA64DFR0_TRACEBUFFER_MASK, 1);
    define_arm_cp_regs_with_opaque(ete->cpu, trbe_registers, s);
}
