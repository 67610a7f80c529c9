/*
 * Offers CPUID, RDMSR, WRMSR, RDPMC and PTWRITE to each device of an x86 CPU in
 * turn.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "hw/i386/apic_internal.h"
#include "tcg/helper-tcg.h"

#include "probe/common/vcpu.h"
#include "probe/x86/hooks.h"
#include "probe/x86/registers.h"

/* Each device of the CPU that has the operation @op. */
#define FOR_EACH_DEVICE(device, env, op)                        \
    for (ProbeX86Registers *device =                            \
             (env)->probe ? (env)->probe->x86_registers : NULL; \
         device; device = device->next)                         \
        if (device->ops->op)

void probe_x86_add_registers(CPUState *cpu, ProbeX86Registers *added)
{
    ProbeCpu *vcpu = container_of(probe_units(cpu), ProbeCpu, units);

    added->next = vcpu->x86_registers;
    vcpu->x86_registers = added;
}

void probe_x86_cpuid(CPUX86State *env, uint32_t leaf, uint32_t subleaf)
{
    target_ulong *regs = env->regs;
    CpuidLeaf answer = {regs[R_EAX], regs[R_EBX], regs[R_ECX], regs[R_EDX]};

    FOR_EACH_DEVICE (device, env, cpuid) {
        device->ops->cpuid(device, leaf, subleaf, &answer);
    }
    regs[R_EAX] = answer.eax;
    regs[R_EBX] = answer.ebx;
    regs[R_ECX] = answer.ecx;
    regs[R_EDX] = answer.edx;
}

/* Returns whether a device has taken the access. */
static bool probe_x86_accept(CPUX86State *env, MsrResult result,
                             uintptr_t retaddr)
{
    if (result == MSR_FAULTS) {
        raise_exception_ra(env, EXCP0D_GPF, retaddr);
    }
    return result == MSR_DONE;
}

static void probe_x86_set_result(CPUX86State *env, uint64_t value)
{
    env->regs[R_EAX] = (uint32_t)value;
    env->regs[R_EDX] = value >> 32;
}

bool probe_x86_rdmsr(CPUX86State *env, uintptr_t retaddr)
{
    FOR_EACH_DEVICE (device, env, read_msr) {
        uint64_t value = 0;
        MsrResult result =
            device->ops->read_msr(device, env->regs[R_ECX], &value);

        if (probe_x86_accept(env, result, retaddr)) {
            probe_x86_set_result(env, value);
            return true;
        }
    }
    return false;
}

bool probe_x86_wrmsr(CPUX86State *env, uint64_t value, uintptr_t retaddr)
{
    uint32_t msr = env->regs[R_ECX];

    FOR_EACH_DEVICE (device, env, check_write) {
        MsrResult result = device->ops->check_write(device, msr, value);

        if (probe_x86_accept(env, result, retaddr)) {
            probe_retire_write(env_cpu(env));
            device->ops->write_msr(device, msr, value);
            return true;
        }
    }
    return false;
}

bool probe_x86_rdpmc(CPUX86State *env, uintptr_t retaddr)
{
    FOR_EACH_DEVICE (device, env, rdpmc) {
        uint64_t value = 0;
        MsrResult result = device->ops->rdpmc(device, env->regs[R_ECX], &value);

        if (probe_x86_accept(env, result, retaddr)) {
            probe_x86_set_result(env, value);
            return true;
        }
    }
    return false;
}

bool probe_x86_ptwrite(CPUX86State *env, uint64_t value, unsigned size,
                       uint64_t next_eip)
{
    FOR_EACH_DEVICE (device, env, ptwrite) {
        if (device->ops->ptwrite(device, value, size, next_eip)) {
            return true;
        }
    }
    return false;
}

void probe_x86_lvt_written(CPUX86State *env, uint32_t entry)
{
    FOR_EACH_DEVICE (device, env, pmi_unmasked) {
        if (!(entry & APIC_LVT_MASKED)) {
            device->ops->pmi_unmasked(device);
        }
    }
}
