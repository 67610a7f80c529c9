/*
 * Giving a vCPU its units and its core, and keying its blocks by their needs.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"

#include "probe/common/vcpu.h"

QEMU_BUILD_BUG_MSG(sizeof(ProbeCpu) + PROBE_ALIAS_SPAN >
                       sizeof_field(CPUArchState, probe_space),
                   "enlarge probe_space in qemu-patches/hooks/");
QEMU_BUILD_BUG_MSG(R_PROBE_KEY_TIER_LENGTH != TIER_BITS ||
                       R_PROBE_KEY_WATCH_LENGTH != WATCH_BITS,
                   "PROBE_KEY must hold a whole tier and all WATCH bits");

static void probe_publish(Units *units)
{
    ProbeCpu *vcpu = container_of(units, ProbeCpu, units);

    for (unsigned level = 0; level < RETIRE_LEVELS; level++) {
        vcpu->keys[level] =
            retire_tier(&units->retire, level) << R_PROBE_KEY_TIER_SHIFT |
            units_choose_watch(units, level) << R_PROBE_KEY_WATCH_SHIFT |
            vcpu->core << R_PROBE_KEY_CORE_SHIFT;
    }
    probe_target_publish(vcpu);
}

Units *probe_units(CPUState *cpu)
{
    CPUArchState *env = cpu_env(cpu);

    if (!env->probe) {
        env->probe = (void *)env + PROBE_OFFSET;
        env->probe->cpu = cpu;
        env->probe->units.publish = probe_publish;
    }
    return &env->probe->units;
}

void probe_add_unit(CPUState *cpu, Unit *unit)
{
    units_add(probe_units(cpu), unit);
    units_replan(probe_units(cpu));
}

/* A block holds its core's prices, but none of its sizes. */
static unsigned probe_number_core(const Core *core)
{
    static GSList *cores;

    if (!g_slist_find(cores, core)) {
        cores = g_slist_append(cores, (void *)core);
        assert(g_slist_length(cores) < 1 << (R_PROBE_KEY_CORE_LENGTH - 1));
    }
    return g_slist_index(cores, core) + 1;
}

void probe_set_core(CPUState *cpu, const Core *core, const CoreTiming *timing)
{
    Units *units = probe_units(cpu);

    assert(!probe_has_core(cpu));
    cpu_env(cpu)->probe->core = 2 * probe_number_core(core) + timing->in_order;
    retire_set_core(&units->retire, timing, probe_map);
    units_replan(units);
}

bool probe_has_core(CPUState *cpu)
{
    return cpu_env(cpu)->probe && cpu_env(cpu)->probe->core;
}

void probe_release(CPUState *cpu)
{
    ProbeCpu *vcpu = g_steal_pointer(&cpu_env(cpu)->probe);

    timing_destroy(&vcpu->units.retire.timing);
}
