/*
 * What an Intel PMU needs of QEMU: guest memory, the CPU's registers, the local
 * APIC, and notes for the user.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "exec/cpu_ldst.h"
#include "exec/exec-all.h"
#include "hw/i386/apic.h"
#include "hw/i386/apic_internal.h"
#include "qemu/main-loop.h"
#include "tcg/seg_helper.h"
#include "trace/trace-hw_pmu.h"

#include "hw-common/note.h"
#include "hw-common/ram.h"
#include "hw-pmu/intel/device.h"
#include "hw-pmu/intel/msr.h"

/* WRMSR is this byte and one more, after any prefixes. */
#define OPCODE_ESCAPE 0x0f

static IntelCpu *intel_cpu_of(IntelPmu *pmu)
{
    return container_of(pmu, IntelCpu, pmu);
}

static CPUX86State *intel_env_of(IntelPmu *pmu)
{
    return cpu_env(intel_cpu_of(pmu)->cpu);
}

static bool intel_host_copy(IntelPmu *pmu, uint64_t address, void *data,
                            size_t size, bool write)
{
    CPUX86State *env = intel_env_of(pmu);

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

static bool intel_host_copy_physical(IntelPmu *pmu, uint64_t address,
                                     void *data, size_t size, bool write)
{
    trace_icelake_pmu_trace_output(intel_cpu_of(pmu)->cpu->cpu_index, address,
                                   size, write);
    return ram_access(address, data, size, write);
}

static unsigned intel_level_of(const CPUX86State *env)
{
    return env->hflags & HF_CPL_MASK ? LEVEL_USER : LEVEL_KERNEL;
}

static PtContext intel_host_context(IntelPmu *pmu)
{
    const CPUX86State *env = intel_env_of(pmu);

    return (PtContext){
        .cr3 = env->cr[3] & RTIT_CR3_MATCH_FIELDS,
        .level = intel_level_of(env),
        .code_bits = env->hflags & HF_CS64_MASK   ? 64
                     : env->hflags & HF_CS32_MASK ? 32
                                                  : 16,
    };
}

static uint64_t intel_host_wrmsr_address(IntelPmu *pmu, bool after)
{
    CPUX86State *env = intel_env_of(pmu);
    uint64_t base = env->hflags & HF_CS64_MASK ? 0 : env->segs[R_CS].base;
    uint64_t ip = env->eip;

    while (after && cpu_ldub_code(env, base + ip) != OPCODE_ESCAPE) {
        ip++;
    }
    return after ? ip + 2 : ip;
}

static void intel_host_snapshot(IntelPmu *pmu, IntelSnapshot *state)
{
    CPUX86State *env = intel_env_of(pmu);

    state->tsc = cpu_get_tsc(env) + env->tsc_offset;
    /* A retired instruction clears RF; TCG waits for the end of the block. */
    state->rflags = cpu_compute_eflags(env) & ~RF_MASK;
    for (int i = 0; i < INTEL_GPRS; i++) {
        state->gprs[i] = env->regs[i];
        state->xmm[i][0] = env->xmm_regs[i].ZMM_Q(0);
        state->xmm[i][1] = env->xmm_regs[i].ZMM_Q(1);
    }
}

/* Under -icount, the TSC is as of the end of the running block. */
static IntelClock intel_host_read_clock(IntelPmu *pmu)
{
    IntelCpu *s = intel_cpu_of(pmu);
    CPUX86State *env = cpu_env(s->cpu);
    bool can_do_io = s->cpu->neg.can_do_io;
    IntelClock clock = {
        .hz = s->device->cpuid.tsc_hz,
        .level = intel_level_of(env),
        .halted = s->cpu->halted,
    };

    s->cpu->neg.can_do_io = true;
    clock.tsc = cpu_get_tsc(env);
    s->cpu->neg.can_do_io = can_do_io;
    return clock;
}

static bool intel_host_begin_service(IntelPmu *pmu)
{
    trace_icelake_pmu_overflow(intel_cpu_of(pmu)->cpu->cpu_index,
                               pmu->overflows.unserved,
                               pmu->units->retire.last.pc);
    return intel_env_of(pmu)->hflags & HF_INHIBIT_IRQ_MASK;
}

/* Delivery masks the entry. Returns false if it was masked already. */
static bool intel_host_deliver(APICCommonState *apic)
{
    bool masked = apic->lvt[APIC_LVT_PERFORM] & APIC_LVT_MASKED;

    apic_deliver_pmi(DEVICE(apic));
    apic->lvt[APIC_LVT_PERFORM] |= APIC_LVT_MASKED;
    return !masked;
}

static bool intel_host_interrupt(IntelPmu *pmu)
{
    X86CPU *cpu = env_archcpu(intel_env_of(pmu));
    bool delivered;

    BQL_LOCK_GUARD();
    delivered =
        cpu->apic_state && intel_host_deliver(APIC_COMMON(cpu->apic_state));
    trace_icelake_pmu_interrupt(CPU(cpu)->cpu_index, pmu->regs.global_status,
                                delivered);
    return delivered;
}

static void intel_host_misuse(IntelPmu *pmu, IntelMisuse rule, uint32_t msr,
                              uint64_t value)
{
    static const char *const rules[MISUSES] = {
        [MISUSE_READ_ONLY] = "is read-only; #GP for writing",
        [MISUSE_RESERVED_BITS] = "has reserved bits; #GP for writing",
        [MISUSE_NOT_CANONICAL] = "must be canonical; #GP for writing",
        [MISUSE_DS_UNMAPPED] =
            "must point to writable RAM; PEBS record dropped for",
        [MISUSE_PEBS_INDEX] =
            "must keep its PEBS index inside the buffer; record dropped for",
        [MISUSE_PEBS_TOO_SMALL] =
            "must have room for a PEBS record; dropped for a buffer size of",
        [MISUSE_PEBS_UNMAPPED] =
            "must have its PEBS buffer in writable RAM; record dropped for",
        [MISUSE_BTS_DS_UNMAPPED] =
            "must point to writable RAM for BTS; record dropped for",
        [MISUSE_BTS_INDEX] =
            "must keep its BTS index inside the buffer; record dropped for",
        [MISUSE_BTS_UNMAPPED] =
            "must have its BTS buffer in writable RAM; record dropped for",
        [MISUSE_PT_RUNNING] =
            "must not change while TraceEn is set; #GP for writing",
        [MISUSE_NOT_OFFERED] =
            "takes only the values that CPUID offers; #GP for writing",
        [MISUSE_PT_RANGE] =
            "must give an aligned power of two; trace stopped for",
        [MISUSE_PT_OFFSET] =
            "must keep its offset inside the region; trace stopped for",
        [MISUSE_PT_NOT_RAM] =
            "must lead to output in writable RAM; trace stopped for",
        [MISUSE_TOPA_TABLE] =
            "must lead to an aligned ToPA in RAM; trace stopped for",
        [MISUSE_TOPA_ENTRY] =
            "must lead to valid ToPA entries; trace stopped for",
    };
    IntelCpu *s = intel_cpu_of(pmu);
    unsigned times = qatomic_inc_fetch(&s->device->misuses[rule]);

    if (note_is_due(times)) {
        g_autofree char *name = intel_msr_name(pmu->core, msr);

        note_misuse(pmu->core->core.device,
                    "CPU %d: MSR 0x%x (%s) %s 0x%" PRIx64 " (occurrence %u)",
                    s->cpu->cpu_index, msr, name, rules[rule], value, times);
    }
}

static void intel_host_unmodelled(IntelPmu *pmu, uint16_t code,
                                  uint64_t selector)
{
    note_event(pmu->core->core.device, code, selector);
}

static void intel_host_uncore(IntelPmu *pmu)
{
    note_limit(pmu->core->core.device,
               "the uncore is not modelled and counts 0");
}

const IntelHost intel_host = {
    .copy = intel_host_copy,
    .copy_physical = intel_host_copy_physical,
    .snapshot = intel_host_snapshot,
    .context = intel_host_context,
    .wrmsr_address = intel_host_wrmsr_address,
    .read_clock = intel_host_read_clock,
    .begin_service = intel_host_begin_service,
    .interrupt = intel_host_interrupt,
    .misuse = intel_host_misuse,
    .unmodelled = intel_host_unmodelled,
    .uncore = intel_host_uncore,
};
