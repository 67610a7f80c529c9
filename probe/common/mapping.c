/*
 * Tells the timing model where a virtual address lies, and when that may have
 * changed. QEMU's own TLB mostly knows, since the access has just been made.
 * It is only read: filling it could change the guest's page tables.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"

#include "probe/common/mapping.h"
#include "probe/common/vcpu.h"

static const CPUTLBEntryFull *probe_find_page(CPUState *cpu, uint64_t address,
                                              bool code)
{
    int mmu_idx = cpu_mmu_index(cpu, code);
    const CPUTLBDescFast *fast = &cpu->neg.tlb.f[mmu_idx];
    size_t index =
        address >> TARGET_PAGE_BITS & fast->mask >> CPU_TLB_ENTRY_BITS;
    const CPUTLBEntry *entry = &fast->table[index];
    uint64_t tag = code ? entry->addr_code : entry->addr_read;

    return !(tag & TLB_INVALID_MASK) && !((tag ^ address) >> TARGET_PAGE_BITS)
               ? &cpu->neg.tlb.d[mmu_idx].fulltlb[index]
               : NULL;
}

bool probe_map(Timing *t, uint64_t address, bool code, Mapping *mapping)
{
    ProbeCpu *vcpu = container_of(t, ProbeCpu, units.retire.timing);
    const CPUTLBEntryFull *page = probe_find_page(vcpu->cpu, address, code);

    if (page) {
        mapping->physical = page->phys_addr | address % (1 << TARGET_PAGE_BITS);
        mapping->page_bits = page->lg_page_size;
    } else if (!probe_target_walk(vcpu, address, code, mapping)) {
        return false;
    }
    mapping->page_bits = MAX(mapping->page_bits, PAGE_BITS);
    return true;
}

bool probe_physical(CPUState *cpu, uint64_t address, uint64_t *physical)
{
    Mapping mapping = {0};
    bool is_mapped = probe_map(&cpu_env(cpu)->probe->units.retire.timing,
                               address, false, &mapping);

    *physical = mapping.physical;
    return is_mapped;
}

void probe_forget_range(CPUState *cpu, uint64_t address, uint64_t length)
{
    uint64_t pages = MIN(DIV_ROUND_UP(length, 1 << PAGE_BITS), KNOWN_PAGES);
    ProbeCpu *vcpu = cpu_env(cpu)->probe;

    for (uint64_t page = 0; vcpu && page < pages; page++) {
        tlbs_forget_page(&vcpu->units.retire.timing.tlbs,
                         address + (page << PAGE_BITS));
    }
}

void probe_forget_pages(CPUState *cpu)
{
    ProbeCpu *vcpu = cpu_env(cpu)->probe;

    if (vcpu) {
        tlbs_forget_all(&vcpu->units.retire.timing.tlbs);
    }
}
