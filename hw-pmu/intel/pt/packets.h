/*
 * The packets of Processor Trace, as bytes. The encoder keeps what their
 * compression depends on, and knows nothing of when to send one.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_INTEL_PT_PACKETS_H
#define HW_PMU_INTEL_PT_PACKETS_H

#include <stddef.h>

#include "cpu-model/flow.h"

/* Packets wait until there are so many bytes of them. */
#define PT_BATCH 1024

/* One flow, with the PSB+ that may follow it, makes fewer bytes than this. */
#define PT_MAX_BURST 256

typedef struct PtPackets {
    Atoms tnt;         /* outcomes that are in no packet yet */
    uint64_t last_ip;  /* as the decoder has it */
    bool has_last_ip;  /* if not, the next address is sent whole */
    uint8_t code_bits; /* of the last MODE.Exec, or 0 if one is due */
    uint32_t used;
    uint8_t bytes[PT_BATCH + PT_MAX_BURST];
} PtPackets;

/* The packets that hold an address, by their opcodes. */
typedef enum PtIpPacket {
    PT_TIP_PGD = 0x01,
    PT_TIP = 0x0d,
    PT_TIP_PGE = 0x11,
    PT_FUP = 0x1d,
} PtIpPacket;

/* The packets of two bytes, by their second. */
typedef enum PtBarePacket {
    PT_PSBEND = 0x23,
    PT_TRACE_STOP = 0x83,
    PT_OVF = 0xf3,
} PtBarePacket;

static inline unsigned pt_waiting_outcomes(const PtPackets *p)
{
    return 63 - __builtin_clzll(p->tnt.bits);
}

/* Send the waiting outcomes: those that fill a packet, or all. */
void pt_put_full_tnts(PtPackets *p);
void pt_put_tnts(PtPackets *p);

void pt_put_ip(PtPackets *p, PtIpPacket packet, uint64_t ip);
void pt_put_pgd_without_ip(PtPackets *p);

/* This sends nothing if the decoder knows the size of the code already. */
void pt_put_mode_exec(PtPackets *p, unsigned code_bits);

void pt_put_bare(PtPackets *p, PtBarePacket packet);
void pt_put_psb(PtPackets *p);
void pt_put_pip(PtPackets *p, uint64_t cr3);
void pt_put_ptw(PtPackets *p, uint64_t value, unsigned size, bool fup_follows);
void pt_put_tsc(PtPackets *p, uint64_t tsc);
void pt_put_tma(PtPackets *p, uint16_t ctc, uint16_t fast_counter);
void pt_put_mtc(PtPackets *p, uint8_t ctc);
void pt_put_cyc(PtPackets *p, uint64_t cycles);
void pt_put_cbr(PtPackets *p, uint8_t ratio);

#endif
