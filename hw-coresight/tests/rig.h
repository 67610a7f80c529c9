/*
 * A bench for unit tests: ETMs, a funnel and a sink, with made-up RAM and a
 * made-up program. Register offsets are restated from the manuals.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_CORESIGHT_TESTS_RIG_H
#define HW_CORESIGHT_TESTS_RIG_H

#include "hw-coresight/etm/etm.h"
#include "hw-coresight/links.h"
#include "hw-coresight/tmc.h"
#include "trace-truth/check/decoder.h"

#define RIG_CPUS 4
#define RAM_BASE 0x8000000000
#define RAM_SIZE 0x400000

/* The program is all NOPs, but each block ends with a branch to the next. */
#define BLOCK_INSNS 8
#define BLOCK_BYTES (BLOCK_INSNS * UINT64_C(4))

enum {
    TMC_RSZ = 0x004,
    TMC_STS = 0x00c,
    TMC_RRD = 0x010,
    TMC_RRP = 0x014,
    TMC_RWP = 0x018,
    TMC_CTL = 0x020,
    TMC_MODE = 0x028,
    TMC_LBUFLEVEL = 0x02c,
    TMC_CBUFLEVEL = 0x030,
    TMC_RWPHI = 0x03c,
    TMC_AXICTL = 0x110,
    TMC_DBALO = 0x118,
    TMC_DBAHI = 0x11c,
    TMC_FFCR = 0x304,

    TRCPRGCTLR = 0x004,
    TRCSTATR = 0x00c,
    TRCCONFIGR = 0x010,
    TRCTRACEIDR = 0x040,
    TRCVICTLR = 0x080,
    TRCOSLAR = 0x300,
};

typedef struct RigCpu {
    Etm etm;
    EtmCpu cpu;
    uint64_t instructions; /* also its cycles, and half of its timestamp */
} RigCpu;

typedef struct Rig {
    RigCpu cpus[RIG_CPUS];
    CsSwitch funnel;
    Tmc etr;
} Rig;

extern uint8_t rig_ram[RAM_SIZE];

/* The guest errors so far, one a line. A test must expect each. */
extern GString *rig_errors;

/* A fixture: CPU n has trace ID n + 1, and traces everything once enabled. */
void rig_set_up(Rig *rig, const void *unused);
void rig_tear_down(Rig *rig, const void *unused);

#define RIG_TEST(path, function) \
    g_test_add(path, Rig, NULL, rig_set_up, function, rig_tear_down)

/* Reset a component, and collect its guest errors. */
void rig_adopt(CsComponent *c);
void rig_expect_error(const char *text);

/* What Linux does to start and to stop a sink. */
void rig_start_sink(Tmc *tmc);
void rig_start_etr(Tmc *etr, uint64_t address, uint32_t size);
void rig_stop_sink(Tmc *tmc);

void rig_enable(RigCpu *cpu, bool enable);

/* Run whole blocks, reporting them as generated code would. */
void rig_run(RigCpu *cpu, unsigned blocks);

bool rig_read_opcode(void *opaque, uint64_t address, uint32_t *opcode);

/* Decode a CPU's trace from the stopped ETR, which has not wrapped. */
void rig_decode(Rig *rig, unsigned cpu, Decoder decoder);

#endif
