/*
 * A bare program for hw-coresight/tests/running.c: a loop of known length that
 * is counted and traced, at EL1. It may start at EL2, and with a storm.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-coresight/tests/bare/layout.h"

#define INST_RETIRED 8
#define HCR_EL1_IS_64_BIT 0x80000000
#define MDCR_SIX_COUNTERS_FOR_EL1 6
#define EL1_WITHOUT_INTERRUPTS 0x3c5

    .text
    .globl _start
_start:
    mov x0, #RESULTS
    mov sp, x0
    adr x0, vectors
    msr vbar_el1, x0
    mrs x19, CurrentEL
    tbz x19, #3, 1f
    msr vbar_el2, x0
1:  mov x2, #RESULTS
    ldr x0, [x2, #SEED - RESULTS]
    cbz x0, 2f
    bl storm
2:  tbz x19, #3, loop
    mov x0, #HCR_EL1_IS_64_BIT
    msr hcr_el2, x0
    mov x0, #MDCR_SIX_COUNTERS_FOR_EL1
    msr mdcr_el2, x0
    mov x0, #EL1_WITHOUT_INTERRUPTS
    msr spsr_el2, x0
    adr x0, loop
    msr elr_el2, x0
    eret

loop:
    mov x1, #ETB
    mov x2, #RESULTS
    mov x3, #0
    str xzr, [x2, #SEED - RESULTS]
1:  ldr w4, [x1, #MAILBOX - ETB]
    cbz w4, 1b
    mov x0, #INST_RETIRED
    msr pmevtyper0_el0, x0
    mov x0, #3
    msr pmcntenset_el0, x0
    msr s3_0_c1_c2_1, x0            /* TRFCR_EL1: the trace starts */
    msr pmcr_el0, x0                /* and then the count */
2:  add x3, x3, #1
    tbz x3, #0, 3f
    str x3, [x2, #PROGRESS - RESULTS]
3:  ldr w4, [x1, #MAILBOX - ETB]
    cbnz w4, 2b
    mrs x5, pmevcntr0_el0
    stp x3, x5, [x2, #ROUNDS - RESULTS]
    isb
    msr s3_0_c1_c2_1, xzr
    str x0, [x2, #FINISHED - RESULTS]
4:  wfi
    b 4b

/* The storm's exceptions stay at its level. Skip the cause; x18 is kept free. */
    .balign 2048
vectors:
    .skip 0x200
    mrs x18, CurrentEL
    tbnz x18, #3, 1f
    mrs x18, elr_el1
    add x18, x18, #4
    msr elr_el1, x18
    eret
1:  mrs x18, elr_el2
    add x18, x18, #4
    msr elr_el2, x18
    eret

    .section .note.GNU-stack, "", %progbits
