/*
 * The bench for TRBE's unit tests and its fuzzer.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-coresight/tests/trbe-rig.h"

static void ignore_wrap(G_GNUC_UNUSED Trbe *trbe)
{
}

void trbe_rig_set_up(TrbeRig *t, const void *unused)
{
    rig_set_up(&t->rig, unused);
    buffer_rig_init(&t->buffer);
    t->cpu = &t->rig.cpus[0];
    t->trbe = (Trbe){.source = &t->cpu->etm,
                     .buffer = &t->buffer.port,
                     .wrapped = ignore_wrap};
    etm_become_ete(&t->cpu->etm);
    t->cpu->etm.sink = trbe_input(&t->trbe);
    trbe_reset(&t->trbe);
}

void trbe_rig_tear_down(TrbeRig *t, const void *unused)
{
    buffer_rig_expect(&t->buffer, NULL);
    rig_tear_down(&t->rig, unused);
}

void trbe_rig_write(TrbeRig *t, TrbeRegister reg, uint64_t value)
{
    trbe_write(&t->trbe, reg, value, &t->cpu->cpu);
}

static void allow_trace(TrbeRig *t, bool allowed)
{
    t->cpu->cpu.traceable = allowed;
    etm_update(&t->cpu->etm, &t->cpu->cpu);
}

void trbe_rig_restart(TrbeRig *t, uint64_t pointer, uint64_t limitr)
{
    allow_trace(t, false);
    trbe_rig_write(t, TRBE_TRBLIMITR, 0);
    trbe_rig_write(t, TRBE_TRBSR, 0);
    trbe_rig_write(t, TRBE_TRBBASER, RIG_BUFFER);
    trbe_rig_write(t, TRBE_TRBPTR, pointer);
    trbe_rig_write(t, TRBE_TRBLIMITR, limitr | 1);
    allow_trace(t, true);
}
