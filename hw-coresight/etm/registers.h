/*
 * The ETM's trace registers: what software programs before it enables the
 * trace unit.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_CORESIGHT_ETM_REGISTERS_H
#define HW_CORESIGHT_ETM_REGISTERS_H

#include <stdint.h>

#define ETM_EVENTS 4
#define ETM_COUNTERS 2
#define ETM_SEQUENCER_STATES 4
#define ETM_SELECTORS 16
#define ETM_COMPARATORS 8
#define ETM_MIN_CYCLE_THRESHOLD 4

#define TRCCONFIGR_BB (1u << 3)
#define TRCCONFIGR_CCI (1u << 4)
#define TRCCONFIGR_CID (1u << 6)
#define TRCCONFIGR_VMID (1u << 7)
#define TRCCONFIGR_TS (1u << 11)
#define TRCCONFIGR_VMIDOPT (1u << 15)
#define TRCVICTLR_STARTED (1u << 9)
#define TRCVICTLR_EXCLUDE_EL(el) (1u << (20 + (el)))

/* Names are the manual's, without TRC. Element 2n + 1 is a high half. */
typedef struct EtmRegisters {
    uint32_t configr;
    uint32_t eventctl0r;
    uint32_t eventctl1r;
    uint32_t tsctlr;
    uint32_t syncpr;
    uint32_t ccctlr;
    uint32_t bbctlr;
    uint32_t traceidr;
    uint32_t victlr;
    uint32_t viiectlr;
    uint32_t vissctlr;
    uint32_t seqevr[ETM_SEQUENCER_STATES - 1];
    uint32_t seqrstevr;
    uint32_t seqstr;
    uint32_t cntrldvr[ETM_COUNTERS];
    uint32_t cntctlr[ETM_COUNTERS];
    uint32_t cntvr[ETM_COUNTERS];
    uint32_t rsctlr[ETM_SELECTORS];
    uint32_t acvr[2 * ETM_COMPARATORS];
    uint32_t acatr[2 * ETM_COMPARATORS];
} EtmRegisters;

#endif
