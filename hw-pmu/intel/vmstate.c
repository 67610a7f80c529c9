/*
 * What a snapshot holds of one CPU's Intel PMU.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "migration/vmstate.h"
#include "qemu/error-report.h"

#include "hw-pmu/intel/device.h"
#include "hw-pmu/intel/msr.h"

/* Every Intel core is saved under this name, and with arrays of these sizes. */
#define SECTION "icelake-pmu"
QEMU_BUILD_BUG_MSG(MAX_GENERAL_COUNTERS != 8 ||
                       MAX_FIXED_FUNCTION_COUNTERS != 4 ||
                       MAX_LBR_ENTRIES != 32,
                   "stored snapshots must still load: add a subsection");

static int intel_pre_save(void *opaque)
{
    IntelCpu *s = opaque;

    intel_pmu_count(&s->pmu);
    s->kind = s->pmu.core->kind;
    s->returns = s->pmu.units->returns;
    s->unsent_cycles =
        timing_cycles(&s->pmu.units->retire.timing) - s->pmu.pt.time.cycles;
    return 0;
}

/* A machine that is loaded in place may have used what the snapshot lacks. */
static int intel_pre_load(void *opaque)
{
    IntelCpu *s = opaque;

    intel_pmu_reset(&s->pmu);
    intel_pre_save(s);
    s->kind = KIND_ICELAKE;
    return 0;
}

static int intel_post_load(void *opaque, int version)
{
    IntelCpu *s = opaque;

    if (s->kind != s->pmu.core->kind) {
        error_report("%s: CPU %d was saved as another kind of core",
                     s->pmu.core->core.device, s->cpu->cpu_index);
        return -EINVAL;
    }
    s->pmu.units->returns = s->returns;
    s->pmu.pt.time.cycles =
        timing_cycles(&s->pmu.units->retire.timing) - s->unsent_cycles;
    if (!intel_msrs_are_valid(&s->pmu)) {
        return -EINVAL;
    }
    intel_pmu_decode(&s->pmu);
    intel_pmu_restart(&s->pmu);
    return 0;
}

static const VMStateDescription vmstate_threshold = {
    .name = SECTION "/threshold",
    .fields =
        (const VMStateField[]){
            VMSTATE_UINT64(threshold.waiting, IntelCounter),
            VMSTATE_BOOL(threshold.was_met, IntelCounter),
            VMSTATE_END_OF_LIST(),
        },
};

static bool intel_armed_needed(void *opaque)
{
    return ((IntelCpu *)opaque)->pmu.overflows.armed;
}

static const VMStateDescription vmstate_armed = {
    .name = SECTION "/armed",
    .version_id = 1,
    .minimum_version_id = 1,
    .needed = intel_armed_needed,
    .fields =
        (const VMStateField[]){
            VMSTATE_UINT64(pmu.overflows.armed, IntelCpu),
            VMSTATE_UINT64(pmu.overflows.retrying, IntelCpu),
            VMSTATE_END_OF_LIST(),
        },
};

static bool intel_pt_needed(void *opaque)
{
    static const PtRegisters at_reset = {.output_mask_ptrs =
                                             RTIT_OUTPUT_LOWER_MASK};

    return memcmp(&((IntelCpu *)opaque)->pmu.regs.pt, &at_reset,
                  sizeof(at_reset)) != 0;
}

/* RAM has been saved by now, so packets that are on their way are kept here. */
static const VMStateDescription vmstate_pt = {
    .name = SECTION "/pt",
    .version_id = 1,
    .minimum_version_id = 1,
    .needed = intel_pt_needed,
    .fields =
        (const VMStateField[]){
            VMSTATE_UINT64(pmu.regs.pt.ctl, IntelCpu),
            VMSTATE_UINT64(pmu.regs.pt.status, IntelCpu),
            VMSTATE_UINT64(pmu.regs.pt.cr3_match, IntelCpu),
            VMSTATE_UINT64(pmu.regs.pt.output_base, IntelCpu),
            VMSTATE_UINT64(pmu.regs.pt.output_mask_ptrs, IntelCpu),
            VMSTATE_UINT64_ARRAY(pmu.regs.pt.limits, IntelCpu, 4),
            VMSTATE_UINT64(pmu.pt.packets.tnt.bits, IntelCpu),
            VMSTATE_UINT64(pmu.pt.packets.last_ip, IntelCpu),
            VMSTATE_BOOL(pmu.pt.packets.has_last_ip, IntelCpu),
            VMSTATE_UINT8(pmu.pt.packets.code_bits, IntelCpu),
            VMSTATE_UINT32(pmu.pt.packets.used, IntelCpu),
            VMSTATE_UINT8_ARRAY(pmu.pt.packets.bytes, IntelCpu, 1280),
            VMSTATE_UINT64(pmu.pt.context.cr3, IntelCpu),
            VMSTATE_UINT8(pmu.pt.context.level, IntelCpu),
            VMSTATE_UINT8(pmu.pt.context.code_bits, IntelCpu),
            VMSTATE_UINT64(pmu.pt.time.ctc, IntelCpu),
            VMSTATE_UINT64(pmu.pt.time.cycles_at, IntelCpu),
            VMSTATE_UINT64(unsent_cycles, IntelCpu),
            VMSTATE_UINT64(pmu.pt.topa_entry, IntelCpu),
            VMSTATE_UINT32(pmu.pt.batch, IntelCpu),
            VMSTATE_BOOL(pmu.pt.sending, IntelCpu),
            VMSTATE_UINT8(pmu.pt.flows_lost, IntelCpu),
            VMSTATE_UINT64(pmu.pt.written, IntelCpu),
            VMSTATE_UINT64(pmu.pt.psb_at, IntelCpu),
            VMSTATE_UINT64(pmu.pt.time_at, IntelCpu),
            VMSTATE_UINT64(pmu.pt.overflow_at, IntelCpu),
            VMSTATE_UINT64(pmu.pt.run_start, IntelCpu),
            VMSTATE_UINT64(returns.top, IntelCpu),
            VMSTATE_UINT64_ARRAY(returns.entries, IntelCpu, 64),
            VMSTATE_END_OF_LIST(),
        },
};

static bool intel_later_needed(void *opaque)
{
    return ((IntelCpu *)opaque)->kind != KIND_ICELAKE;
}

/* What the cores after Ice Lake have. */
static const VMStateDescription vmstate_later = {
    .name = SECTION "/later",
    .version_id = 1,
    .minimum_version_id = 1,
    .needed = intel_later_needed,
    .fields =
        (const VMStateField[]){
            VMSTATE_UINT8(kind, IntelCpu),
            VMSTATE_UINT64(pmu.regs.lbr_ctl, IntelCpu),
            VMSTATE_UINT64(pmu.regs.lbr_depth, IntelCpu),
            VMSTATE_UINT64_ARRAY(pmu.topdown.parts, IntelCpu, TOPDOWN_SHARES),
            VMSTATE_END_OF_LIST(),
        },
};

/* The modelled caches and predictors stay behind, and start cold. */
const VMStateDescription vmstate_intel_cpu = {
    .name = SECTION,
    .version_id = 1,
    .minimum_version_id = 1,
    .pre_save = intel_pre_save,
    .pre_load = intel_pre_load,
    .post_load = intel_post_load,
    .fields =
        (const VMStateField[]){
            VMSTATE_UINT64_ARRAY(pmu.regs.counter, IntelCpu, MAX_COUNTERS),
            VMSTATE_UINT64_ARRAY(pmu.regs.evtsel, IntelCpu,
                                 MAX_GENERAL_COUNTERS),
            VMSTATE_UINT64_ARRAY(pmu.regs.offcore_rsp, IntelCpu, 2),
            VMSTATE_UINT64(pmu.regs.fixed_ctrl, IntelCpu),
            VMSTATE_UINT64(pmu.regs.global_ctrl, IntelCpu),
            VMSTATE_UINT64(pmu.regs.global_status, IntelCpu),
            VMSTATE_UINT64(pmu.regs.debugctl, IntelCpu),
            VMSTATE_UINT64(pmu.regs.pebs_enable, IntelCpu),
            VMSTATE_UINT64(pmu.regs.pebs_data_cfg, IntelCpu),
            VMSTATE_UINT64(pmu.regs.pebs_ld_lat, IntelCpu),
            VMSTATE_UINT64(pmu.regs.pebs_frontend, IntelCpu),
            VMSTATE_UINT64(pmu.regs.ds_area, IntelCpu),
            VMSTATE_UINT64(pmu.regs.lbr_select, IntelCpu),
            VMSTATE_UINT64(pmu.regs.lbr_tos, IntelCpu),
            VMSTATE_UINT64_ARRAY(pmu.regs.lbr_from, IntelCpu, MAX_LBR_ENTRIES),
            VMSTATE_UINT64_ARRAY(pmu.regs.lbr_to, IntelCpu, MAX_LBR_ENTRIES),
            VMSTATE_UINT64_ARRAY(pmu.regs.lbr_info, IntelCpu, MAX_LBR_ENTRIES),
            VMSTATE_STRUCT_ARRAY(pmu.counters, IntelCpu, MAX_COUNTERS, 0,
                                 vmstate_threshold, IntelCounter),
            VMSTATE_UINT64_ARRAY(pmu.topdown.shares, IntelCpu, TOPDOWN_SHARES),
            VMSTATE_UINT64(pmu.overflows.unserved, IntelCpu),
            VMSTATE_UINT64(pmu.overflows.skidding, IntelCpu),
            VMSTATE_UINT64(pmu.overflows.latched, IntelCpu),
            VMSTATE_UINT64(pmu.overflows.skid_left, IntelCpu),
            VMSTATE_END_OF_LIST(),
        },
    .subsections =
        (const VMStateDescription *const[]){&vmstate_armed, &vmstate_pt,
                                            &vmstate_later, NULL},
};
