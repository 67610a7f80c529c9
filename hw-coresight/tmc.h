/*
 * The Trace Memory Controller. An ETB stores trace in its own RAM. An ETF does
 * that too, or passes trace on as a FIFO. An ETR stores it in system RAM.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_CORESIGHT_TMC_H
#define HW_CORESIGHT_TMC_H

#include <pthread.h>

#include "hw-coresight/component.h"
#include "hw-coresight/formatter.h"

/* The values are those of DEVID.CONFIGTYPE. */
typedef enum TmcKind {
    TMC_ETB,
    TMC_ETR,
    TMC_ETF,
} TmcKind;

/* System memory, as an ETR sees it. An access fails outside RAM. */
typedef struct TmcBus {
    bool (*read)(uint64_t address, void *data, size_t length);
    bool (*write)(uint64_t address, const void *data, size_t length);
} TmcBus;

typedef struct TmcState {
    uint32_t rsz, trg, ctl, mode, bufwm, axictl, ffcr, pscr;
    uint64_t rrp, rwp, dba;

    bool running;
    bool full;
    bool memory_error;
    bool lap_unread;     /* RRP equals RWP because nothing has been read */
    bool last_page;      /* scatter-gather: the buffer ends with RWP's page */
    uint64_t next_entry; /* scatter-gather: where the table goes on */
    uint32_t peak_level; /* for LBUFLEVEL, if the level has been higher */
    Formatter formatter;
} TmcState;

typedef struct Tmc {
    CsComponent component;
    TmcKind kind;
    const TmcBus *bus;
    uint8_t *ram;
    uint32_t ram_size;

    /* If set, this sees every frame that is stored, under the lock. */
    void (*tap)(void *opaque, const uint8_t *frames, size_t size);
    void *tap_opaque;

    unsigned route; /* follows from the state; read without the lock */
    pthread_mutex_t lock;
    TmcState state;
} Tmc;

/* An ETB or ETF. @ram_size is a power of two. */
void tmc_init_embedded(Tmc *tmc, TmcKind kind, uint32_t ram_size);
void tmc_init_etr(Tmc *tmc, const TmcBus *bus);
void tmc_destroy(Tmc *tmc);

/* Adopt a state that was loaded from outside; false if it is impossible. */
bool tmc_state_loaded(Tmc *tmc);

#endif
