/*
 * The calls that QEMU's x86 target makes to the PMU while it runs.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "hw/i386/apic_internal.h"
#include "tcg/helper-tcg.h"
#include "trace/trace-hw_pmu.h"

#include "hw-pmu/intel/cpuid.h"
#include "hw-pmu/intel/device.h"
#include "hw-pmu/intel/lbr.h"
#include "hw-pmu/intel/msr.h"
#include "probe/x86/hooks.h"

#define MISC_ENABLE_PERFMON BIT_ULL(7)
#define MISC_ENABLE_NO_BTS BIT_ULL(11)
#define MISC_ENABLE_NO_PEBS BIT_ULL(12)

void x86_pmu_cpuid(CPUX86State *env, uint32_t leaf, uint32_t subleaf)
{
    target_ulong *regs = env->regs;
    CpuidLeaf answer = {regs[R_EAX], regs[R_EBX], regs[R_ECX], regs[R_EDX]};

    if (env->pmu) {
        icelake_cpuid(&env->pmu->vcpu.retire.timing, &env->pmu->device->cpuid,
                      leaf, subleaf, &answer);
        regs[R_EAX] = answer.eax;
        regs[R_EBX] = answer.ebx;
        regs[R_ECX] = answer.ecx;
        regs[R_EDX] = answer.edx;
    }
}

static bool finish_read(CPUX86State *env, uint64_t value, bool faults,
                        uintptr_t retaddr)
{
    if (faults) {
        raise_exception_ra(env, EXCP0D_GPF, retaddr);
    }
    env->regs[R_EAX] = (uint32_t)value;
    env->regs[R_EDX] = value >> 32;
    return true;
}

bool x86_pmu_rdmsr(CPUX86State *env, uintptr_t retaddr)
{
    uint32_t msr = env->regs[R_ECX];
    MsrResult result = MSR_DONE;
    uint64_t value = 0;

    if (!env->pmu) {
        return false;
    }
    if (msr == MSR_IA32_MISC_ENABLE) {
        value = (env->msr_ia32_misc_enable & ~MISC_ENABLE_NO_PEBS) |
                MISC_ENABLE_PERFMON | MISC_ENABLE_NO_BTS;
    } else {
        result = icelake_read_msr(&env->pmu->core, msr, &value);
    }
    if (result == MSR_FOREIGN) {
        return false;
    }
    trace_icelake_pmu_rdmsr(env_cpu(env)->cpu_index, msr, value,
                            result == MSR_FAULTS);
    return finish_read(env, value, result == MSR_FAULTS, retaddr);
}

bool x86_pmu_wrmsr(CPUX86State *env, uint64_t value, uintptr_t retaddr)
{
    uint32_t msr = env->regs[R_ECX];
    X86Pmu *pmu = env->pmu;
    MsrResult result =
        pmu ? icelake_check_write(&pmu->core, msr, value) : MSR_FOREIGN;
    const Retire *r;

    if (result == MSR_FOREIGN) {
        return false;
    }
    trace_icelake_pmu_wrmsr(env_cpu(env)->cpu_index, msr, value,
                            result == MSR_FAULTS);
    if (result == MSR_FAULTS) {
        raise_exception_ra(env, EXCP0D_GPF, retaddr);
    }
    r = &pmu->vcpu.retire;
    if (r->block) {
        retire_vcpu_complete(&pmu->vcpu, SIGNAL_NOT_BRANCH,
                             env->eip + r->block->insns[r->next_insn].length);
    }
    icelake_write_msr(&pmu->core, msr, value);
    retire_vcpu_replan(&pmu->vcpu);
    return true;
}

bool x86_pmu_rdpmc(CPUX86State *env, uintptr_t retaddr)
{
    uint32_t selector = env->regs[R_ECX];
    uint64_t value = 0;
    bool faults;

    if (!env->pmu) {
        return false;
    }
    faults = !icelake_rdpmc(&env->pmu->core, selector, &value);
    trace_icelake_pmu_rdpmc(env_cpu(env)->cpu_index, selector, value, faults);
    return finish_read(env, value, faults, retaddr);
}

void x86_pmu_unwound(CPUX86State *env, uint64_t word)
{
    if (env->pmu) {
        retire_vcpu_unwind(&env->pmu->vcpu, env->eip, word);
    }
}

void x86_pmu_exec_exit(CPUX86State *env)
{
    if (env->pmu && env->pmu->vcpu.retire.block) {
        retire_vcpu_stop(&env->pmu->vcpu, env->eip);
    }
}

/* INT n retires only once it has been delivered, so its block stays open. */
void x86_pmu_before_interrupt(CPUX86State *env, bool is_int)
{
    if (!env->pmu) {
        return;
    }
    if (is_int) {
        retire_reach(&env->pmu->vcpu.retire, env->eip);
    } else {
        retire_vcpu_stop(&env->pmu->vcpu, env->eip);
    }
}

void x86_pmu_after_interrupt(CPUX86State *env, int vector, bool is_int,
                             uint64_t from)
{
    if (!env->pmu) {
        return;
    }
    if (is_int && env->pmu->vcpu.retire.block) {
        retire_vcpu_complete(&env->pmu->vcpu, SIGNAL_FAR_BRANCH, env->eip);
    } else if (vector == EXCP01_DB && !is_int) {
        icelake_debug_exception(&env->pmu->core);
        retire_vcpu_replan(&env->pmu->vcpu);
    } else {
        lbr_interrupt(&env->pmu->core, from, env->eip);
    }
}

void x86_pmu_lvt_written(CPUX86State *env, uint32_t entry)
{
    if (env->pmu && !(entry & APIC_LVT_MASKED)) {
        icelake_unmasked(&env->pmu->core);
    }
}
