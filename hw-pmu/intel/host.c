/*
 * What the Ice Lake PMU needs of QEMU: guest memory, the CPU's registers, the
 * local APIC and the log.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "exec/exec-all.h"
#include "hw/i386/apic.h"
#include "hw/i386/apic_internal.h"
#include "qemu/log.h"
#include "qemu/main-loop.h"
#include "tcg/seg_helper.h"
#include "trace/trace-hw_pmu.h"

#include "hw-pmu/intel/device.h"
#include "hw-pmu/intel/msr.h"
#include "hw-common/guest-error.h"

static X86Pmu *outer(IcelakePmu *core)
{
    return container_of(core, X86Pmu, core);
}

static CPUX86State *env_of(IcelakePmu *core)
{
    return cpu_env(outer(core)->vcpu.cpu);
}

static bool copy(IcelakePmu *core, uint64_t address, void *data, size_t size,
                 bool write)
{
    CPUX86State *env = env_of(core);

    trace_icelake_pmu_debug_store(env_cpu(env)->cpu_index, address, size,
                                  write);
    while (size) {
        size_t part = MIN(size, TARGET_PAGE_SIZE - address % TARGET_PAGE_SIZE);
        void *ram;

        probe_access_flags(env, address, part,
                           write ? MMU_DATA_STORE : MMU_DATA_LOAD,
                           cpu_mmu_index_kernel(env), true, &ram, 0);
        if (!ram) {
            return false;
        }
        memcpy(write ? ram : data, write ? data : ram, part);
        address += part;
        data += part;
        size -= part;
    }
    return true;
}

static void snapshot(IcelakePmu *core, IcelakeSnapshot *state)
{
    CPUX86State *env = env_of(core);

    state->tsc = cpu_get_tsc(env) + env->tsc_offset;
    /* A retired instruction clears RF; TCG waits for the end of the block. */
    state->rflags = cpu_compute_eflags(env) & ~RF_MASK;
    for (int i = 0; i < ICELAKE_GPRS; i++) {
        state->gprs[i] = env->regs[i];
        state->xmm[i][0] = env->xmm_regs[i].ZMM_Q(0);
        state->xmm[i][1] = env->xmm_regs[i].ZMM_Q(1);
    }
}

static unsigned level(IcelakePmu *core)
{
    return env_of(core)->hflags & HF_CPL_MASK ? LEVEL_USER : LEVEL_KERNEL;
}

/* Delivery masks the entry. Returns false if it was masked already. */
static bool deliver(APICCommonState *apic)
{
    bool masked = apic->lvt[APIC_LVT_PERFORM] & APIC_LVT_MASKED;

    apic_deliver_pmi(DEVICE(apic));
    apic->lvt[APIC_LVT_PERFORM] |= APIC_LVT_MASKED;
    return !masked;
}

static bool interrupt(IcelakePmu *core)
{
    X86CPU *cpu = env_archcpu(env_of(core));
    bool delivered;

    BQL_LOCK_GUARD();
    delivered = cpu->apic_state && deliver(APIC_COMMON(cpu->apic_state));
    trace_icelake_pmu_interrupt(CPU(cpu)->cpu_index, core->regs.global_status,
                                delivered);
    return delivered;
}

static void misuse(IcelakePmu *core, IcelakeMisuse rule, uint32_t msr,
                   uint64_t value)
{
    static const char *const rules[MISUSES] = {
        [MISUSE_READ_ONLY] = "is read-only; #GP for writing",
        [MISUSE_RESERVED_BITS] = "has reserved bits; #GP for writing",
        [MISUSE_DS_NOT_CANONICAL] = "must be canonical; #GP for writing",
        [MISUSE_DS_UNMAPPED] =
            "must point to writable RAM; PEBS record dropped for",
        [MISUSE_PEBS_INDEX] =
            "must keep its PEBS index inside the buffer; record dropped for",
        [MISUSE_PEBS_TOO_SMALL] =
            "must have room for a PEBS record; dropped for a buffer size of",
        [MISUSE_PEBS_UNMAPPED] =
            "must have its PEBS buffer in writable RAM; record dropped for",
    };
    X86Pmu *pmu = outer(core);
    unsigned times = qatomic_inc_fetch(&pmu->device->misuses[rule]);

    if (guest_error_is_due(times)) {
        g_autofree char *name = icelake_msr_name(msr);

        qemu_log_mask(LOG_GUEST_ERROR,
                      TYPE_ICELAKE_PMU ": CPU %d: MSR 0x%x (%s) %s 0x%" PRIx64
                                       " (occurrence %u)\n",
                      pmu->vcpu.cpu->cpu_index, msr, name, rules[rule], value,
                      times);
    }
}

static void unmodelled(IcelakePmu *core, uint16_t code, uint64_t response)
{
    IcelakeDevice *device = outer(core)->device;
    g_autoptr(GMutexLocker) locker =
        g_mutex_locker_new(&device->unmodelled_lock);
    char *what = code == UNCORE_EVENT ? g_strdup("the uncore")
                 : response
                     ? g_strdup_printf("event 0x%04x with response 0x%" PRIx64,
                                       code, response)
                     : g_strdup_printf("event 0x%04x", code);

    if (g_hash_table_add(device->unmodelled, what)) {
        qemu_log_mask(LOG_UNIMP,
                      TYPE_ICELAKE_PMU ": %s is not modelled and counts 0\n",
                      what);
    }
}

const IcelakeHost icelake_host = {
    .copy = copy,
    .snapshot = snapshot,
    .level = level,
    .interrupt = interrupt,
    .misuse = misuse,
    .unmodelled = unmodelled,
};

static IcelakePmu *core_of(RetireVcpu *vcpu)
{
    return &container_of(vcpu, X86Pmu, vcpu)->core;
}

static bool update(RetireVcpu *vcpu)
{
    return icelake_update(core_of(vcpu));
}

static void serve(RetireVcpu *vcpu)
{
    IcelakePmu *core = core_of(vcpu);

    trace_icelake_pmu_overflow(vcpu->cpu->cpu_index, core->overflowed,
                               vcpu->retire.last.pc);
    icelake_serve(core, env_of(core)->hflags & HF_INHIBIT_IRQ_MASK);
}

static void publish_tiers(RetireVcpu *vcpu)
{
    CPUX86State *env = cpu_env(vcpu->cpu);

    for (size_t cpl = 0; cpl < ARRAY_SIZE(env->pmu_tb_flags); cpl++) {
        env->pmu_tb_flags[cpl] =
            retire_tier(&vcpu->retire, cpl ? LEVEL_USER : LEVEL_KERNEL)
            << TB_FLAGS_PMU_SHIFT;
    }
}

const RetireVcpuOps icelake_vcpu_ops = {
    .update = update,
    .serve = serve,
    .publish_tiers = publish_tiers,
};
