/*
 * The coresight-etm device.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "hw/qdev-properties.h"
#include "migration/vmstate.h"
#include "system/device_tree.h"
#include "system/runstate.h"
#include "target/arm/multiprocessing.h"

#include "hw-coresight/atb.h"
#include "hw-coresight/etm/output.h"
#include "hw-coresight/qemu/etm-device.h"
#include "probe/probe.h"

#define MPIDR_RES1 BIT_ULL(31)

static uint64_t etm_device_cycles(void *opaque)
{
    const EtmDevice *s = opaque;

    return timing_cycles(&s->units->retire.timing);
}

/* RAM is saved after this, so it gets what is sent now. */
static void etm_device_follow_machine(void *opaque, bool running,
                                      RunState state)
{
    if (!running) {
        etm_machine_stopped(opaque);
    }
}

CsComponent *etm_device_create(CoreSightDevice *dev)
{
    static const EtmHost host = {
        .request_update = etm_unit_request_update,
        .timestamp = etm_device_timestamp,
        .cycles = etm_device_cycles,
    };
    EtmDevice *s = CORESIGHT_ETM(dev);

    etm_init(&s->etm, &host, atb_output(&s->etm.component));
    s->etm.has_el2 = arm_feature(&s->cpu->env, ARM_FEATURE_EL2);
    s->etm.component.identity.devaff = MPIDR_RES1 | arm_cpu_mp_affinity(s->cpu);
    etm_device_add_trfcr(s);
    etm_unit_attach(s);
    qemu_add_vm_change_state_handler(etm_device_follow_machine, &s->etm);
    return &s->etm.component;
}

/* The timing model belongs to a PMU, which may be realized after the ETM. */
static void etm_reset_exit(Object *obj, ResetType type)
{
    EtmDevice *s = CORESIGHT_ETM(obj);

    s->etm.has_cycle_counter = probe_has_core(CPU(s->cpu));
    etm_unit_publish(s);
    units_replan(s->units);
}

static void etm_device_describe(CoreSightDevice *dev, void *fdt,
                                const char *node)
{
    g_autofree char *cpu = g_strdup_printf(
        "/cpus/cpu@%d", CPU(CORESIGHT_ETM(dev)->cpu)->cpu_index);

    qemu_fdt_setprop_phandle(fdt, node, "cpu", cpu);
}

static bool etm_device_read_code(void *cpu, uint64_t address, void *data,
                                 size_t length)
{
    return cpu_memory_rw_debug(cpu, address, data, length, false) == 0;
}

void etm_device_record(CoreSightDevice *dev, Truth *truth)
{
    EtmDevice *s = CORESIGHT_ETM(dev);

    s->etm.truth = truth_add_cpu(truth, etm_device_read_code, s->cpu);
}

static int etm_post_load(void *opaque, int version_id)
{
    EtmDevice *s = opaque;

    if (!etm_state_loaded(&s->etm)) {
        return -EINVAL;
    }
    etm_unit_publish(s);
    units_replan(s->units);
    etm_unit_request_update(s);
    return 0;
}

#define VMSTATE_REGISTER(name) VMSTATE_UINT32(etm.regs.name, EtmDevice)
#define VMSTATE_REGISTERS(name, count) \
    VMSTATE_UINT32_ARRAY(etm.regs.name, EtmDevice, count)

static const VMStateField etm_fields[] = {
    VMSTATE_UINT64(trfcr_el1, EtmDevice),
    VMSTATE_UINT64(trfcr_el2, EtmDevice),
    VMSTATE_UINT32(etm.component.claim, EtmDevice),
    VMSTATE_BOOL(etm.enabled, EtmDevice),
    VMSTATE_BOOL(etm.os_locked, EtmDevice),
    VMSTATE_UINT32(etm.pdcr, EtmDevice),
    VMSTATE_REGISTER(configr),
    VMSTATE_REGISTER(eventctl0r),
    VMSTATE_REGISTER(eventctl1r),
    VMSTATE_REGISTER(tsctlr),
    VMSTATE_REGISTER(syncpr),
    VMSTATE_REGISTER(ccctlr),
    VMSTATE_REGISTER(bbctlr),
    VMSTATE_REGISTER(traceidr),
    VMSTATE_REGISTER(victlr),
    VMSTATE_REGISTER(viiectlr),
    VMSTATE_REGISTER(vissctlr),
    VMSTATE_REGISTERS(seqevr, ETM_SEQUENCER_STATES - 1),
    VMSTATE_REGISTER(seqrstevr),
    VMSTATE_REGISTER(seqstr),
    VMSTATE_REGISTERS(cntrldvr, ETM_COUNTERS),
    VMSTATE_REGISTERS(cntctlr, ETM_COUNTERS),
    VMSTATE_REGISTERS(cntvr, ETM_COUNTERS),
    VMSTATE_REGISTERS(rsctlr, ETM_SELECTORS),
    VMSTATE_REGISTERS(acvr, 2 * ETM_COMPARATORS),
    VMSTATE_REGISTERS(acatr, 2 * ETM_COMPARATORS),
    VMSTATE_UINT64(etm.trace.atoms.bits, EtmDevice),
    VMSTATE_UINT64(etm.trace.atoms.run_start, EtmDevice),
    VMSTATE_UINT32(etm.trace.watch, EtmDevice),
    VMSTATE_BOOL(etm.trace.running, EtmDevice),
    VMSTATE_UINT32(etm.trace.context.el, EtmDevice),
    VMSTATE_UINT32(etm.trace.context.context_id, EtmDevice),
    VMSTATE_UINT32(etm.trace.context.vmid, EtmDevice),
    VMSTATE_BOOL(etm.trace.following, EtmDevice),
    VMSTATE_BOOL(etm.trace.timestamp_due, EtmDevice),
    VMSTATE_BOOL(etm.trace.sync_requested, EtmDevice),
    VMSTATE_UINT32(etm.trace.events_due, EtmDevice),
    VMSTATE_UINT32(etm.trace.runs_to_lose, EtmDevice),
    VMSTATE_UINT64(etm.trace.instructions_since_timestamp, EtmDevice),
    VMSTATE_UINT64(etm.trace.bytes_since_sync, EtmDevice),
    VMSTATE_UINT64(etm.trace.bytes_since_overflow, EtmDevice),
    VMSTATE_UINT64(etm.trace.cycles_at_count, EtmDevice),
    VMSTATE_UINT32(etm.published, EtmDevice),
    VMSTATE_UINT32(etm.sent, EtmDevice),
    VMSTATE_UINT32(etm.encoder.addresses_known, EtmDevice),
    VMSTATE_UINT64_ARRAY(etm.encoder.addresses, EtmDevice, ETM_ADDRESS_HISTORY),
    VMSTATE_UINT64(etm.encoder.timestamp, EtmDevice),
    VMSTATE_UINT32(etm.encoder.cycle_threshold, EtmDevice),
    VMSTATE_UINT8_SUB_ARRAY(etm.encoder.bytes, EtmDevice, 0, ETM_SAVED_SIZE),
    VMSTATE_END_OF_LIST(),
};

const VMStateDescription vmstate_etm = {
    .name = TYPE_CORESIGHT_ETM,
    .version_id = 1,
    .minimum_version_id = 1,
    .post_load = etm_post_load,
    .fields = etm_fields,
};

static const Property etm_properties[] = {
    DEFINE_PROP_LINK("cpu", EtmDevice, cpu, TYPE_ARM_CPU, ARMCPU *),
    DEFINE_PROP_UINT32("overflow-every", EtmDevice, etm.overflow_every, 0),
};

static void etm_class_init(ObjectClass *oc, void *data)
{
    CoreSightDeviceClass *class = CORESIGHT_DEVICE_CLASS(oc);

    DEVICE_CLASS(oc)->vmsd = &vmstate_etm;
    device_class_set_props(DEVICE_CLASS(oc), etm_properties);
    RESETTABLE_CLASS(oc)->phases.exit = etm_reset_exit;
    class->compatible = "arm,coresight-etm4x";
    class->create = etm_device_create;
    class->describe = etm_device_describe;
    class->record = etm_device_record;
}

static const TypeInfo etm_device_types[] = {
    {
        .name = TYPE_CORESIGHT_ETM,
        .parent = TYPE_CORESIGHT_DEVICE,
        .instance_size = sizeof(EtmDevice),
        .class_init = etm_class_init,
    },
};

DEFINE_TYPES(etm_device_types)
