/*
 * Reads the page tables. QEMU's walk for debuggers has no side effect either,
 * but does not say how large the page is.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "exec/memory.h"

#include "probe/common/vcpu.h"

#define LEVEL_BITS 9

static bool probe_x86_walk_long(CPUState *cpu, uint64_t address,
                                Mapping *mapping)
{
    CPUX86State *env = cpu_env(cpu);
    unsigned levels = env->cr[4] & CR4_LA57_MASK ? 5 : 4;
    unsigned bits = PAGE_BITS + levels * LEVEL_BITS;
    uint64_t entry = env->cr[3];

    do {
        bits -= LEVEL_BITS;
        entry = ldq_le_phys(cpu->as, (entry & PG_ADDRESS_MASK) +
                                         extract64(address, bits, LEVEL_BITS) *
                                             sizeof(entry));
        if (!(entry & PG_PRESENT_MASK)) {
            return false;
        }
    } while (bits > PAGE_BITS && !(entry & PG_PSE_MASK));
    mapping->physical = deposit64(entry & PG_ADDRESS_MASK, 0, bits, address);
    mapping->page_bits = bits;
    return true;
}

bool probe_target_walk(ProbeCpu *vcpu, uint64_t address, bool code,
                       Mapping *mapping)
{
    uint64_t offset = address % (1 << PAGE_BITS);
    hwaddr page;

    if (cpu_env(vcpu->cpu)->hflags & HF_LMA_MASK) {
        return probe_x86_walk_long(vcpu->cpu, address, mapping);
    }
    page = cpu_get_phys_page_debug(vcpu->cpu, address - offset);
    *mapping = (Mapping){page | offset, PAGE_BITS};
    return page != (hwaddr)-1;
}
