/*
 * -device atom-logger logs each full word of the first CPU's atoms, and how
 * many bytes of code have run since the word before.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "hw/core/cpu.h"
#include "qemu/log.h"

#include "probe/probe.h"

static void atom_logger_atoms(Unit *unit, uint64_t next_pc)
{
    qemu_log("atoms %" PRIx64 " %" PRId64 "\n", unit->atoms->bits,
             next_pc - unit->atoms->run_start);
    *unit->atoms = (Atoms){ATOMS_EMPTY, next_pc};
}

static void atom_logger_realize(DeviceState *dev, Error **errp)
{
    static const UnitOps ops = {.atoms = atom_logger_atoms};
    Unit *unit = g_new0(Unit, 1);

    unit->ops = &ops;
    unit->atoms = g_new0(Atoms, 1);
    unit->atoms->bits = ATOMS_EMPTY;
    memset(unit->watch, WATCH_ATOMS, sizeof(unit->watch));
    probe_add_unit(first_cpu, unit);
}

static void atom_logger_class_init(ObjectClass *class, void *data)
{
    DEVICE_CLASS(class)->realize = atom_logger_realize;
}

static const TypeInfo atom_logger_types[] = {{
    .name = "atom-logger",
    .parent = TYPE_DEVICE,
    .class_init = atom_logger_class_init,
}};

DEFINE_TYPES(atom_logger_types)
