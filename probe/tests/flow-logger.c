/*
 * A whole unit in one file. -device flow-logger logs the first CPU's flow
 * stream.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "hw/core/cpu.h"
#include "qemu/log.h"

#include "probe/probe.h"

static void flow_logger_flow(Unit *unit, const Flow *flow)
{
    qemu_log("flow %x %" PRIx64 " %" PRIx64 "\n", flow->kind, flow->from,
             flow->to);
}

static void flow_logger_realize(DeviceState *dev, Error **errp)
{
    static const UnitOps ops = {.flow = flow_logger_flow};
    Unit *unit = g_new0(Unit, 1);

    unit->ops = &ops;
    memset(unit->watch,
           WATCH_DIRECT | WATCH_INDIRECT | WATCH_FAR | WATCH_BARRIERS,
           sizeof(unit->watch));
    probe_add_unit(first_cpu, unit);
}

static void flow_logger_class_init(ObjectClass *class, void *data)
{
    DEVICE_CLASS(class)->realize = flow_logger_realize;
}

static const TypeInfo flow_logger_types[] = {{
    .name = "flow-logger",
    .parent = TYPE_DEVICE,
    .class_init = flow_logger_class_init,
}};

DEFINE_TYPES(flow_logger_types)
