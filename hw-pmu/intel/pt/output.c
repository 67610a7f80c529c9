/*
 * Trace goes to physical memory in one of two ways. A single range is a ring
 * whose size is a power of two. A table of physical addresses (ToPA) lists
 * regions, and ends with a link to the next table. Once a region is full, its
 * entry can raise a PMI, and can stop the trace.
 *
 * A bad setting is an operational error: it sets Error, and the trace stops.
 *
 * Intel's Software Developer's Manual, volume 3C: "Trace Output", and
 * "Operational Errors".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/pt/output.h"

#include <glib.h>

#define TOPA_END REG_BIT(0)
#define TOPA_INT REG_BIT(2)
#define TOPA_STOP REG_BIT(4)
#define TOPA_SIZE REG_FIELD(9, 6)
#define TOPA_PAGE_BITS 12

static bool pt_uses_topa(const IntelPmu *pmu)
{
    return pmu->regs.pt.ctl & RTIT_CTL_TOPA;
}

static uint64_t pt_topa_address(const IntelPmu *pmu, uint64_t entry)
{
    return entry & REG_FIELD(pmu->physical_bits - 1, TOPA_PAGE_BITS);
}

static uint64_t pt_region_base(const IntelPmu *pmu)
{
    return pt_uses_topa(pmu) ? pt_topa_address(pmu, pmu->pt.topa_entry)
                             : pmu->regs.pt.output_base;
}

static uint64_t pt_region_size(const IntelPmu *pmu)
{
    return pt_uses_topa(pmu)
               ? REG_BIT(TOPA_PAGE_BITS +
                         REG_GET(pmu->pt.topa_entry, TOPA_SIZE))
               : (pmu->regs.pt.output_mask_ptrs & ~RTIT_OUTPUT_OFFSET) + 1;
}

static uint64_t pt_offset(const IntelPmu *pmu)
{
    return REG_GET(pmu->regs.pt.output_mask_ptrs, RTIT_OUTPUT_OFFSET);
}

static uint64_t pt_table_index(const IntelPmu *pmu)
{
    return REG_GET(pmu->regs.pt.output_mask_ptrs,
                   RTIT_OUTPUT_MASK_OR_TABLE_OFFSET);
}

static void pt_set_pointer(IntelPmu *pmu, uint64_t field, uint64_t value)
{
    uint64_t *pointers = &pmu->regs.pt.output_mask_ptrs;

    *pointers = (*pointers & ~field) | REG_PUT(field, value);
}

static bool pt_output_fail(IntelPmu *pmu, IntelMisuse rule, uint32_t msr,
                           uint64_t value)
{
    pmu->host->misuse(pmu, rule, msr, value);
    pmu->regs.pt.status |= RTIT_STATUS_ERROR;
    return false;
}

/* A table cannot begin with a link, so links cannot go round in a circle. */
static bool pt_topa_entry_is_valid(const IntelPmu *pmu)
{
    uint64_t entry = pmu->pt.topa_entry;
    uint64_t flags = entry ^ pt_topa_address(pmu, entry);

    if (entry & TOPA_END) {
        return !(flags & ~(TOPA_END | TOPA_SIZE)) && pt_table_index(pmu) > 0;
    }
    return !(flags & ~(TOPA_INT | TOPA_STOP | TOPA_SIZE)) &&
           pt_region_base(pmu) % pt_region_size(pmu) == 0;
}

/* Read the entry that the registers point to, and follow it if it is a link. */
static bool pt_topa_enter(IntelPmu *pmu)
{
    PtRegisters *regs = &pmu->regs.pt;

    for (;;) {
        uint64_t entry,
            address = regs->output_base + pt_table_index(pmu) * sizeof(entry);

        if (regs->output_base & REG_LOW_BITS(TOPA_PAGE_BITS) ||
            !pmu->host->copy_physical(pmu, address, &entry, sizeof(entry),
                                      false)) {
            return pt_output_fail(pmu, MISUSE_TOPA_TABLE, IA32_RTIT_OUTPUT_BASE,
                                  address);
        }
        pmu->pt.topa_entry = entry = GUINT64_FROM_LE(entry);
        if (!pt_topa_entry_is_valid(pmu)) {
            return pt_output_fail(pmu, MISUSE_TOPA_ENTRY, IA32_RTIT_OUTPUT_BASE,
                                  entry);
        }
        if (!(entry & TOPA_END)) {
            return true;
        }
        regs->output_base = pt_topa_address(pmu, entry);
        pt_set_pointer(pmu, RTIT_OUTPUT_MASK_OR_TABLE_OFFSET, 0);
    }
}

bool pt_output_start(IntelPmu *pmu)
{
    uint64_t pointers = pmu->regs.pt.output_mask_ptrs;

    if (pt_uses_topa(pmu) && !pt_topa_enter(pmu)) {
        return false;
    }
    if ((pt_region_base(pmu) | pt_region_size(pmu)) &
        (pt_region_size(pmu) - 1)) {
        return pt_output_fail(pmu, MISUSE_PT_RANGE, IA32_RTIT_OUTPUT_MASK_PTRS,
                              pointers);
    }
    if (!pt_output_room(pmu)) {
        return pt_output_fail(pmu, MISUSE_PT_OFFSET, IA32_RTIT_OUTPUT_MASK_PTRS,
                              pointers);
    }
    return true;
}

uint64_t pt_output_room(const IntelPmu *pmu)
{
    return pt_region_size(pmu) - MIN(pt_offset(pmu), pt_region_size(pmu));
}

/* After a stop, the pointers stay at the end of the region. */
static bool pt_leave_region(IntelPmu *pmu)
{
    uint64_t entry = pt_uses_topa(pmu) ? pmu->pt.topa_entry : 0;

    if (entry & TOPA_INT) {
        intel_pmu_interrupt(pmu, STATUS_TRACE_TOPA_PMI);
    }
    if (entry & TOPA_STOP) {
        pmu->regs.pt.status |= RTIT_STATUS_STOPPED;
        return false;
    }
    pt_set_pointer(pmu, RTIT_OUTPUT_OFFSET, 0);
    if (!pt_uses_topa(pmu)) {
        return true;
    }
    pt_set_pointer(pmu, RTIT_OUTPUT_MASK_OR_TABLE_OFFSET,
                   pt_table_index(pmu) + 1);
    return pt_topa_enter(pmu);
}

bool pt_output_write(IntelPmu *pmu, uint8_t *bytes, size_t size)
{
    while (size) {
        uint64_t address = pt_region_base(pmu) + pt_offset(pmu);
        uint64_t room = pt_output_room(pmu), part = MIN(size, room);

        if (!pmu->host->copy_physical(pmu, address, bytes, part, true)) {
            return pt_output_fail(pmu, MISUSE_PT_NOT_RAM, IA32_RTIT_OUTPUT_BASE,
                                  address);
        }
        pt_set_pointer(pmu, RTIT_OUTPUT_OFFSET, pt_offset(pmu) + part);
        if (part == room && !pt_leave_region(pmu)) {
            return false;
        }
        bytes += part;
        size -= part;
    }
    return true;
}
