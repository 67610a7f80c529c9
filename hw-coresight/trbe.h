/*
 * The Trace Buffer Extension: one CPU's own sink for its ETE. Only that CPU's
 * thread touches it.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_CORESIGHT_TRBE_H
#define HW_CORESIGHT_TRBE_H

#include "hw-common/arm/buffer.h"
#include "hw-coresight/etm/etm.h"

/* In the order of their encodings. */
typedef enum TrbeRegister {
    TRBE_TRBLIMITR,
    TRBE_TRBPTR,
    TRBE_TRBBASER,
    TRBE_TRBSR,
    TRBE_TRBMAR,
    TRBE_TRBTRG = TRBE_TRBMAR + 2,
    TRBE_REGISTERS
} TrbeRegister;

typedef struct Trbe Trbe;

struct Trbe {
    /* Set these, and give trbe_input() to the source. */
    const char *name;
    Etm *source;
    BufferPort *buffer;
    void (*wrapped)(Trbe *trbe);
    void *truth; /* for truth_frames(), or NULL */

    uint64_t regs[TRBE_REGISTERS];
};

TraceSink trbe_input(Trbe *trbe);
void trbe_reset(Trbe *trbe);

/* Adopt a state that was loaded from outside. */
void trbe_state_loaded(Trbe *trbe);

/* An access comes after all trace so far. @cpu is as after the write. */
uint64_t trbe_read(Trbe *trbe, TrbeRegister reg);
void trbe_write(Trbe *trbe, TrbeRegister reg, uint64_t value,
                const EtmCpu *cpu);

#endif
