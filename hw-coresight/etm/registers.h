/*
 * The ETM's trace registers: what software programs before it enables the
 * trace unit.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_CORESIGHT_ETM_REGISTERS_H
#define HW_CORESIGHT_ETM_REGISTERS_H

#include <stdbool.h>

#include "hw-common/fields.h"

#define ETM_EVENTS 4
#define ETM_COUNTERS 2
#define ETM_SEQUENCER_STATES 4
#define ETM_SELECTORS 16
#define ETM_COMPARATORS 8
#define ETM_MIN_CYCLE_THRESHOLD 4

/*
 * An event is a byte that names a resource selector, or a pair of them. Event
 * number n of a register with several is its byte n.
 */
#define EVENT_SEL REG_FIELD(3, 0)
#define EVENT_TYPE_PAIR REG_BIT(7)
#define EVENT_FIELDS (EVENT_SEL | EVENT_TYPE_PAIR)
#define EVENT_BYTE(n) (REG_FIELD(7, 0) << 8 * (n))
#define EVENT_FIELDS_AT(byte) REG_PUT(byte, EVENT_FIELDS)

#define TRCCONFIGR_BB REG_BIT(3)
#define TRCCONFIGR_CCI REG_BIT(4)
#define TRCCONFIGR_CID REG_BIT(6)
#define TRCCONFIGR_VMID REG_BIT(7)
#define TRCCONFIGR_TS REG_BIT(11)
#define TRCCONFIGR_VMIDOPT REG_BIT(15)
#define TRCEVENTCTL1R_INSTEN REG_FIELD(3, 0)
#define TRCRSR_STATUS (REG_FIELD(3, 0) | REG_FIELD(12, 8))
#define TRCSYNCPR_PERIOD REG_FIELD(4, 0)
#define TRCCCCTLR_THRESHOLD REG_FIELD(11, 0)
#define TRCBBCTLR_RANGE REG_FIELD(3, 0)
#define TRCBBCTLR_MODE_INCLUDE REG_BIT(8)
#define TRCTRACEIDR_TRACEID REG_FIELD(6, 0)
#define TRCVICTLR_EVENT EVENT_BYTE(0)
#define TRCVICTLR_SSSTATUS REG_BIT(9)
#define TRCVICTLR_EXLEVEL_NS REG_FIELD(22, 20) /* a bit excludes its level */
#define TRCVIIECTLR_INCLUDE REG_FIELD(3, 0)
#define TRCVIIECTLR_EXCLUDE REG_FIELD(19, 16)
#define TRCVISSCTLR_START REG_FIELD(7, 0)
#define TRCVISSCTLR_STOP REG_FIELD(23, 16)
#define TRCSEQEVR_F EVENT_BYTE(0) /* forward */
#define TRCSEQEVR_B EVENT_BYTE(1) /* back */
#define TRCSEQSTR_STATE REG_FIELD(1, 0)
#define TRCCNTVR_VALUE REG_FIELD(15, 0)
#define TRCCNTCTLR_CNTEVENT EVENT_BYTE(0)
#define TRCCNTCTLR_RLDEVENT EVENT_BYTE(1)
#define TRCCNTCTLR_RLDSELF REG_BIT(16)
#define TRCCNTCTLR_CNTCHAIN REG_BIT(17)
#define TRCRSCTLR_SELECT REG_FIELD(15, 0)
#define TRCRSCTLR_GROUP REG_FIELD(19, 16)
#define TRCRSCTLR_INV REG_BIT(20)
#define TRCRSCTLR_PAIRINV REG_BIT(21)
#define TRCACATR_EXLEVEL_NS REG_FIELD(14, 12) /* a bit excludes its level */

/* Names are the manual's, without TRC. Element 2n + 1 is a high half. */
typedef struct EtmRegisters {
    uint32_t configr;
    uint32_t eventctl0r;
    uint32_t eventctl1r;
    uint32_t rsr; /* only an ETE has it */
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

static inline bool etm_excludes_level(const EtmRegisters *r, unsigned el)
{
    return REG_GET(r->victlr, TRCVICTLR_EXLEVEL_NS) >> el & 1;
}

#endif
