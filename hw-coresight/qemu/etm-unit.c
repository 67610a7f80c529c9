/*
 * The ETM as a unit: what it asks of the probe, and what each Flow means to it.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"

#include "hw-common/arm/feature.h"
#include "hw-coresight/qemu/etm-device.h"
#include "probe/probe.h"

#define OTHER_WAYPOINTS (WATCH_INDIRECT | WATCH_FAR | WATCH_BARRIERS)

static EtmDevice *etm_unit_device(Unit *unit)
{
    return container_of(unit, EtmDevice, unit);
}

/*
 * The ETM decides anew at each change of level, by more than the level alone.
 * So it asks the same of them all.
 */
void etm_unit_publish(EtmDevice *s)
{
    static const uint8_t watches[] = {
        [ETM_WATCH_NOTHING] = 0,
        [ETM_WATCH_ATOMS] = WATCH_ATOMS | OTHER_WAYPOINTS,
        [ETM_WATCH_WAYPOINTS] = WATCH_DIRECT | OTHER_WAYPOINTS,
    };
    uint8_t watch = watches[s->etm.trace.watch];

    if (watch != s->unit.watch[0]) {
        memset(s->unit.watch, watch, sizeof(s->unit.watch));
        units_publish(s->units);
    }
}

static bool etm_unit_plan(Unit *unit, Retire *r)
{
    budget_need_model(r, etm_cycle_levels(&etm_unit_device(unit)->etm));
    return false;
}

/* The run that ends here is read with the translations of its own level. */
static void etm_unit_depart(Unit *unit, const Flow *flow)
{
    EtmDevice *s = etm_unit_device(unit);

    if (s->etm.trace.watch == ETM_WATCH_NOTHING) {
        return;
    }
    if (flow->kind == FLOW_EXCEPTION) {
        etm_exception(&s->etm,
                      arm_exception_type(&s->cpu->env, flow->exception),
                      flow->from);
    } else {
        etm_exception_return(&s->etm, flow->from);
    }
}

/* An ISB, an exception or an ERET: the context may have changed. */
static void etm_unit_synchronize(EtmDevice *s, const Flow *flow)
{
    EtmCpu view;

    if (!s->etm.trace.running) {
        return;
    }
    view = etm_device_view(s, flow->to);
    if (flow->kind == FLOW_BARRIER) {
        etm_isb(&s->etm, &view);
    } else {
        etm_arrive(&s->etm, &view);
        etm_unit_publish(s);
    }
}

static void etm_unit_flow(Unit *unit, const Flow *flow)
{
    EtmDevice *s = etm_unit_device(unit);

    switch (flow_watch_bit(flow->kind)) {
    case WATCH_INDIRECT:
        etm_indirect_branch(&s->etm, flow->from, flow->to);
        break;
    case WATCH_TAKEN:
        etm_direct_branch(&s->etm, true, flow->from, flow->to);
        break;
    case WATCH_NOT_TAKEN:
        etm_direct_branch(&s->etm, false, flow->from, flow->to);
        break;
    default:
        etm_unit_synchronize(s, flow);
        break;
    }
}

static void etm_unit_indirect(Unit *unit, FlowKind kind, uint64_t next,
                              uint64_t to)
{
    etm_indirect_branch(&etm_unit_device(unit)->etm, next - 4, to);
}

static void etm_unit_atoms(Unit *unit, uint64_t next_pc)
{
    etm_atoms_full(&etm_unit_device(unit)->etm, next_pc);
}

static void etm_unit_update(CPUState *cs, run_on_cpu_data data)
{
    EtmDevice *s = data.host_ptr;
    EtmCpu view = etm_device_view(s, cpu_env(cs)->pc);

    etm_update(&s->etm, &view);
    etm_unit_publish(s);
    units_replan(s->units);
}

void etm_unit_request_update(void *opaque)
{
    async_run_on_cpu(CPU(CORESIGHT_ETM(opaque)->cpu), etm_unit_update,
                     RUN_ON_CPU_HOST_PTR(opaque));
}

void etm_unit_attach(EtmDevice *s)
{
    static const UnitOps ops = {
        .plan = etm_unit_plan,
        .flow = etm_unit_flow,
        .indirect = etm_unit_indirect,
        .depart = etm_unit_depart,
        .atoms = etm_unit_atoms,
    };

    s->unit = (Unit){.ops = &ops, .atoms = &s->etm.trace.atoms};
    s->units = probe_units(CPU(s->cpu));
    probe_add_unit(CPU(s->cpu), &s->unit);
}
