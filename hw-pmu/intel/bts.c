/*
 * The branch trace store (BTS) appends a record to a buffer in memory for each
 * taken branch, interrupt and exception. The first four words of the debug
 * store (DS) area describe the buffer. A full buffer starts again from its
 * base, unless DEBUGCTL.BTINT is set. Either ring can be left out; that of a
 * branch is the one in which it ends.
 *
 * Reaching the threshold raises a PMI that has no status bit. Here each branch
 * past the threshold raises it again, so none is lost while the APIC masks it.
 *
 * Intel's Software Developer's Manual, volume 3B: "Branch Trace Store (BTS)",
 * and "Setting Up the BTS Buffer".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/bts.h"

#include <glib.h>

enum {
    DS_BASE,
    DS_INDEX,
    DS_MAXIMUM,
    DS_THRESHOLD,
    DS_WORDS
};

/* The flags would have the prediction, which no core since NetBurst gives. */
typedef struct BtsRecord {
    uint64_t from, to, flags;
} BtsRecord;

static bool bts_records(const IntelRegisters *regs, unsigned level)
{
    uint64_t on = DEBUGCTL_TR | DEBUGCTL_BTS;
    uint64_t off =
        level == LEVEL_KERNEL ? DEBUGCTL_BTS_OFF_OS : DEBUGCTL_BTS_OFF_USR;

    return (regs->debugctl & (on | off)) == on;
}

static bool bts_refuse(IntelPmu *pmu, IntelMisuse rule, uint64_t address)
{
    pmu->host->misuse(pmu, rule, IA32_DS_AREA, address);
    return false;
}

/* Software edits the DS area unannounced, so it is read for every record. */
static bool bts_read_ds(IntelPmu *pmu, uint64_t *ds)
{
    if (!pmu->host->copy(pmu, pmu->regs.ds_area, ds, DS_WORDS * sizeof(*ds),
                         false)) {
        return bts_refuse(pmu, MISUSE_BTS_DS_UNMAPPED, pmu->regs.ds_area);
    }
    for (int i = 0; i < DS_WORDS; i++) {
        ds[i] = GUINT64_FROM_LE(ds[i]);
    }
    if (ds[DS_INDEX] < ds[DS_BASE] || ds[DS_INDEX] > ds[DS_MAXIMUM]) {
        return bts_refuse(pmu, MISUSE_BTS_INDEX, ds[DS_INDEX]);
    }
    return true;
}

static bool bts_is_full(const uint64_t *ds)
{
    return ds[DS_MAXIMUM] - ds[DS_INDEX] < sizeof(BtsRecord);
}

static bool bts_append(IntelPmu *pmu, uint64_t *ds, const Flow *flow)
{
    BtsRecord record = {GUINT64_TO_LE(flow->from), GUINT64_TO_LE(flow->to), 0};
    uint64_t index = GUINT64_TO_LE(ds[DS_INDEX] + sizeof(record));

    if (!pmu->host->copy(pmu, ds[DS_INDEX], &record, sizeof(record), true)) {
        return bts_refuse(pmu, MISUSE_BTS_UNMAPPED, ds[DS_INDEX]);
    }
    if (!pmu->host->copy(pmu, pmu->regs.ds_area + DS_INDEX * sizeof(*ds),
                         &index, sizeof(index), true)) {
        return bts_refuse(pmu, MISUSE_BTS_DS_UNMAPPED, pmu->regs.ds_area);
    }
    ds[DS_INDEX] += sizeof(record);
    return true;
}

static void bts_flow(Unit *unit, const Flow *flow)
{
    IntelPmu *pmu = INTEL_PMU_OF(unit, bts_unit);
    uint64_t ds[DS_WORDS];

    if (!bts_records(&pmu->regs, flow->to_level) || !bts_read_ds(pmu, ds)) {
        return;
    }
    if (bts_is_full(ds) && !(pmu->regs.debugctl & DEBUGCTL_BTINT)) {
        ds[DS_INDEX] = ds[DS_BASE];
    }
    if ((bts_is_full(ds) || bts_append(pmu, ds, flow)) &&
        ds[DS_INDEX] >= ds[DS_THRESHOLD]) {
        intel_pmu_interrupt(pmu, 0);
    }
}

static bool bts_plan(Unit *unit, G_GNUC_UNUSED Retire *r)
{
    const IntelRegisters *regs = &INTEL_PMU_OF(unit, bts_unit)->regs;

    for (int level = LEVEL_KERNEL; level <= LEVEL_USER; level++) {
        unit->watch[level] = bts_records(regs, !level) ? WATCH_FAR : 0;
        if (bts_records(regs, level)) {
            unit->watch[level] = WATCH_TAKEN | WATCH_INDIRECT | WATCH_FAR;
        }
    }
    return false;
}

const UnitOps bts_unit_ops = {.plan = bts_plan, .flow = bts_flow};
