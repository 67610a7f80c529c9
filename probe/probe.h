/*
 * The probe joins cpu-model/ to QEMU's TCG. It instruments each vCPU's code for
 * what that CPU's units need, and knows no device. This is its face to devices.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef PROBE_PROBE_H
#define PROBE_PROBE_H

#include "cpu-model/unit.h"

/* A CPU's units. They start empty, and last as long as the CPU. */
Units *probe_units(CPUState *cpu);

/* Let @unit watch @cpu from its next instruction on. The CPU is not running. */
void probe_add_unit(CPUState *cpu, Unit *unit);

/*
 * Make @cpu a core of this kind, and give it a timing model. @timing is the
 * core's own, with any other sizes. CPUs of different kinds share no code.
 */
void probe_set_core(CPUState *cpu, const Core *core, const CoreTiming *timing);

bool probe_has_core(CPUState *cpu);

/* Where data at @address lies, for the latest instruction that was modelled. */
bool probe_physical(CPUState *cpu, uint64_t address, uint64_t *physical);

/* Forget the units and the core of a CPU that is being unplugged. */
void probe_release(CPUState *cpu);

/*
 * The running instruction, which ends its block, writes a unit's register and
 * is to count under the old settings. Retire it now, and serve any overflow.
 */
void probe_retire_write(CPUState *cpu);

#endif
